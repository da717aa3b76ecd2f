// A scratch copy of the ops project, and the built command to run in it.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-hooks-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
export const root = join(scratch, 'ops');
export const env = { HOME: join(scratch, 'home'), CTXSTORE_HOST: 'mac' };
export const BIN = fromRoot('bin/ctxstore.js');
cpSync(fromRoot('fixtures/ops'), root, { recursive: true });

export function ctxstore(args, input) {
  return execFileSync(process.execPath, [BIN, ...args], { cwd: root, env, input, encoding: 'utf8' });
}

/** The text that Claude Code's hook adds at this event. */
export function hook(session, fields) {
  const output = ctxstore(['hook', 'claude'], JSON.stringify({ session_id: session, cwd: root, ...fields }));
  const reply = output === '' ? {} : JSON.parse(output).hookSpecificOutput;
  return reply.additionalContext ?? reply.permissionDecisionReason ?? '';
}
