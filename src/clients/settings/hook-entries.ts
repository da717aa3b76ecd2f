import { type Client, TOOLS } from '../clients.ts';
import type { Drafts } from '../drafts.ts';
import { JsonFile } from './json.ts';
import type { Part } from './part.ts';

/** Long enough to index a large store for the first time. */
const TIMEOUT_SECONDS = 20;

type HookClient = Exclude<Client, 'opencode'>;

/** Each event, with its matcher if it takes one. */
function eventsOf(client: HookClient): Record<string, string | undefined> {
  const { builtIn, ownPrefix } = TOOLS[client];
  const matcher = (names: string[]): string => `^(${[...names, `${ownPrefix}.*`].join('|')})$`;
  const all = Object.keys(builtIn);
  if (client === 'gemini') {
    // An automatic PreCompress fires before every request to the model, whether or not anything is compressed.
    return {
      SessionStart: undefined,
      BeforeAgent: undefined,
      BeforeTool: matcher(all.filter((name) => builtIn[name] !== 'read')),
      AfterTool: matcher(all),
      PreCompress: 'manual',
    };
  }
  return {
    SessionStart: undefined,
    SubagentStart: undefined,
    UserPromptSubmit: undefined,
    PreToolUse: matcher(all),
    PostToolUse: matcher(all.filter((name) => builtIn[name] !== 'read')),
  };
}

function handlerOf(client: HookClient): object {
  // Gemini CLI counts in milliseconds, and would take "command not found" for a refusal of every prompt and tool.
  return client === 'gemini'
    ? { type: 'command', name: 'ctxstore', command: 'ctxstore hook gemini || true', timeout: TIMEOUT_SECONDS * 1000 }
    : { type: 'command', command: `ctxstore hook ${client}`, timeout: TIMEOUT_SECONDS };
}

/** Our handlers under `hooks`, in the shape that Claude Code, Codex and Gemini CLI share. */
export function hookEntries(drafts: Drafts, path: string, client: HookClient): Part {
  const file = new JsonFile(drafts, path);
  const events = Object.entries(eventsOf(client));
  const isOurs = (handler: { command?: unknown } | null): boolean =>
    new RegExp(`\\bctxstore\\b.* hook ${client}\\b`).test(String(handler?.command));
  /** The keys of our handler, or of its whole group where it is alone in it. */
  const find = (event: string): (string | number)[] | undefined => {
    const groups = file.get(['hooks', event]);
    for (const [index, group] of (Array.isArray(groups) ? groups : []).entries()) {
      const at = Array.isArray(group?.hooks) ? group.hooks.findIndex(isOurs) : -1;
      if (at >= 0) return ['hooks', event, index, ...(group.hooks.length > 1 ? ['hooks', at] : [])];
    }
    return undefined;
  };
  return {
    path,
    isWired: () => events.some(([event]) => find(event)),
    wire() {
      for (const [event, matcher] of events) {
        if (!find(event)) file.add(['hooks', event, -1], { matcher, hooks: [handlerOf(client)] });
      }
    },
    unwire() {
      for (const [event] of events) for (let keys = find(event); keys; keys = find(event)) file.remove(keys);
    },
  };
}
