import { fileURLToPath } from 'node:url';
import { claude } from './clients/claude.js';
import { codex } from './clients/codex.js';
import { gemini } from './clients/gemini.js';
import { opencode } from './clients/opencode.js';

/** Ignored by git, and kept between runs. */
export const INSTALL_FOLDER = fileURLToPath(new URL('../../.tools/clients', import.meta.url));

/**
 * How to run each real client against the mock model:
 *
 * - `package`, `version` and `program`: what to install, and the file under node_modules that starts it.
 * - `configure({root, url})`: its variables, and the files of its scratch home.
 * - `httpEntry(url, headers)`: the project's files that name a server over HTTP.
 * - `args(prompt, {resume, fork})`: the command line for one turn.
 * - `kindOf(request)`: `main`, `subagent`, `compaction`, or `side` for such things as a title.
 * - `toolCall(step, root)`: a step of a script (see mock-model.js) as a call of one of its tools.
 * - `events({text, call, isFull}, id)`: a reply, as the events of its model's API.
 */
export const CLIENTS = [claude, codex, gemini, opencode];
