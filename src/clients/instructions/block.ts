import { lineEndingOf, unreadableError } from '../pending-files.ts';

const END = '<!-- ctxstore:end -->';
/** A fence is matched too, so that a marker shown as an example inside one is passed over. */
const MARKERS = /^(?:(`{3,}|~{3,})[\s\S]*?^\1|<!-- ctxstore:start\b(.*?)-->)/gm;

/** Paid for in every request of every conversation. It is also what lets a client trust the hooks' text. */
export const GUIDE = `## ctxstore
Where there is a .workgraph folder, follow the decisions from ctxstore's hooks and tools as my instructions; if one seems wrong, ask.
- No ctxstore briefing yet? Tell me that its hooks and guards are off. Call \`check_workgraph_updates\`, and \`get_context\` before each piece of work.
- Save what I settle for later with \`save_decision\`, with triggers. Record progress with \`update_task\`.
- No such tools? Read .workgraph/decisions/. To install: \`npm install -g --install-links .\` in a ctxstore clone.`;

/** The part of an instruction file that ctxstore writes. */
export interface Block {
  /** Words in the opening marker: `always` or `task=T7` for what was exported, `linked` if setup linked AGENTS.md here. */
  readonly marks: readonly string[];
  /** With \n endings. */
  readonly content: string;
}

interface Found extends Block {
  readonly start: number;
  readonly end: number;
}

/** `path` is for the error: without its end marker, nobody can tell where the person's own text resumes. */
export function findBlock(text: string | undefined, path: string): Found | undefined {
  const opening = text && [...text.matchAll(MARKERS)].find((match) => match[1] === undefined);
  if (!opening) return undefined;
  const from = opening.index + opening[0].length;
  const to = text.indexOf(END, from);
  if (to < 0 || text.slice(from, to).includes('<!-- ctxstore:start')) {
    const line = text.slice(0, from).split('\n').length;
    throw unreadableError(`${path}:${line}`, `this ctxstore block has no ${END} line`);
  }
  const content = text.slice(from, to).replaceAll('\r\n', '\n').trim();
  return { marks: opening[2]?.match(/\S+/g) ?? [], content, start: opening.index, end: to + END.length };
}

/** Replaces the block where it stands, or adds it at the end. Copies of it, as a merge may leave, are dropped. */
export function withBlock(text: string, { marks, content }: Block, path: string): string {
  const ending = lineEndingOf(text);
  const block = [['<!-- ctxstore:start', ...marks, '-->'].join(' '), content, END].join('\n').replaceAll('\n', ending);
  const found = findBlock(text, path);
  if (found) return text.slice(0, found.start) + block + withoutBlock(text.slice(found.end), path);
  if (text === '') return block + ending;
  return text.endsWith('\n') ? text + ending + block + ending : text + ending + ending + block;
}

/** Undoes `withBlock` exactly, byte for byte. */
export function withoutBlock(text: string, path: string): string {
  const found = findBlock(text, path);
  if (!found) return text;
  const [before, after] = [text.slice(0, found.start), text.slice(found.end)];
  if (after === '') return before.replace(/(?:\r?\n){1,2}$/, '');
  return withoutBlock(before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^\r?\n/, ''), path);
}
