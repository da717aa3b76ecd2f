import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Place } from '../store/place.ts';

/** In the order that setup takes them: those that need AGENTS.md come before Claude Code, which can import it. */
export const CLIENTS = ['codex', 'opencode', 'claude', 'gemini'] as const;
export type Client = (typeof CLIENTS)[number];

/** Whose files are meant: this checkout's, or the user's own, which hold in every project. */
export const LEVELS = ['user', 'project'] as const;
export type Level = (typeof LEVELS)[number];

export const CLIENT_LABELS: Record<Client, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'opencode',
};

type ToolKind = 'shell' | 'edit' | 'patch' | 'read';

interface ToolNames {
  readonly builtIn: Readonly<Record<string, ToolKind>>;
  /** What the client puts before the name of one of our MCP tools. */
  readonly ownPrefix: string;
}

/** The tools that hooks listen to. Setup's matchers and the hooks' reading of their input both come from here. */
export const TOOLS: Record<Client, ToolNames> = {
  claude: {
    builtIn: { Bash: 'shell', Edit: 'edit', MultiEdit: 'edit', Write: 'edit', NotebookEdit: 'edit', Read: 'read' },
    ownPrefix: 'mcp__ctxstore__',
  },
  codex: { builtIn: { Bash: 'shell', apply_patch: 'patch' }, ownPrefix: 'mcp__ctxstore__' },
  gemini: {
    builtIn: { run_shell_command: 'shell', replace: 'edit', write_file: 'edit', read_file: 'read' },
    ownPrefix: 'mcp_ctxstore_',
  },
  opencode: {
    builtIn: { bash: 'shell', edit: 'edit', multiedit: 'edit', write: 'edit', apply_patch: 'patch', read: 'read' },
    ownPrefix: 'ctxstore_',
  },
};

export function isClient(name: string): name is Client {
  return (CLIENTS as readonly string[]).includes(name);
}

export function userHome(place: Place): string {
  return place.env.HOME || homedir();
}

/** The folder that holds a client's settings. */
export function configFolder(place: Place, client: Client, level: Level): string {
  if (level === 'project') return join(place.checkout, `.${client}`);
  const { env } = place;
  const home = userHome(place);
  const folders: Record<Client, string> = {
    claude: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
    codex: env.CODEX_HOME || join(home, '.codex'),
    gemini: join(env.GEMINI_CLI_HOME || home, '.gemini'),
    opencode: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
  };
  return folders[client];
}

/** A path as a person would type it: from the checkout, from `~`, or in full. */
export function shownPath(place: Place, path: string): string {
  if (path.startsWith(`${place.checkout}/`)) return path.slice(place.checkout.length + 1);
  const home = userHome(place);
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
