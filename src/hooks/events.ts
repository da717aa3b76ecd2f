import type { Client, HookKind, ToolKind } from '../clients/client.ts';
import { asObject, type JsonObject, textAt } from '../model/json.ts';
import { unwrapToolCall } from '../model/lean-tools.ts';
import { patchedPaths } from '../triggers/patches.ts';
import { errorLines } from './error-lines.ts';

export interface ToolCall {
  /** `own` is one of ctxstore's MCP tools. */
  readonly kind: ToolKind | 'own';
  /** For one of ctxstore's own tools, its name without the client's prefix. */
  readonly own?: string | undefined;
  readonly command?: string | undefined;
  readonly paths: readonly string[];
  /** Where a command runs, when the call says so. */
  readonly folder?: string | undefined;
  readonly input: JsonObject;
  /** After the call, the client's report of the result. */
  readonly response: unknown;
  /** After a command, the lines of its output that report an error. */
  readonly errors: readonly string[];
}

/** What a client sent, in terms that all clients share. */
export interface HookEvent {
  readonly client: Client;
  /** The client's own name for the event, which the reply must repeat. */
  readonly name: string;
  readonly kind: HookKind;
  readonly session: string | undefined;
  readonly subagent: string | undefined;
  readonly cwd: string | undefined;
  readonly transcript: string | undefined;
  /** Why a conversation starts: `startup`, `resume`, `clear`, `compact` or `fork`. */
  readonly source: string | undefined;
  /** At a fork, the session that it copies, or else the time since the agent last answered there. */
  readonly forkedFrom: string | undefined;
  readonly idleSeconds: number | undefined;
  /** True if the client drops the reply when the conversation is resumed. */
  readonly isTransient: boolean;
  /** The person's words, or a subagent's task. */
  readonly prompt: string;
  /** The agent's last message: at the end of a turn, and with a prompt from opencode. */
  readonly agentMessage: string;
  readonly tool: ToolCall | undefined;
}

/** Returns nothing for input that is not understood, or that needs no work. Most events after a tool end here. */
export function readEvent(client: Client, json: string): HookEvent | undefined {
  const fields = asObject(json);
  const name = textAt(fields, 'hook_event_name') ?? '';
  const config = Object.hasOwn(client.events, name) ? client.events[name] : undefined;
  if (!config || (config.trigger && (fields.trigger ?? config.trigger) !== config.trigger)) return undefined;
  const { kind } = config;
  const prompt = textAt(fields, 'prompt') ?? '';
  const event: HookEvent = {
    client,
    name,
    kind,
    session: textAt(fields, 'session_id'),
    subagent: textAt(fields, 'agent_id'),
    cwd: textAt(fields, 'cwd'),
    transcript: textAt(fields, 'transcript_path'),
    source: textAt(fields, 'source'),
    forkedFrom: textAt(fields, 'forked_from'),
    idleSeconds:
      typeof fields.seconds_since_last_response === 'number' ? fields.seconds_since_last_response : undefined,
    isTransient: client.isLostOnResume?.(kind, prompt) ?? false,
    prompt: client.typedPrompt?.(prompt) ?? prompt,
    agentMessage: textAt(fields, 'last_assistant_message', 'prompt_response') ?? '',
    tool: readToolCall(client, kind, fields),
  };
  if (kind === 'before-tool') return event.tool && event;
  return kind !== 'after-tool' || (event.tool && needsWorkAfter(client, event.tool)) ? event : undefined;
}

/** A cheap first test of whether a call reads or writes the store itself. */
export function mayUseStore({ own, command = '', paths }: ToolCall): boolean {
  return own !== undefined || /ctxstore|\.workgraph/.test([command, ...paths].join('\n'));
}

function needsWorkAfter(client: Client, tool: ToolCall): boolean {
  return client.reply.toolContextAt === 'after-tool' || tool.errors.length > 0 || mayUseStore(tool);
}

function readToolCall(client: Client, hook: HookKind, fields: JsonObject): ToolCall | undefined {
  const name = textAt(fields, 'tool_name') ?? '';
  const input = asObject(fields.tool_input);
  const call = { paths: [], errors: [], input, response: fields.tool_response };
  if (name.startsWith(client.mcpPrefix)) {
    const own = unwrapToolCall(name.slice(client.mcpPrefix.length), input);
    return { ...call, kind: 'own', own: own.name, input: own.input };
  }
  const kind = Object.hasOwn(client.tools, name) ? client.tools[name] : undefined;
  switch (kind) {
    case undefined:
      return undefined;
    case 'shell': {
      const command = commandOf(input);
      const errors = hook === 'after-tool' ? errorLines(command ?? '', client.commandOutput(fields)) : [];
      return { ...call, kind, command, folder: textAt(input, 'workdir', 'dir_path'), errors };
    }
    case 'patch':
      return { ...call, kind, paths: patchedPaths(textAt(input, 'command', 'patchText') ?? '') };
    case 'subagent':
      return { ...call, kind };
    default: {
      const path = textAt(input, 'file_path', 'notebook_path', 'filePath', 'path');
      return path ? { ...call, kind, paths: [path] } : undefined;
    }
  }
}

function commandOf({ command }: JsonObject): string | undefined {
  if (Array.isArray(command)) return command.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');
  return typeof command === 'string' ? command : undefined;
}
