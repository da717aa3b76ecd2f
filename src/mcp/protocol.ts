// The small interface between ctxstore and the two generations of the MCP SDK.
import type { Readable } from 'node:stream';
import { VERSION } from '../model/version.ts';
import type { ToolDefinition } from '../operations/tools/definitions.ts';

/** `handshake` is every revision up to 2025-11-25. `stateless` is 2026-07-28, in which each request stands alone. */
export type Generation = 'handshake' | 'stateless';

export const SERVER_INFO = { name: 'ctxstore', version: VERSION };
export const INVALID_PARAMS = -32602;
export const RESOURCE_NOT_FOUND = -32002;

/** Both SDKs answer with the `code`, `message` and `data` of what a handler throws. */
export class JsonRpcError extends Error {
  readonly code: number;
  readonly data: object | undefined;

  constructor(code: number, message: string, data?: object) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export interface ToolAnswer {
  readonly text: string;
  readonly isError: boolean;
}

export type ResourcePage = { resources: { uri: string; name: string; description: string }[]; nextCursor?: string };
export type ResourceTemplates = { resourceTemplates: { uriTemplate: string; name: string; description: string }[] };
export type ResourceContents = { contents: { uri: string; mimeType: string; text: string }[] };
export type PromptList = { prompts: { name: string; description: string }[] };
export type PromptMessages = { messages: { role: 'user'; content: { type: 'text'; text: string } }[] };

/** What the server offers to one client. An SDK turns requests into these calls. */
export interface Connection {
  readonly instructions: string;
  listTools(): ToolDefinition[];
  callTool(name: string, input?: Readonly<Record<string, unknown>>): Promise<ToolAnswer>;
  listResources(cursor?: string): Promise<ResourcePage>;
  listResourceTemplates(): ResourceTemplates;
  readResource(uri: string): Promise<ResourceContents>;
  /** Present only where the server can speak first, which is on stdio. */
  onResourcesChanged?(notify: () => void): void;
  listPrompts(): PromptList;
  getPrompt(name: string): Promise<PromptMessages>;
}

/** Answers an HTTP request whose body has been parsed already. */
export type HttpChannel = (request: Request, body: unknown) => Promise<Response>;

export interface Sdk {
  /** Reads messages from `input`, and answers on standard output. */
  serveStream(connection: Connection, input: Readable): Promise<void>;
  /** Only the handshake generation has sessions. */
  openHttp(connection: Connection, sessionId?: string): Promise<HttpChannel>;
}

/** What a message says about its sender, read before any SDK is loaded. */
export interface Opening {
  readonly generation: Generation;
  readonly method: unknown;
  readonly clientName: string | undefined;
}

interface OpeningMessage {
  readonly method?: unknown;
  readonly params?: { readonly clientInfo?: unknown; readonly _meta?: Readonly<Record<string, unknown>> };
}

export function readOpening(message: unknown): Opening {
  const { method, params } = (message ?? {}) as OpeningMessage;
  const hasVersion = params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== undefined;
  const client = params?.clientInfo ?? params?._meta?.['io.modelcontextprotocol/clientInfo'];
  const clientName = (client as { name?: string } | null | undefined)?.name;
  return { generation: hasVersion ? 'stateless' : 'handshake', method, clientName };
}

export function serverOptions({ instructions, onResourcesChanged }: Connection) {
  return {
    instructions,
    capabilities: { tools: {}, resources: onResourcesChanged ? { listChanged: true } : {}, prompts: {} },
    // An SDK needs a validator only for elicitation, which is not used. Its default one is slow to construct.
    jsonSchemaValidator: {
      getValidator(): never {
        throw new Error('ctxstore validates no JSON Schema.');
      },
    },
  };
}

/** One text block and no structured content, because each client drops a different one of the two. */
export function toolResult({ text, isError }: ToolAnswer): { content: { type: 'text'; text: string }[] } {
  return { content: [{ type: 'text', text }], ...(isError && { isError }) };
}
