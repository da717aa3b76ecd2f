// The only module that imports the SDK, so that a move to its successor changes one file.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../model/version.ts';

export type { Tool as ToolDefinition };

/** One client's connection, as the protocol needs it. */
export interface Connection {
  readonly instructions: string;
  listTools(): Tool[];
  callTool(name: string, args: unknown): Promise<{ text: string; isError: boolean }>;
}

export function serveOverStdio(connection: Connection): Promise<void> {
  return serve(connection, new StdioServerTransport());
}

/** The protocol's side of one HTTP client's session. */
export interface HttpChannel {
  handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void>;
  close(): Promise<void>;
}

export async function serveOverHttp(connection: Connection, sessionId: string): Promise<HttpChannel> {
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => sessionId,
    enableJsonResponse: true,
  });
  await serve(connection, transport);
  return { handle: (...exchange) => transport.handleRequest(...exchange), close: () => transport.close() };
}

function serve(connection: Connection, transport: Transport): Promise<void> {
  const server = new Server(
    { name: 'ctxstore', version: VERSION },
    { capabilities: { tools: {} }, instructions: connection.instructions },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: connection.listTools() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { text, isError } = await connection.callTool(params.name, params.arguments);
    // One text block and no structured content: each client drops a different one of the two.
    return { content: [{ type: 'text', text }], ...(isError && { isError }) };
  });
  return server.connect(transport);
}
