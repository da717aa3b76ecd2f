import { findLeadingId } from './typed-id.ts';

/** What a table's header row says of the rows under it. */
export interface Columns {
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly title: number;
  readonly status: number;
}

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
    const isHeader = names.length > 1 && Math.max(title, status) >= 0 && !names.some((name) => findLeadingId(name));
    // Columns lined up with spaces cannot be counted, since an empty cell leaves no trace.
    if (isHeader)
      return delimiter === '  ' ? { delimiter, names: [], title: -1, status: -1 } : { delimiter, names, title, status };
  }
  return undefined;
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
