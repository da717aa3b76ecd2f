import { parseArgs } from 'node:util';

const args = process.argv.slice(2);
const { positionals, values } = parseArgs({ args, options: { root: { type: 'string' } }, strict: false });

// A hook runs before every prompt and edit, so it starts without the command line's parser and operations.
if (positionals[0] === 'hook' && !values.help && !values.h) {
  const { runHook } = await import('./hooks/run.ts');
  await runHook(positionals[1] ?? '', { root: typeof values.root === 'string' ? values.root : undefined });
} else {
  const { runCli } = await import('./cli/run.ts');
  await runCli(args, {
    stdio: async (...given) => (await import('./mcp/stdio.ts')).runStdioServer(...given),
    http: async (...given) => (await import('./mcp/http.ts')).runHttpServer(...given),
    ui: async (...given) => (await import('./web/server.ts')).runUi(...given),
  });
}
