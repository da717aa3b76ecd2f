// The table of gates in a topic. It is known by its header, so all else in the topic stays the person's own.
import { hashBytes } from '../../../fs/hash.ts';
import { editRecord } from '../../../markdown/editing.ts';
import { proseOf } from '../../../markdown/prose.ts';
import { findCredential } from '../../../markdown/secrets.ts';
import { sectionNames, writeSection } from '../../../markdown/sections.ts';
import { fold } from '../../../model/ids.ts';
import { HEADINGS } from '../system.ts';
import type { Gate } from './find-gates.ts';

const COLUMNS = ['Function', 'Place', 'Condition', 'Exit', 'Level', 'Message'];
const TABLE = new RegExp(String.raw`^\| *${COLUMNS.join(String.raw` *\| *`)} *\|.*(?:\r?\n\|.*)+`, 'm');
const OWN_CELLS = new RegExp(String.raw`^\|(?:(?:\\.|[^\\|])*\|){${COLUMNS.length}}`);
const MAX_CELL_CHARACTERS = 240;

export function rowOf(path: string, gate: Gate): string {
  const levels = gate.logs.map(({ level }) => level).join(', ') || 'silent';
  const messages = gate.logs.map(({ message }) => codeCell(message)).join(', ');
  const place = codeCell(`${path}:${gate.line}`);
  return `| ${[codeCell(gate.function), place, codeCell(gate.condition), gate.exit, levels, messages].join(' | ')} |`;
}

/** Code stays text in a code span. What is cut or hidden leaves a hash, so that a change to it still shows. */
function codeCell(code: string): string {
  if (code === '') return '';
  const isSecret = Boolean(findCredential(code));
  const shown = isSecret ? '(holds a credential)' : withoutMiddle(code);
  const text = shown === code ? code : `${shown} ##${hashBytes(withoutLayout(code)).slice(0, 6)}`;
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 ? ' ' : '';
  const escaped = text.replace(/\\*\|/g, (bar) => (bar.length % 2 === 1 ? `\\${bar}` : bar));
  return fence + padding + escaped + padding + fence;
}

/** The end of a condition is its innermost part, which says most. */
function withoutMiddle(code: string): string {
  const characters = [...code];
  const half = MAX_CELL_CHARACTERS / 2;
  if (characters.length <= MAX_CELL_CHARACTERS) return code;
  return [...characters.slice(0, half), ' … ', ...characters.slice(-half)].join('');
}

/** The rows of the body's table, if it has one, without the columns that a person added. */
export function findRows(body: string): string[] | undefined {
  const span = findTable(body);
  return (
    span &&
    body
      .slice(span.start, span.end)
      .split(/\r?\n/)
      .slice(2)
      .map((row) => splitRow(row).own)
  );
}

function splitRow(row: string): { own: string; added: string } {
  const own = OWN_CELLS.exec(row)?.[0] ?? row;
  return { own, added: row.slice(own.length) };
}

/** A gate that is still there keeps its cells in the added columns. */
function tableOf(rows: readonly string[], old = ''): string {
  const [head, rule, ...oldRows] = old.split(/\r?\n/).map(splitRow);
  const addedCells = new Map<string, string[]>();
  for (const { own, added } of oldRows) addedCells.set(keyOf(own), [...(addedCells.get(keyOf(own)) ?? []), added]);
  return [
    `| ${COLUMNS.join(' | ')} |${head?.added ?? ''}`,
    `|${'---|'.repeat(COLUMNS.length)}${rule?.added ?? ''}`,
    ...rows.map((row) => row + (addedCells.get(keyOf(row))?.shift() ?? '')),
  ].join('\n');
}

export function withRows(file: string, rows: readonly string[]): string {
  return editRecord(file, ({ text, body, bodyStart, native }) => {
    const span = findTable(body);
    const table = tableOf(rows, span && body.slice(span.start, span.end));
    if (span) return text.slice(0, bodyStart + span.start) + native(table) + text.slice(bodyStart + span.end);
    const section = sectionNames(body).find((name) => HEADINGS.gates.test(fold(name)));
    return writeSection(text, section ?? 'Gates', table, 'append');
  });
}

function findTable(body: string): { start: number; end: number } | undefined {
  const match = TABLE.exec(proseOf(body, ['fence', 'comment']));
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

/** The rows that `others` lacks. A gate that only moved to another line, or was reformatted, is the same gate. */
export function rowsMissingFrom(others: readonly string[], rows: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const count = counts.get(keyOf(row)) ?? 0;
    counts.set(keyOf(row), count - 1);
    return count <= 0;
  });
}

function keyOf(row: string): string {
  const gate = row.replace(/:\d+` *\|/, '|').replace(/`[^`]* ##(\w{6}) ?`/g, '$1');
  // A space inside a string is no layout.
  return withoutLayout(gate.replace(/"[^"|`]*"|'[^'|`]*'/g, (text) => text.replaceAll(' ', '␣')));
}

function withoutLayout(code: string): string {
  return code
    .normalize('NFC')
    .replace(/\s+|,(?=\s*[)\]}])/g, '')
    .replaceAll('"', "'");
}
