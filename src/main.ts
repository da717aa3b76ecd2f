import { processIo } from './cli/io.ts';
import { runCli } from './cli/run.ts';

/** Each server's code is evaluated only when its command runs. Hooks start from hooks/run.ts, and never come here. */
export async function main(args: readonly string[]): Promise<void> {
  process.exitCode = await runCli(args, processIo(), {
    stdio: async (...given) => (await import('./mcp/stdio.ts')).runStdioServer(...given),
    http: async (...given) => (await import('./mcp/http.ts')).runHttpServer(...given),
    ui: async (...given) => (await import('./web/server.ts')).runUi(...given),
  });
}
