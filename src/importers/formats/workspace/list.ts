import { stripVTControlCharacters } from 'node:util';
import type { TaskStatus } from '../../../model/records.ts';
import { findSecret } from '../../source.ts';
import { type Columns, findColumns, findListedTask, isRowOf, type ListedTask } from './list-line.ts';
import { findHeadingStatus, findOpeningStatus } from './list-status.ts';

interface TaskList {
  readonly tasks: Map<string, ListedTask>;
  /** The lines that state no task, each as "line 3: why". */
  readonly unread: string[];
  /** The person's remarks between the tasks. */
  readonly memo: string[];
}

const MOST_LINE_CHARACTERS = 2000;
const MOST_TITLE_WORDS = 3;
const QUOTED_CHARACTERS = 60;
const HEADING = /^\s*(?:#+\s|\[.*\]\s*$|[=-]{2,}\s*\p{L})|[:：]\s*$/u;
const FIELD = /^\s*(?:[-*+] +)?\**(?:(title|name|제목|작업명|タイトル)|status|state|상태|状態)\**\s*[:：]\**\s*(.+)/i;
const OWN_NUMBER = /^((?:[-*+] +(?:\[.\] +)?|\| *|#)?)(\d{1,4})(?=[.):,|\s])(?![.:]\d)/gm;
const SEVERAL_IDS = /^(\W*?(?:\[.\] +)?)(?:T(\d{1,6})(?:-| ?[~～] ?)T(\d{1,6})|(T\d+(?:, ?T\d+)+)(?!.*,))(?=[\s:])/i;
const MOST_IDS_IN_RANGE = 20;

interface ListLine {
  readonly text: string;
  readonly indent: number;
  readonly isUnderlined: boolean;
  readonly followsBlank: boolean;
}

/** The tasks so far, and what the lines above mean for the next one. */
interface ListState {
  readonly tasks: TaskList['tasks'];
  readonly memo: string[];
  /** The ids of the lines that are not indented. */
  readonly outermost: ReadonlySet<string | undefined>;
  columns?: Columns | undefined;
  /** The status that a heading gives to the tasks under it, and how many `#` it has. */
  heading?: { readonly status: TaskStatus; readonly depth: number } | undefined;
  last?: { readonly id: string; readonly indent: number } | undefined;
}

/** Reads a hand-kept list, which has no fixed format. Every line with words in it is either used or reported. */
export function parseTaskList(text: string): TaskList {
  const plain = plainText(stripVTControlCharacters(text));
  const list = readLines(plain);
  // A list that names no id is only numbered, and its 1 is the folder T1.
  return withDoubts(list.tasks.size > 0 ? list : readLines(plain.replace(OWN_NUMBER, '$1T$2')));
}

function readLines(whole: string): TaskList {
  const texts = withQuotedCellsJoined(whole).split('\n');
  const unindented = texts.filter((text) => /^\S/.test(text) && text.length <= MOST_LINE_CHARACTERS);
  const outermost = new Set(unindented.map((text) => findListedTask(text, undefined)?.id));
  const reading: ListState = { tasks: new Map(), memo: [], outermost };
  const unread = texts.flatMap((text, index) => {
    if (!/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(text)) return [];
    const obstacle = text.length > MOST_LINE_CHARACTERS ? 'too long to be a task' : findSecret(text);
    const layout = {
      indent: text.replaceAll('\t', '    ').search(/\S/),
      isUnderlined: /^[=-]{3,}\s*$/.test(texts[index + 1] ?? ''),
      followsBlank: texts[index - 1]?.trim() === '',
    };
    const reasons = obstacle
      ? [obstacle]
      : oneForEachId(text).map((each) => readLine({ ...layout, text: each }, reading));
    return reasons.flatMap((why) => (why ? `line ${index + 1}: ${why}` : []));
  });
  return { tasks: reading.tasks, unread, memo: reading.memo };
}

/** `T4~T6 Audit` and `T4, T5 Audit` state several tasks. */
function oneForEachId(line: string): string[] {
  const [typed = '', before = '', first, last, named] = SEVERAL_IDS.exec(line) ?? [];
  const length = Number(last) - Number(first) + 1;
  const isRange = length > 1 && length <= MOST_IDS_IN_RANGE;
  const ids = isRange ? Array.from({ length }, (_, at) => `T${Number(first) + at}`) : named?.split(/, ?/);
  return ids?.map((id) => before + id + line.slice(typed.length)) ?? [line];
}

/** Returns why the line was of no use, if it was not. */
function readLine(line: ListLine, reading: ListState): string | undefined {
  const { tasks, last } = reading;
  const task = findListedTask(line.text, reading.columns);
  const above = last && tasks.get(last.id);
  const isUnder = last !== undefined && line.indent > last.indent;
  // Under another task, "T3 must be done first" is a remark if T3 has a line of its own.
  if (task && !tasks.has(task.id) && !(isUnder && reading.outermost.has(task.id))) {
    tasks.set(task.id, { ...task, status: statusUnder(reading.heading?.status, task.status) });
    reading.last = { id: task.id, indent: line.indent };
    return undefined;
  }
  if (above && (isUnder || (!line.followsBlank && FIELD.test(line.text)))) {
    tasks.set(above.id, withDetail(above, line.text.trim()));
    return undefined;
  }
  return task ? `${task.id} is already listed above: ${quoted(line.text)}` : readHeading(line, reading);
}

/** A line under a task is its status, the title that it lacks, or else a remark. */
function withDetail(task: ListedTask, text: string): ListedTask {
  const [field, isTitle, value = text.replace(/^[-*+] +/, '')] = FIELD.exec(text) ?? [];
  const stated = isTitle ? undefined : findOpeningStatus(value);
  // With no label, "done: the first half" tells of one step.
  if (stated && (field || (!stated.remark && task.status === undefined))) {
    return { ...task, status: stated.status, remarks: [...task.remarks, ...(stated.remark ? [stated.remark] : [])] };
  }
  if (task.title === '' && (isTitle || !/[:：]/.test(text))) return { ...task, title: value };
  task.remarks.push(text);
  return task;
}

function readHeading({ text, isUnderlined, followsBlank }: ListLine, reading: ListState): string | undefined {
  const found = findColumns(text);
  const columns = found && isRowOf(reading.columns, found) ? undefined : found;
  const status = findHeadingStatus(text);
  const depth = /^#*/.exec(text)?.[0].length ?? 0;
  const outerDepth = reading.heading?.depth ?? 0;
  const isSubheading = outerDepth > 0 && depth > outerDepth;
  // Any words that open a new group of lines may head it, and calling open work done is the worse mistake.
  const opensGroup = isUnderlined || HEADING.test(text) || (followsBlank && reading.last !== undefined && !columns);
  if (status) reading.heading = { status, depth };
  else if (opensGroup && !isSubheading) reading.heading = undefined;
  reading.columns = columns ?? reading.columns;
  reading.last = undefined;
  if (columns || status) return undefined;
  // A memo is reported too, since it may be a task that was not understood.
  const isFirst = reading.tasks.size + reading.memo.length === 0;
  const isMemo = !isTitle(text, isUnderlined || isFirst);
  if (isMemo) reading.memo.push(text.trim());
  return `no task id in ${quoted(text)}${isMemo ? ', so it is kept as a memo' : ''}`;
}

/** A few words that only name the list, or a group of its lines. */
function isTitle(line: string, standsAsHeading: boolean): boolean {
  const words = line.replace(/^\W*#+|[(（].*[)）]/g, '').trim();
  const isSentence = /[:：]\s*\S|(?:[.。!다것함됨]|금지)$/.test(words);
  return (standsAsHeading || HEADING.test(line)) && words.split(/\s+/).length <= MOST_TITLE_WORDS && !isSentence;
}

/** Where most lines have a status, one that has none may well state it in words that are not known. */
function withDoubts(list: TaskList): TaskList {
  const unstated = [...list.tasks.values()].filter(({ status }) => status === undefined);
  if (unstated.length * 2 > list.tasks.size) return list;
  for (const task of unstated)
    list.tasks.set(task.id, { ...task, note: task.note ?? 'no status was read from its line' });
  return list;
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
function plainText(text: string): string {
  return text
    .replace(/[\u200B\uFEFF]/g, '')
    .replace(/[\u00A0\u202F]/g, ' ')
    .replaceAll('\u3000', '  ')
    .replace(/[０-９Ａ-Ｚａ-ｚ．｜]/g, (character) => character.normalize('NFKC'));
}

function quoted(line: string): string {
  const characters = [...line.trim()];
  return `"${characters.slice(0, QUOTED_CHARACTERS).join('')}${characters.length > QUOTED_CHARACTERS ? '…' : ''}"`;
}
