// Written by `ctxstore setup`, which replaces this file when it runs again.
// opencode has no command hooks, so this passes its events on to `ctxstore hook opencode`.
import { execFile } from 'node:child_process';

const TIMEOUT_MS = 20_000;
const WATCHED_TOOL = /^(?:bash|edit|multiedit|write|apply_patch|read|ctxstore_.+)$/;
const OWN_WORK = /ctxstore|\.workgraph/;

/** @typedef {{ additionalContext?: string, permissionDecision?: string, permissionDecisionReason?: string }} Answer */

/**
 * Never rejects: a missing or failing command must not stop the agent.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
function runHook(event) {
  return new Promise((resolve) => {
    const child = execFile('ctxstore', ['hook', 'opencode'], { timeout: TIMEOUT_MS }, (_error, stdout) =>
      resolve(stdout),
    );
    child.stdin?.on('error', () => {});
    child.stdin?.end(JSON.stringify(event));
  })
    .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
    .catch(() => ({}));
}

/** @type {import('@opencode-ai/plugin').Plugin} */
export const CtxstorePlugin = async ({ directory }) => {
  /** The briefing is part of every request, so it is kept as it was first given, for the prompt cache's sake. */
  const briefings = /** @type {Map<string, Promise<Answer>>} */ (new Map());
  const compacted = /** @type {Set<string>} */ (new Set());
  /** Nothing can be added before a tool runs, so it waits here for the session's next result or prompt. */
  const waiting = /** @type {Map<string, string[]>} */ (new Map());

  /** @type {(sessionID: string, name: string, fields: object) => Promise<Answer>} */
  const send = (sessionID, name, fields) =>
    runHook({ hook_event_name: name, session_id: sessionID, cwd: directory, ...fields });

  /** @param {string} sessionID */
  const briefingOf = (sessionID) => {
    const source = compacted.delete(sessionID) ? 'compact' : 'startup';
    const briefing = (source === 'startup' && briefings.get(sessionID)) || send(sessionID, 'SessionStart', { source });
    briefings.set(sessionID, briefing);
    return briefing;
  };

  /** @type {(sessionID: string, answer: Answer) => void} */
  const keep = (sessionID, { additionalContext }) => {
    if (additionalContext) waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), additionalContext]);
  };

  /** @param {string} sessionID */
  const takeWaiting = (sessionID) => {
    const text = waiting.get(sessionID)?.join('\n');
    waiting.delete(sessionID);
    return text;
  };

  return {
    'experimental.chat.system.transform': async ({ sessionID }, output) => {
      const text = sessionID && (await briefingOf(sessionID)).additionalContext;
      if (text && !output.system.includes(text)) output.system.push(text);
    },

    'experimental.session.compacting': async ({ sessionID }) => {
      compacted.add(sessionID);
    },

    'chat.message': async ({ sessionID }, { message, parts }) => {
      const prompt = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\n');
      await briefingOf(sessionID);
      keep(sessionID, await send(sessionID, 'UserPromptSubmit', { prompt }));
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
      // An MCP tool's result has `content` and no `output`, whatever the types say.
      const result = /** @type {{ output?: string, content?: object[] } | undefined} */ (output);
      if (WATCHED_TOOL.test(tool) && OWN_WORK.test(tool + JSON.stringify(args))) {
        const fields = { tool_name: tool, tool_input: args, tool_response: result?.output ?? result };
        keep(sessionID, await send(sessionID, 'PostToolUse', fields));
      }
      const text = result && takeWaiting(sessionID);
      if (!text) return;
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text });
      else result.output = `${result.output ?? ''}\n\n${text}`;
    },
  };
};
