import { type Client, TOOLS } from '../clients/clients.ts';
import { patchedPaths } from '../triggers/patches.ts';

export type Fields = Readonly<Record<string, unknown>>;
type Moment = 'start' | 'prompt' | 'before-tool' | 'after-tool' | 'compaction';

const MOMENTS = new Map<string, Moment>([
  ['SessionStart', 'start'],
  ['SubagentStart', 'start'],
  ['UserPromptSubmit', 'prompt'],
  ['BeforeAgent', 'prompt'],
  ['PreToolUse', 'before-tool'],
  ['BeforeTool', 'before-tool'],
  ['PostToolUse', 'after-tool'],
  ['AfterTool', 'after-tool'],
  ['PreCompress', 'compaction'],
]);

export interface ToolCall {
  /** The name of one of ctxstore's own MCP tools, without the client's prefix. */
  readonly own?: string | undefined;
  readonly command?: string | undefined;
  readonly paths: readonly string[];
  readonly isRead: boolean;
  /** Where a command runs, when the call says so. */
  readonly folder?: string | undefined;
  readonly input: Fields;
  readonly response: unknown;
}

/** What a client sent, in terms that all four share. */
export interface HookEvent {
  readonly client: Client;
  /** The client's own name for the event, which the answer must repeat. */
  readonly name: string;
  readonly moment: Moment;
  readonly session: string | undefined;
  readonly subagent: string | undefined;
  readonly cwd: string | undefined;
  readonly transcript: string | undefined;
  /** Why a conversation starts: `startup`, `resume`, `clear`, `compact` or `fork`. */
  readonly source: string | undefined;
  readonly prompt: string;
  readonly tool: ToolCall | undefined;
}

/** Nothing, for input that is not understood or that could never have an answer. */
export function readEvent(client: Client, json: string): HookEvent | undefined {
  const fields = asFields(json);
  const name = textAt(fields, 'hook_event_name') ?? '';
  const moment = MOMENTS.get(name);
  if (!moment || (moment === 'compaction' && fields.trigger === 'auto')) return undefined;
  const event: HookEvent = {
    client,
    name,
    moment,
    session: textAt(fields, 'session_id'),
    subagent: textAt(fields, 'agent_id'),
    cwd: textAt(fields, 'cwd'),
    transcript: textAt(fields, 'transcript_path'),
    source: textAt(fields, 'source'),
    prompt: textAt(fields, 'prompt') ?? '',
    tool: readToolCall(client, fields),
  };
  if (moment !== 'before-tool' && moment !== 'after-tool') return event;
  return event.tool && (moment === 'before-tool' || informsOfAction(event) || mayUseStore(event.tool))
    ? event
    : undefined;
}

/** Gemini CLI takes context only after a tool. The others take it before, and then their later event is for listening. */
export function informsOfAction({ client, moment }: HookEvent): boolean {
  return moment === (client === 'gemini' ? 'after-tool' : 'before-tool');
}

/** A cheap first test, so that most calls end here. */
export function mayUseStore({ own, command = '', paths }: ToolCall): boolean {
  return own !== undefined || /ctxstore|\.workgraph/.test([command, ...paths].join('\n'));
}

export function textAt(fields: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => fields[key]).find((value): value is string => typeof value === 'string' && value !== '');
}

function readToolCall(client: Client, fields: Fields): ToolCall | undefined {
  const { builtIn, ownPrefix } = TOOLS[client];
  const name = textAt(fields, 'tool_name') ?? '';
  const input = asFields(fields.tool_input);
  const call = { paths: [], isRead: false, input, response: fields.tool_response };
  if (name.startsWith(ownPrefix)) return { ...call, own: name.slice(ownPrefix.length) };
  const kind = Object.hasOwn(builtIn, name) ? builtIn[name] : undefined;
  if (kind === 'shell') return { ...call, command: commandOf(input), folder: textAt(input, 'workdir', 'dir_path') };
  if (kind === 'patch') return { ...call, paths: patchedPaths(textAt(input, 'command', 'patchText') ?? '') };
  const path = kind && textAt(input, 'file_path', 'notebook_path', 'filePath', 'path');
  return path ? { ...call, paths: [path], isRead: kind === 'read' } : undefined;
}

function commandOf({ command }: Fields): string | undefined {
  if (Array.isArray(command)) return command.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`).join(' ');
  return typeof command === 'string' ? command : undefined;
}

/** An object, or the JSON text of one. Anything else has no fields. */
export function asFields(value: unknown): Fields {
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value.trim()) : value;
    return typeof parsed === 'object' && parsed !== null ? (parsed as Fields) : {};
  } catch {
    return {};
  }
}
