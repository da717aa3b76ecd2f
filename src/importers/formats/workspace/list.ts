import { stripVTControlCharacters } from 'node:util';
import type { TaskStatus } from '../../../model/records.ts';
import { findSecret } from '../../source/source.ts';
import { findListedTask, type ListedTask } from './list-line.ts';
import { findBareStatus } from './list-status.ts';
import { type Columns, findColumns } from './list-table.ts';

interface TaskList {
  readonly tasks: Map<string, ListedTask>;
  /** The lines that state no task, each as "line 3: why". */
  readonly unread: string[];
}

const MOST_LINE_CHARACTERS = 2000;
const QUOTED_CHARACTERS = 60;
const HEADING = /^\s*(?:#+\s|\[.*\]\s*$|[=-]{2,}\s*\p{L})|[:：]\s*$/u;

/** What the lines above mean for the next one. */
interface Above {
  columns?: Columns | undefined;
  /** The status that the last heading gives to the tasks under it. */
  heading?: TaskStatus | undefined;
  last?: { readonly task: ListedTask; readonly indent: number } | undefined;
}

/** Reads a hand-kept list, which has no fixed format. Every line with words in it is either used or reported. */
export function parseTaskList(text: string): TaskList {
  const list: TaskList = { tasks: new Map(), unread: [] };
  const above: Above = {};
  const lines = withQuotedCellsJoined(stripVTControlCharacters(text)).split('\n');
  for (const [index, line] of lines.entries()) {
    if (!/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(line)) continue;
    const obstacle = line.length > MOST_LINE_CHARACTERS ? 'too long to be a task' : findSecret(line);
    const isUnderlined = /^[=-]{3,}\s*$/.test(lines[index + 1] ?? '');
    const why = obstacle ?? readLine(plainLine(line), isUnderlined, list.tasks, above);
    if (why) list.unread.push(`line ${index + 1}: ${why}`);
  }
  return list;
}

/** Returns why the line was of no use, if it was not. */
function readLine(line: string, isUnderlined: boolean, tasks: TaskList['tasks'], above: Above): string | undefined {
  const indent = line.replaceAll('\t', '    ').search(/\S/);
  const task = findListedTask(line, above.columns);
  if (task && !tasks.has(task.id)) {
    tasks.set(task.id, { ...task, status: statusUnder(above.heading, task.status) });
    above.last = { task, indent };
    return undefined;
  }
  if (above.last && indent > above.last.indent) {
    above.last.task.remarks.push(line.trim());
    return undefined;
  }
  if (task) return `${task.id} is already listed above: ${quoted(line)}`;
  const columns = findColumns(line);
  const status = findBareStatus(line.replace(/[=\-─*]{2,}|\(\d+\)|^\s*[■□●◆]/g, ''));
  if (status || isUnderlined || HEADING.test(line)) above.heading = status;
  above.columns = columns ?? above.columns;
  above.last = undefined;
  return columns || status ? undefined : `no task id in ${quoted(line)}`;
}

/** An empty check box says less than a heading such as "Postponed" above it. */
function statusUnder(heading: TaskStatus | undefined, own: TaskStatus | undefined): TaskStatus | undefined {
  return own === undefined || (own === 'todo' && heading !== 'done') ? (heading ?? own) : own;
}

/** A spreadsheet saves a cell's line breaks inside quotes. Blank lines take their place, so that line numbers hold. */
function withQuotedCellsJoined(text: string): string {
  return text.replace(/^"?T[\w.]+"?[,;\t](?:"[^"]{0,2000}"|[^"\n])*$/gim, (row) => {
    const lines = row.split('\n');
    return /[,;\t]"[^"]*\n[^"]*"(?:[,;\t"]|$)/.test(row) ? lines.join(' ') + '\n'.repeat(lines.length - 1) : row;
  });
}

/** Undoes what word processors and input methods do to letters, digits and spaces. */
function plainLine(line: string): string {
  return line
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/[\u00A0\u202F]/g, ' ')
    .replaceAll('\u3000', '  ')
    .replace(/[０-９Ａ-Ｚａ-ｚ．｜]/g, (character) => character.normalize('NFKC'));
}

function quoted(line: string): string {
  const characters = [...line.trim()];
  return `"${characters.slice(0, QUOTED_CHARACTERS).join('')}${characters.length > QUOTED_CHARACTERS ? '…' : ''}"`;
}
