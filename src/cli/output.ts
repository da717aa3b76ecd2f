import type { StoreError } from '../model/errors.ts';
import { parentId } from '../model/ids.ts';
import { type Answer, withWarnings } from '../operations/dispatch.ts';
import type { Command } from '../operations/operation.ts';
import type { Io, OutputStream } from './io.ts';
import { coloured } from './terminal.ts';

/** Whole phrases, because a record's own text may name a tool too. */
const COMMAND_PHRASES: readonly [RegExp, string][] = [
  [/search_workgraph with status "open"/g, '`ctxstore task list --status open`'],
  [/search_workgraph(?= lists (?:them|by topic)\.)/g, '`ctxstore search`'],
  [/read_records( \S+|)(?= (?:gives the rest|gives them whole|has them)\.)/g, '`ctxstore show$1`'],
  [/save_topic(?= can describe it\.)/g, '`ctxstore topic`'],
  [/\(read one with file\)/g, '(read one with --file)'],
];

/** Prints an answer, and gives the exit code: 0 fine, 1 refused or problems found, 2 wrong usage. */
export function printAnswer(answer: Answer, command: Command, asJson: boolean, io: Io): number {
  if (answer.error) return printError(answer.error, withWarnings(answer), asJson, io);
  if (asJson) {
    printJson({ ...(answer.result as object), ...(answer.warnings.length > 0 && { warnings: answer.warnings }) }, io);
  } else if (command.rawOutput) {
    printLines(answer.text, io.stdout);
    printLines(coloured(withWarnings({ ...answer, text: '' }), io.stderr, io.env), io.stderr);
  } else {
    const text = inCommandWords(withWarnings(answer));
    printLines(coloured(command.layout === 'tree' ? asTree(text) : text, io.stdout, io.env), io.stdout);
  }
  return Number(answer.foundProblems);
}

export function printError({ code, message, next }: StoreError, text: string, asJson: boolean, io: Io): number {
  if (asJson) printJson({ error: { code, message, next } }, io);
  printLines(coloured(text, io.stderr, io.env), io.stderr);
  return code === 'usage' ? 2 : 1;
}

function printJson(value: object, io: Io): void {
  io.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

function printLines(text: string, stream: OutputStream): void {
  if (text) stream.write(text.endsWith('\n') ? text : `${text}\n`);
}

/** Answers point to the tool that gives more. Someone who ran a command is pointed to a command. */
function inCommandWords(text: string): string {
  return COMMAND_PHRASES.reduce((worded, [phrase, command]) => worded.replace(phrase, command), text);
}

/** Draws branches before the lines of turn-tasks whose parents are listed too. The lines must be in id order. */
function asTree(text: string): string {
  const rows = text.split('\n').map((line) => ({ line, id: /^\[([^\]\s]+)\]/.exec(line)?.[1] ?? '' }));
  const listed = new Set(rows.map((row) => row.id));
  const lastTurns = new Map(rows.map(({ id }) => [parentId(id), id]));
  const branch = (id: string, isOwnLine: boolean): string => {
    const parent = parentId(id);
    if (parent === undefined || !listed.has(parent)) return '';
    const [last, other] = isOwnLine ? ['└─ ', '├─ '] : ['   ', '│  '];
    return branch(parent, false) + (lastTurns.get(parent) === id ? last : other);
  };
  return rows.map(({ line, id }) => branch(id, true) + line).join('\n');
}
