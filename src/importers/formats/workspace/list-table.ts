import { findLeadingId } from './typed-id.ts';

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

export function findDelimiter(line: string, header: Columns | undefined): string | undefined {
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
