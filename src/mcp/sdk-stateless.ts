// The only module that imports the SDK's second generation, which serves revision 2026-07-28.
import { createMcpHandler, Server, type Tool } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Connection, type Sdk, SERVER_INFO, serverOptions, toolResult } from './protocol.ts';

export const sdk: Sdk = {
  async serveStream(connection, input) {
    serveStdio(() => serverFor(connection), { legacy: 'reject', transport: new StdioServerTransport(input) });
  },
  async openHttp(connection) {
    const handler = createMcpHandler(() => serverFor(connection), { legacy: 'reject' });
    return (request, parsedBody) => handler.fetch(request, { parsedBody });
  },
};

function serverFor(connection: Connection): Server {
  const server = new Server(SERVER_INFO, serverOptions(connection));
  server.setRequestHandler('tools/list', () => ({ tools: connection.listTools() as Tool[] }));
  server.setRequestHandler('tools/call', async ({ params }) =>
    toolResult(await connection.callTool(params.name, params.arguments)),
  );
  server.setRequestHandler('resources/list', ({ params }) => connection.listResources(params?.cursor));
  server.setRequestHandler('resources/templates/list', () => connection.listResourceTemplates());
  server.setRequestHandler('resources/read', ({ params }) => connection.readResource(params.uri));
  server.setRequestHandler('prompts/list', () => connection.listPrompts());
  server.setRequestHandler('prompts/get', ({ params }) => connection.getPrompt(params.name));
  // Sending fails only when the client has gone.
  connection.onResourcesChanged?.(() => server.sendResourceListChanged().catch(() => undefined));
  return server;
}
