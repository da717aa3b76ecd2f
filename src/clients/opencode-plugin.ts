// opencode has no command hooks, so this plugin passes its events on to `ctxstore hook opencode`.
// The build compiles it to one file that imports only from Node, and setup copies that file.
import { execFile } from 'node:child_process';
import type { Hooks, Plugin } from '@opencode-ai/plugin';

const TIMEOUT_MS = 20_000;
const WATCHED_TOOL = /^(?:bash|edit|multiedit|write|apply_patch|read|ctxstore_.+)$/;
const FORK_SUFFIX = / \(fork #\d+\)$/;
const STORE_WORK = /ctxstore|\.workgraph/;

interface HookOutput {
  readonly additionalContext?: string;
  readonly permissionDecision?: string;
  readonly permissionDecisionReason?: string;
}

/** An MCP tool's result has `content` and no `output`, whatever opencode's types say. */
interface OpencodeToolResult {
  output?: string;
  readonly content?: object[];
  readonly metadata?: { readonly exit?: number };
}

/** Never rejects: a missing or failing command must not stop the agent. */
function runHook(event: object): Promise<HookOutput> {
  return new Promise<string>((resolve) => {
    const child = execFile('ctxstore', ['hook', 'opencode'], { timeout: TIMEOUT_MS }, (_error, stdout) =>
      resolve(stdout),
    );
    child.stdin?.on('error', () => {});
    child.stdin?.end(JSON.stringify(event));
  })
    .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
    .catch(() => ({}));
}

function textOf(parts: Parameters<NonNullable<Hooks['chat.message']>>[1]['parts']): string {
  return parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n');
}

export const CtxstorePlugin: Plugin = async ({ directory, client }) => {
  /** The briefing is part of every request, so it is kept as it was first given. That keeps the prompt cache valid. */
  const briefings = new Map<string, Promise<HookOutput>>();
  const compacted = new Set<string>();
  /** Nothing can be added before a tool runs, so it waits here for the session's next result or prompt. */
  const waiting = new Map<string, string[]>();

  const send = (sessionID: string, name: string, fields: object): Promise<HookOutput> =>
    runHook({ hook_event_name: name, session_id: sessionID, cwd: directory, ...fields });

  /** A session may be older than this process, so its past is asked of opencode. Never rejects. */
  const lastMessageOf = async (id: string) => {
    try {
      return (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1);
    } catch {
      return undefined;
    }
  };

  /** A fork has its source's title with a suffix. One that was cut at an earlier message counts as a new session. */
  const findForkSource = async (id: string): Promise<string | undefined> => {
    const time = (await lastMessageOf(id))?.info.time.created;
    if (time === undefined) return undefined;
    const sessions = (await client.session.list()).data ?? [];
    const title = sessions.find((each) => each.id === id)?.title ?? '';
    const stem = (text: string): string => text.replace(FORK_SUFFIX, '');
    for (const other of FORK_SUFFIX.test(title) ? sessions : []) {
      if (other.id === id || stem(other.title) !== stem(title)) continue;
      if ((await lastMessageOf(other.id))?.info.time.created === time) return other.id;
    }
    return undefined;
  };

  /** For a session that the hook has never seen, a resume is the same as a start. */
  const resume = async (sessionID: string): Promise<HookOutput> => {
    const forked_from = await findForkSource(sessionID).catch(() => undefined);
    return send(sessionID, 'SessionStart', { source: forked_from ? 'fork' : 'resume', forked_from });
  };

  const briefingOf = (sessionID: string): Promise<HookOutput> => {
    const briefing = compacted.delete(sessionID)
      ? send(sessionID, 'SessionStart', { source: 'compact' })
      : (briefings.get(sessionID) ?? resume(sessionID));
    briefings.set(sessionID, briefing);
    return briefing;
  };

  const keep = (sessionID: string, { additionalContext }: HookOutput): void => {
    if (additionalContext) waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), additionalContext]);
  };

  const takeWaiting = (sessionID: string): string | undefined => {
    const text = waiting.get(sessionID)?.join('\n');
    waiting.delete(sessionID);
    return text;
  };

  /** The agent's latest text, until its turn ends. */
  const lastTexts = new Map<string, string>();

  return {
    'experimental.chat.system.transform': async ({ sessionID }, output) => {
      const text = sessionID && (await briefingOf(sessionID)).additionalContext;
      if (text && !output.system.includes(text)) output.system.push(text);
    },

    'experimental.session.compacting': async ({ sessionID }) => {
      compacted.add(sessionID);
    },

    'experimental.text.complete': async ({ sessionID }, { text }) => {
      lastTexts.set(sessionID, text);
    },

    event: async ({ event }) => {
      if (event.type !== 'session.idle') return;
      const { sessionID } = event.properties;
      const last_assistant_message = lastTexts.get(sessionID);
      lastTexts.delete(sessionID);
      await send(sessionID, 'Stop', { last_assistant_message });
    },

    'chat.message': async ({ sessionID }, { message, parts }) => {
      await briefingOf(sessionID);
      const last = await lastMessageOf(sessionID);
      const last_assistant_message = last?.info.role === 'assistant' ? textOf(last.parts) : undefined;
      keep(sessionID, await send(sessionID, 'UserPromptSubmit', { prompt: textOf(parts), last_assistant_message }));
      const text = takeWaiting(sessionID);
      // Parts are shown in the order of their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}c`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },

    'tool.execute.before': async ({ sessionID, tool }, { args }) => {
      if (!WATCHED_TOOL.test(tool)) return;
      const answer = await send(sessionID, 'PreToolUse', { tool_name: tool, tool_input: args });
      if (answer.permissionDecision === 'deny') throw new Error(answer.permissionDecisionReason);
      keep(sessionID, answer);
    },

    'tool.execute.after': async ({ sessionID, tool, args }, output) => {
      const result: OpencodeToolResult | undefined = output;
      if (tool === 'bash' || (WATCHED_TOOL.test(tool) && STORE_WORK.test(tool + JSON.stringify(args)))) {
        const fields = { tool_name: tool, tool_input: args, tool_response: result?.output ?? result };
        keep(sessionID, await send(sessionID, 'PostToolUse', { ...fields, exit_code: result?.metadata?.exit }));
      }
      const text = result && takeWaiting(sessionID);
      if (!text) return;
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text });
      else result.output = `${result.output ?? ''}\n\n${text}`;
    },
  };
};
