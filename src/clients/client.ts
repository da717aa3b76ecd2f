import { homedir } from 'node:os';
import type { JsonObject } from '../model/json.ts';
import type { Place } from '../store/place.ts';

/** Whose files are meant: this checkout's, or the user's own, which apply in every project. */
export const LEVELS = ['user', 'project'] as const;
export type Level = (typeof LEVELS)[number];

/** What a hook is called for, whatever name the client gives it. */
export type HookKind = 'start' | 'prompt' | 'before-tool' | 'after-tool' | 'turn-end' | 'compaction';

export type ToolKind = 'shell' | 'edit' | 'patch' | 'read' | 'subagent';

/** Everything that differs between agent programs. No other module tests a client's name. */
export interface Client {
  /** As in `ctxstore setup NAME` and `ctxstore hook NAME`. It is also the name of the client's program. */
  readonly name: string;
  readonly label: string;
  /** The name that it gives an MCP server in the handshake. */
  readonly mcpName: string;
  /** True if it copies a server's instructions into every tool's description, so they must be short. */
  readonly repeatsServerInstructions?: boolean;
  /** The folder of its settings. */
  folder(place: Place, level: Level): string;
  /** Other files that show that a project uses it. AGENTS.md is not one of them, since most clients read it. */
  readonly projectFiles: readonly string[];
  server(place: Place, level: Level): ServerConfig;
  hooks(place: Place, level: Level): HookConfig;
  /** What the person must do after setup. Setup never approves hooks or servers on their behalf. */
  readonly stepsAfterSetup: Readonly<Record<Level, string>>;
  readonly instructions: InstructionFiles;
  /** By the client's own name for each. Setup registers exactly these. */
  readonly events: Readonly<Record<string, EventConfig>>;
  /** The built-in tools that hooks listen to. */
  readonly tools: Readonly<Record<string, ToolKind>>;
  /** What the client puts before the name of one of our MCP tools. */
  readonly mcpPrefix: string;
  /** Reads the event that follows a shell command. */
  commandOutput(event: JsonObject): CommandOutput;
  /** The person's own words, for a client that adds other text to a prompt. */
  typedPrompt?(prompt: string): string;
  /** True if the model may never see the answer to a write, because it calls tools from a script. */
  readonly hidesWriteAnswers?: boolean;
  /** Text that a compaction adds to the transcript, for a client that has no event after one. */
  readonly compactionMarker?: string;
  /** The agent's text in one line of the transcript, if it is such a line. */
  agentText?(line: JsonObject): string | undefined;
  /** True for an event whose reply is gone once the conversation is resumed. */
  isLostOnResume?(kind: HookKind, prompt: string): boolean;
  /** The `source` of a start whose reply the client throws away. */
  readonly discardedStart?: string;
  readonly subagents?: {
    /** True if events do not say which agent they come from. */
    readonly areUnnamed?: boolean;
    /** Whether the subagent that this call starts is given its parent's whole conversation. */
    isFork?(input: JsonObject): boolean;
  };
  readonly reply: ReplyFormat;
}

/** Where the server's entry goes. Of `paths`, setup takes one that has the entry, else one that exists, else the first. */
export type ServerConfig =
  | { readonly format: 'json'; readonly paths: readonly string[]; readonly key: string; readonly entry: object }
  | { readonly format: 'toml'; readonly path: string };

export type HookConfig =
  | {
      readonly format: 'json';
      readonly path: string;
      /** A file that is not shared with others. If the person has moved the hooks there, setup does not add them to `path`. */
      readonly localPath?: string;
      /** True if the hooks must be in both files. */
      readonly needsLocal?: boolean;
      /** True if a client that is started in a subfolder loads neither. */
      readonly isRootOnly?: boolean;
      /** The handler's keys other than its command. */
      readonly handler: object;
    }
  | { readonly format: 'plugin'; readonly path: string; readonly source: string };

export interface EventConfig {
  readonly kind: HookKind;
  /** The kinds of built-in tools that it is sent for. Our own MCP tools always count. */
  readonly tools?: readonly ToolKind[];
  /** For an event that is about no tool: the value that the client's own `trigger` field must have. */
  readonly trigger?: string;
}

export interface CommandOutput {
  /** Standard output and standard error, as the agent sees them. */
  readonly text: string;
  /** Unknown where the client reports no exit code. */
  readonly hasFailed: boolean | undefined;
}

export interface InstructionFiles {
  /** The paths that the client loads at its start, in its order. They need not exist. */
  find(level: Level, search: InstructionSearch): string[];
  /** The file that setup makes when the client loads none. */
  readonly newFile: string;
  /** True if it also loads the files that they name as `@path`. */
  readonly followsImports?: boolean;
  /** It drops the project's text past this size, unless that setting is raised. */
  readonly limit?: { readonly bytes: number; readonly setting: string };
  /** For a client that loads AGENTS.md reliably only through a file of its own, which setup then makes. */
  readonly bridge?: { readonly names: readonly string[]; readonly text: string };
}

/** What an adapter may ask while it lists instruction files. Pending changes count as made. */
export interface InstructionSearch {
  readonly place: Place;
  /** From the top of the disk, or of the git repository, down to the folder where the client started. */
  readonly ancestors: readonly string[];
  readonly inRepository: readonly string[];
  read(path: string): string | undefined;
  /** Each of the names in each of the folders. */
  within(folders: readonly string[], names: readonly string[]): string[];
  /** The first of the files that has any text, as a list of one or none. */
  firstPresent(paths: readonly string[]): string[];
  markdownUnder(folder: string): string[];
  jsonValue(path: string, keys: string[]): unknown;
}

export interface ReplyFormat {
  /** The event of a tool call whose reply may add context. */
  readonly toolContextAt: 'before-tool' | 'after-tool';
  readonly maxBytes: number;
  /** How much of `maxBytes` a text takes, once it is escaped. */
  sizeOf(text: string): number;
  context(eventName: string, text: string): object;
  refusal(eventName: string, text: string): object;
  /** For a client with no event at a subagent's start: adds the text to the input of the call that starts it. */
  subagentStart?(eventName: string, text: string, input: JsonObject): object;
}

/**
 * Claude Code's format, which the others follow. Codex fails a hook for any other key. `allow` is never sent, because
 * Claude Code would then skip its own permission prompt.
 */
export const STANDARD_REPLY: ReplyFormat = {
  toolContextAt: 'before-tool',
  // Not far above this, clients put the text in a file and show the agent only a preview.
  maxBytes: 8000,
  sizeOf: (text) => Buffer.byteLength(JSON.stringify(text)) - 2,
  context: (hookEventName, additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } }),
  refusal: (hookEventName, permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason },
  }),
};

/** No setting holds a path of this machine, since a project's files are shared. */
export const SERVER_COMMAND = { command: 'ctxstore', args: ['mcp', '--lean'] };

/** Long enough to index a large store for the first time. */
export const HOOK_TIMEOUT_SECONDS = 20;

export function userHome(place: Place): string {
  return place.env.HOME || homedir();
}

/** A path as a person would type it: from the checkout, from `~`, or in full. */
export function shownPath(place: Place, path: string): string {
  if (path.startsWith(`${place.checkout}/`)) return path.slice(place.checkout.length + 1);
  const home = userHome(place);
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
