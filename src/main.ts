import { runCli } from './cli/run.ts';

// Each server's code is loaded only when its command runs. Hooks start from bin/ctxstore.js, and never come here.
await runCli(process.argv.slice(2), {
  stdio: async (...given) => (await import('./mcp/stdio.ts')).runStdioServer(...given),
  http: async (...given) => (await import('./mcp/http.ts')).runHttpServer(...given),
  ui: async (...given) => (await import('./web/server.ts')).runUi(...given),
});
