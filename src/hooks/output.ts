import type { HookEvent } from './events.ts';

/** Past this, clients put the text in a file and show the agent only a preview. */
export const MAX_OUTPUT_BYTES = 8000;
const ESCAPING_NOTE = 'Any &lt; or &gt; above is an angle bracket in the original.';

export interface Reply {
  readonly text: string;
  readonly isRefusal: boolean;
}

/**
 * The JSON that the client expects, or nothing. Codex fails a hook over any other key, and `allow` is never said,
 * because Claude Code would then skip its own permission prompt.
 */
export function formatReply({ client, name: hookEventName }: HookEvent, { text, isRefusal }: Reply): string {
  if (text === '') return '';
  if (isRefusal && client === 'gemini') return JSON.stringify({ decision: 'deny', reason: text });
  const fields = isRefusal
    ? { permissionDecision: 'deny', permissionDecisionReason: text }
    : { additionalContext: client === 'gemini' && /[<>]/.test(text) ? `${text}\n${ESCAPING_NOTE}` : text };
  return JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } });
}

/** Counts the output as it is sent, and with the brackets that Gemini CLI goes on to escape. */
export function fitsClient({ client }: HookEvent, output: string): boolean {
  return Buffer.byteLength(client === 'gemini' ? output.replace(/[<>]/g, '&lt;') : output) < MAX_OUTPUT_BYTES;
}
