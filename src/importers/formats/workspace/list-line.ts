import type { TaskStatus } from '../../../model/records.ts';
import { findBareStatus, findMarkedStatus, findOpeningStatus, type Marked, statusOfBox } from './list-status.ts';
import { findLeadingId } from './typed-id.ts';

export interface ListedTask {
  readonly id: string;
  readonly title: string;
  readonly status: TaskStatus | undefined;
  /** Whatever else the list says of the task. */
  readonly remarks: string[];
  readonly note: string | undefined;
}

/** What a table's header row says of the rows under it. */
export interface Columns {
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly title: number;
  readonly status: number;
}

const BULLETS =
  /^(?:\s|#{1,6}(?=\s|T\d)|[-*+>•·▪◦‣○●□■▶・–—└├│─①-⑳]|\(?\d{1,4}[.)](?!\d)|\d{1,4}(?=\s+T\d)|[a-z가-하][.)](?=\s))*/iu;
const EDGES = /^[\s:：.,;)\]\-–—=>→|]+(?<!\.(?=\w))|[\s:：,;\-–—=>→|…]+$/g;
const NO_WORDS = /^[\d\s./:#%-]*$/;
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
    const isHeader = names.length > 1 && Math.max(title, status) >= 0 && !names.some((name) => findIdIn(name));
    // Columns lined up with spaces cannot be counted, since an empty cell leaves no trace.
    if (isHeader)
      return delimiter === '  ' ? { delimiter, names: [], title: -1, status: -1 } : { delimiter, names, title, status };
  }
  return undefined;
}

/** One line of a Task.list, if it states a task. */
export function findListedTask(line: string, header: Columns | undefined): ListedTask | undefined {
  const delimiter = findDelimiter(line, header);
  const cells = delimiter ? cellsOf(line, delimiter) : [line.trim()];
  const columns = header?.delimiter === delimiter ? header : undefined;
  const idAt = cells.findIndex((cell) => findIdIn(cell));
  const found = findIdIn(cells[idAt] ?? '');
  if (!found) return undefined;
  const texts = cells.with(idAt, found.rest.replace(EDGES, ''));
  const statusAt =
    columns && columns.status >= 0
      ? columns.status
      : texts.findLastIndex((text) => findOpeningStatus(text) && (findBareStatus(text) || cells.length > 2));
  const isTitle = (text: string, at: number): boolean => at >= idAt && at !== statusAt && !NO_WORDS.test(text);
  const titleAt = columns && columns.title >= 0 && columns.title !== idAt ? columns.title : texts.findIndex(isTitle);
  const [typedTitle = '', typedStatus = ''] = [texts[titleAt], texts[statusAt]];
  const inCell = findOpeningStatus(typedStatus) ?? findTick(typedStatus);
  const marked: Marked | undefined = inCell ? { ...inCell, rest: typedTitle } : findMarkedStatus(typedTitle);
  const isUnknown = !inCell && !NO_WORDS.test(typedStatus);
  const isRemark = (text: string, at: number): boolean =>
    at !== titleAt &&
    (at !== statusAt || isUnknown) &&
    /[\p{L}\p{N}]/u.test(text) &&
    !(at < idAt && /^\d+\.?$/.test(text));
  const remarks = texts.flatMap((text, at) =>
    isRemark(text, at) ? [columns?.names[at], text].filter(Boolean).join(': ') : [],
  );
  return {
    id: found.id,
    title: cleanTitle(marked?.rest ?? typedTitle),
    status: marked?.status ?? found.status ?? (line.includes('~~') ? 'obsolete' : undefined),
    remarks: [found.remark, marked?.remark, ...remarks].filter((remark): remark is string => Boolean(remark)),
    note: isUnknown
      ? `its status "${typedStatus}" was not understood`
      : marked?.isGuess
        ? 'the last word of its line was read as its status'
        : undefined,
  };
}

/** A spreadsheet's way to say yes or no in a status column. */
function findTick(text: string): { status: TaskStatus } | undefined {
  if (/^(?:y|yes|true|o|○|100 ?%)$/i.test(text)) return { status: 'done' };
  return /^(?:n|no|false|0 ?%)$/i.test(text) ? { status: 'todo' } : undefined;
}

function findDelimiter(line: string, header: Columns | undefined): string | undefined {
  if (header && header.names.length > 0 && line.includes(header.delimiter)) return header.delimiter;
  if (/^\s*[|│]|\s[|│]\s|\w\|.*\|/.test(line.replace(/`[^`]*`/g, ''))) return '|';
  if (line.trim().includes('\t')) return '\t';
  return /^"?T[\w.]+"?([,;])(?:\S|.*\1)/i.exec(line)?.[1];
}

function cellsOf(line: string, delimiter: string): string[] {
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

/** An id at the start of a cell, after any bullet, number, check box, day or status; or alone in brackets. */
function findIdIn(
  cell: string,
): { id: string; rest: string; status?: TaskStatus | undefined; remark?: string | undefined } | undefined {
  const text = cell.replace(/~~/g, '').replace(BULLETS, (bullets) => (bullets.includes('▶') ? '▶ ' : ''));
  const start = text.search(/(?<![\p{L}\p{N}/.])T-?\d/iu);
  const found = start < 0 ? undefined : findLeadingId(text.slice(start));
  if (!found || found.rest.startsWith('/')) return undefined;
  const before = text.slice(0, start).replace(/[\s*_`[(【#:：\-–—]+$/, '');
  const rest = found.rest.replace(/^[*_`]*(?:\]\([^)]*\)|[\])】])?[*_`]*/, '');
  const [, mark, remaining = before] = /^\[(.?)\]\s*(.*)/.exec(before) ?? [];
  const box = mark === undefined ? undefined : statusOfBox(mark);
  const [, day, words = remaining] = /^[[(]?(\d{1,4}[-./]\d[\d\-./]*)[\])]?\s*(.*)/.exec(remaining) ?? [];
  const status = findBareStatus(words);
  if (status || !/[\p{L}\p{N}]/u.test(words) || /^task$/i.test(words)) {
    // An empty box says less than a strike through the line.
    return {
      id: found.id,
      rest,
      status: status ?? (box === 'todo' && cell.includes('~~') ? undefined : box),
      remark: day,
    };
  }
  const isTag = /^[[(【].*[\])】]$/.test(words) || (/[[(]$/.test(text.slice(0, start)) && /^[\])]/.test(found.rest));
  return isTag ? { id: found.id, rest: `${words} ${rest.trim()}`, status: box, remark: day } : undefined;
}

function cleanTitle(text: string): string {
  const title = text
    .replace(/~~|\*\*/g, '')
    .replace(EDGES, '')
    .replace(/\s*\.{3,}$/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return /^"([^"]*)"$/.exec(title)?.[1] ?? title;
}
