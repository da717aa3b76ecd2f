import type { TaskStatus } from '../../../model/records.ts';
import { findLeadingId } from './ids.ts';
import { findBareStatus, findMarkedStatus, findOpeningStatus, type MarkedStatus, statusOfBox } from './list-status.ts';

export interface ListedTask {
  readonly id: string;
  readonly title: string;
  readonly status: TaskStatus | undefined;
  /** Whatever else the list says of the task. */
  readonly remarks: string[];
  readonly note: string | undefined;
}

/** The cell that holds the id, taken apart. */
interface IdCell {
  readonly id: string;
  readonly rest: string;
  /** From what stands before the id. */
  readonly status: TaskStatus | undefined;
  readonly day: string | undefined;
}

const BULLETS =
  /^(?:\s|#{1,6}(?=\s|T\d)|[-*+>•·▪◦‣○●□■▶・–—└├│─①-⑳]|\(?\d{1,4}[.)](?!\d)|\d{1,4}(?=\s+T\d)|[a-z가-하][.)](?=\s))*/iu;
const EDGES = /^[\s:：.,;)\]\-–—=>→|]+(?<!\.(?=\w))|(?:[\s:：,\-–—=→|…]|(?<!&\w+);|(?<=[-=])>)+$/g;
const NO_WORDS = /^[\d\s./:#%-]*$/;

/** One line of a Task.list, if it states a task. A line that is no table's row is a row of one cell. */
export function findListedTask(line: string, header: Columns | undefined): ListedTask | undefined {
  const delimiter = findDelimiter(line, header);
  const cells = delimiter ? cellsOf(line, delimiter) : [line.trim()];
  const columns = header?.delimiter === delimiter ? header : undefined;
  const idAt = cells.findIndex((cell, at) => findIdCell(cell) && mayHoldId(at, columns));
  const found = findIdCell(cells[idAt] ?? '');
  if (!found) return undefined;
  const texts = cells.with(idAt, found.rest.replace(EDGES, ''));
  const { title, status, others } = sortCells(texts, idAt, columns);
  const inCell = findOpeningStatus(status.text) ?? findTick(status.text);
  const marked = inCell ? { ...inCell, rest: title } : findInTitle(title, found);
  const unknown = inCell || NO_WORDS.test(status.text) ? undefined : status;
  const stated = marked?.status ?? found.status;
  const isStruck = /~~\W*T-?\d/i.test(line) || /^~~.*~~$/.test(title);
  return {
    id: found.id,
    title: cleanTitle(marked?.rest ?? title, isStruck),
    status: isStruck && (stated ?? 'todo') === 'todo' ? 'obsolete' : stated,
    remarks: [found.day, marked?.remark, unknown?.labelled, ...others].filter((remark) => remark !== undefined),
    note: unknown ? `its status "${unknown.text}" was not understood` : findDoubt(marked),
  };
}

/** An id in a last column, such as "Notes" or "After", is another task's. */
function mayHoldId(at: number, columns: Columns | undefined): boolean {
  return !columns || columns.id < 0 || at <= Math.max(columns.id + 1, columns.title);
}

/** A check box before the id outweighs a word that may be part of the title. */
function findInTitle(title: string, { status }: IdCell): MarkedStatus | undefined {
  const marked = findMarkedStatus(title);
  return marked?.isGuess && status ? undefined : marked;
}

function findDoubt(marked: MarkedStatus | undefined): string | undefined {
  return marked?.isGuess ? 'a word beside its title was read as its status' : undefined;
}

/** By the header where there is one, and otherwise by what each cell holds. */
function sortCells(
  texts: readonly string[],
  idAt: number,
  columns: Columns | undefined,
): { title: string; status: { text: string; labelled: string }; others: string[] } {
  const isStatus = (text: string): unknown => (texts.length > 2 ? findOpeningStatus(text) : findBareStatus(text));
  const statusAt = columns && columns.status >= 0 ? columns.status : texts.findLastIndex(isStatus);
  const isTitle = (text: string, at: number): boolean => at >= idAt && at !== statusAt && !NO_WORDS.test(text);
  const titleAt = columns && columns.title >= 0 ? columns.title : texts.findIndex(isTitle);
  const labelled = (at: number): string => [columns?.names[at], texts[at]].filter(Boolean).join(': ');
  const others = texts.flatMap((text, at) => {
    const isRowNumber = at < idAt && /^\d+\.?$/.test(text);
    return at === titleAt || at === statusAt || isRowNumber || !/[\p{L}\p{N}]/u.test(text) ? [] : labelled(at);
  });
  return { title: texts[titleAt] ?? '', status: { text: texts[statusAt] ?? '', labelled: labelled(statusAt) }, others };
}

/** A spreadsheet's way to say yes or no in a status column. */
function findTick(text: string): { status: TaskStatus } | undefined {
  if (/^(?:y|yes|true|o|○|100 ?%)$/i.test(text)) return { status: 'done' };
  return /^(?:n|no|false|0 ?%)$/i.test(text) ? { status: 'todo' } : undefined;
}

/** An id at the start of a cell, after any bullet, number, check box, day, tag or status; or alone in brackets. */
function findIdCell(cell: string): IdCell | undefined {
  const text = cell.replace(BULLETS, (bullets) => (bullets.includes('▶') ? '▶ ' : '')).replace(/^task ?#?(?=\d)/i, 'T');
  const start = text.search(/(?<![\p{L}\p{N}/.])T-?\d/iu);
  const found = start < 0 ? undefined : findLeadingId(text.slice(start));
  if (!found || found.rest.startsWith('/')) return undefined;
  const before = text.slice(0, start).replace(/[\s*_`~[(【#:：\-–—]+$/, '');
  const rest = found.rest.replace(/^\.|^[*_`]*(?:\]\([^)]*\)|[\])】])?[*_`]*/, '');
  const [, mark, afterBox = before] = /^\[(.?)\]\s*(.*)/.exec(before) ?? [];
  const box = mark === undefined ? undefined : statusOfBox(mark);
  const [, day, words = afterBox] = /^[[(]?(\d{1,4}[-./]\d[\d\-./]*)[\])]?\s*(.*)/.exec(afterBox) ?? [];
  const status = findBareStatus(words);
  if (status || /^(?:task|[^\p{L}\p{N}]*)$/iu.test(words)) return { id: found.id, rest, status: status ?? box, day };
  const isBracketed = /[[(]$/.test(text.slice(0, start)) && /^[\])]/.test(found.rest);
  if (!isBracketed && !/^[[(【].*[\])】]$/.test(words)) return undefined;
  return { id: found.id, rest: `${words} ${rest.trim()}`, status: box, day };
}

function cleanTitle(text: string, isStruck: boolean): string {
  const title = text
    .replace(isStruck ? /~~|\*\*/g : /\*\*/g, '')
    .replace(EDGES, '')
    .replace(/\s*\.{3,}$/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return /^"([^"]*)"$/.exec(title)?.[1] ?? title;
}

/** What a table's header row says of the rows under it. */
export interface Columns {
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly id: number;
  readonly title: number;
  readonly status: number;
}

const ID_COLUMN = /^(?:(?:task ?)?id|(?:작업 ?)?번호|아이디|番号)$/i;
const TITLE_COLUMN = /^(?:title|name|summary|task ?name|subject|제목|이름|작업 ?(?:명|내용)|タイトル|件名)$/i;
const VAGUE_TITLE_COLUMN = /^(?:description|what|내용|설명|内容)$/i;
const STATUS_COLUMN =
  /^(?:status|state|done|progress|(?:진행 ?)?(?:상태|상황)|진행|완료(?: ?여부)?|状態|状況|進捗|ステータス)$/i;

export function findColumns(line: string): Columns | undefined {
  for (const delimiter of ['|', '\t', ';', ',', '  ']) {
    const names = cellsOf(line, delimiter).map((name) => name.replace(/[*_`]/g, ''));
    const column = (pattern: RegExp): number => names.findIndex((name) => pattern.test(name));
    const title = column(TITLE_COLUMN) >= 0 ? column(TITLE_COLUMN) : column(VAGUE_TITLE_COLUMN);
    const status = column(STATUS_COLUMN);
    const isRow = names.some((name) => findLeadingId(name) || /^\d+$/.test(name));
    if (names.length < 2 || Math.max(title, status) < 0 || isRow) continue;
    // Columns lined up with spaces cannot be counted, since an empty cell leaves no trace.
    if (delimiter === '  ') return { delimiter, names: [], id: -1, title: -1, status: -1 };
    return { delimiter, names, id: column(ID_COLUMN), title, status };
  }
  return undefined;
}

/** "Done" names a column, so a row that says it looks like a header, but one that has none of the table's names. */
export function isRowOf(table: Columns | undefined, { names, id, title }: Columns): boolean {
  const fits = names.length > 0 && names.length === table?.names.length;
  return fits && Math.max(id, title) < 0 && !names.some((name) => name !== '' && table.names.includes(name));
}

function findDelimiter(line: string, header: Columns | undefined): string | undefined {
  if (header && header.names.length > 0 && line.includes(header.delimiter)) return header.delimiter;
  if (/^\s*[|│]|\s[|│]\s|\w\|.*\|/.test(line.replace(/`[^`]*`/g, ''))) return '|';
  if (line.trim().includes('\t')) return '\t';
  return /^"?T[\w.]+"?([,;])(?:\S|.*\1)/i.exec(line)?.[1];
}

export function cellsOf(line: string, delimiter: string): string[] {
  if (delimiter === '  ') return line.trim().split(/ {2,}/);
  if (delimiter === '|') {
    const row = line
      .replaceAll('│', '|')
      .trim()
      .replace(/^\||(?<!\\)\|$/g, '');
    return row.split(/(?<!\\)\|/).map((cell) => cell.replaceAll('\\|', '|').trim());
  }
  const cell = new RegExp(`(?:^|${delimiter})(?: *"((?:[^"]|"")*)" *(?=${delimiter}|$)|([^${delimiter}]*))`, 'g');
  // The blank in front gives an empty first cell something to match.
  return [...` ${line}`.matchAll(cell)].map(([, quoted, plain = '']) =>
    (quoted?.replaceAll('""', '"') ?? plain).trim(),
  );
}
