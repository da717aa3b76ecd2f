// The only module that imports the SDK's first generation, which serves revisions up to 2025-11-25.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { type Connection, type Sdk, SERVER_INFO, serverOptions, toolResult } from './protocol.ts';

export const sdk: Sdk = {
  serveStream: (connection, input) => serverFor(connection).connect(new StdioServerTransport(input)),
  async openHttp(connection, sessionId = '') {
    const { WebStandardStreamableHTTPServerTransport: Transport } = await import(
      '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
    );
    const transport = new Transport({ sessionIdGenerator: () => sessionId, enableJsonResponse: true });
    await serverFor(connection).connect(transport);
    return (request, parsedBody) => transport.handleRequest(request, { parsedBody });
  },
};

function serverFor(connection: Connection): Server {
  const server = new Server(SERVER_INFO, serverOptions(connection));
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: connection.listTools() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) =>
    toolResult(await connection.callTool(params.name, params.arguments)),
  );
  server.setRequestHandler(ListResourcesRequestSchema, ({ params }) => connection.listResources(params?.cursor));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => connection.listResourceTemplates());
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => connection.readResource(params.uri));
  server.setRequestHandler(ListPromptsRequestSchema, () => connection.listPrompts());
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => connection.getPrompt(params.name));
  // Sending fails only when the client has gone.
  connection.onResourcesChanged?.(() => server.sendResourceListChanged().catch(() => undefined));
  return server;
}
