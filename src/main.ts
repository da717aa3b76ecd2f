import { processIo } from './cli/io.ts';
import { runCli } from './cli/run.ts';
import type { Companion } from './mcp/connection.ts';

/** Each server's code is evaluated only when its command runs. Hooks start from hooks/relay.ts, and never come here. */
export async function main(args: readonly string[]): Promise<void> {
  const serveHooks = async (): Promise<Companion> => (await import('./hooks/hook-server.ts')).serveHooks;
  process.exitCode = await runCli(args, processIo(), {
    stdio: async (...given) => (await import('./mcp/stdio.ts')).runStdioServer(...given, await serveHooks()),
    http: async (...given) => (await import('./mcp/http.ts')).runHttpServer(...given, await serveHooks()),
    ui: async (...given) => (await import('./web/server.ts')).runUi(...given),
  });
}
