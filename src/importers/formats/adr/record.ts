import {
  asComment,
  type DocumentSection,
  findDay,
  findString,
  joinParagraphs,
  type MarkdownDocument,
  otherValues,
  outermost,
  parseDocument,
  sectionsOf,
  tidy,
} from '../../text/document.ts';
import { withInlineLinks } from '../../text/links.ts';
import { titleFromName } from '../../text/titles.ts';
import { readStatus, type StatedStatus } from './status.ts';

/** One architecture decision record, read without regard to the others. */
export interface DecisionRecord extends StatedStatus {
  readonly title: string;
  readonly statusText: string;
  readonly created: string | undefined;
  readonly body: string;
}

const STATUS_NAME = /^[^\p{L}]*(?:status|상태|ステータス|状態)(?: *[(（/].*)?:?$/iu;
/** `## Status: Accepted`. */
const STATUS_HEADING = /^#{1,6} +((?:status|상태|ステータス|状態) *[:：] *\S.*)$/im;
/** Some records give every section a first-level heading. */
const TOP_SECTION = /^# +(?=(?:status|context|decision|consequences|상태|결정|ステータス|決定) *$)/gim;
const METADATA_SECTION = /^(?:metadata|meta|info(?:rmation)?|details|summary|메타|メタ)/i;
const FIELD_LINE =
  /^(?:[-*+>] +)?\**(status|date|deciders|decision[- ]makers|consulted|informed|authors?|tags|상태|날짜|ステータス|状態|日付)\**\s*[:：]\**[ \t]*(.*)$/gim;
const RELATION_KEYS = /^(?:super[sc]edes|super[sc]eded[ _-]?by|replaces|amends)$/i;
/** An answer cuts a long decision from its end, so what was decided leads, and the rest keeps its order. */
const LEADING_SECTIONS = [
  /^reasons? for reject/i,
  /^(?:(?:the |our )?decisions?(?: outcome)?|결정(?: ?사항| ?내용)?|決定(?:事項)?):?$/i,
  /^(?:proposal|what.s proposed|proposed solution)/i,
  /^(?:consequences|결과|영향|影響|結果)/i,
];

/** `stem` is the file's name without its number. */
export function parseDecisionRecord(text: string, stem: string, number: number | undefined): DecisionRecord {
  const document = parseDocument(withInlineLinks(text).replace(STATUS_HEADING, '$1').replace(TOP_SECTION, '## '));
  const { values, body } = document;
  const all = sectionsOf(document);
  const [firstSection] = all;
  const fields = readFields(body.slice(0, firstSection?.start));
  const statusSection = outermost(all).find(({ name }) => STATUS_NAME.test(name));
  const sectionText = statusSection && tidy(body.slice(statusSection.contentStart, statusSection.end));
  const metadata =
    firstSection && METADATA_SECTION.test(firstSection.name) ? body.slice(firstSection.start, firstSection.end) : '';
  const inSection =
    sectionText &&
    (findTableStatus(sectionText) ?? sectionText.replace(/^[-*+ ]*(?:status|상태|ステータス)\**[:：]/i, ''));
  const statusText = findString(values, 'status') ?? fields.status ?? inSection ?? readFields(metadata).status ?? '';
  const inKeys = otherValues(
    values,
    Object.keys(values).filter((key) => !RELATION_KEYS.test(key)),
  ).map((line) => line.replace(/[_-]?by:/i, ' by:'));
  const stated = readStatus(statusText);
  const statusLines = [...new Set([statusText, fields.status, sectionText])].flatMap((each) =>
    each ? { line: `Status: ${each}`, isShown: readStatus(each).saysMore } : [],
  );
  return {
    ...stated,
    statusText: [...statusLines.map(({ line }) => line), ...inKeys].join('\n'),
    title: withoutNumber(findString(values, 'title') ?? document.heading ?? '', number) || titleFromName(stem),
    created: findDay(findString(values, 'date') ?? fields.date),
    body: joinParagraphs([
      ...statusLines.map(({ line, isShown }) => (isShown ? line : '')),
      ...arrange(document, outermost(all), statusSection, fields.rest),
      asComment([
        ...statusLines.flatMap(({ line, isShown }) => (isShown ? [] : line)),
        ...fields.lines,
        ...otherValues(values, ['title', 'status']),
      ]),
    ]),
  };
}

/** The `Date: …` and `* Status: …` lines between the title and the first section. */
function readFields(preamble: string): { status?: string; date?: string; lines: string[]; rest: string } {
  const fields: { status?: string; date?: string; lines: string[] } = { lines: [] };
  const rest = preamble.replace(FIELD_LINE, (_line, name: string, value: string) => {
    if (STATUS_NAME.test(name) && value) fields.status = value;
    else fields.lines.push(`${name}: ${value}`);
    if (/^(?:date|날짜|日付)$/i.test(name)) fields.date = value;
    return '';
  });
  fields.status ??= findTableStatus(rest);
  return { ...fields, rest };
}

/** The cell beside "Status", or under it where it heads a column. A column with several rows is a history. */
function findTableStatus(text: string): string | undefined {
  const rows = (text.match(/^.*\|.*$/gm) ?? []).map((line) =>
    line
      .replace(/^\s*\||\|\s*$|\*/g, '')
      .split('|')
      .map((cell) => cell.trim()),
  );
  const at = rows.findIndex((cells) => cells.some((cell) => STATUS_NAME.test(cell)));
  const column = rows[at]?.findIndex((cell) => STATUS_NAME.test(cell)) ?? -1;
  const beside = rows[at]?.[column + 1];
  const isHeader = rows[at + 1]?.every((cell) => /^:?-+:?$/.test(cell));
  if (!isHeader || (beside && readStatus(beside).doubt === undefined)) return beside;
  const dayOf = (cells: string[]): string => cells.map(findDay).find(Boolean) ?? '';
  const history = rows.slice(at + 2).filter((cells) => cells.length === rows[at]?.length && cells[column]);
  return history.toSorted((a, b) => dayOf(a).localeCompare(dayOf(b))).at(-1)?.[column];
}

function arrange(
  { body }: MarkdownDocument,
  sections: DocumentSection[],
  status: DocumentSection | undefined,
  preamble: string,
): string[] {
  const rank = ({ name }: DocumentSection): number => LEADING_SECTIONS.findIndex((pattern) => pattern.test(name));
  const textOf = ({ start, end }: DocumentSection): string => body.slice(start, end);
  const others = sections.filter((section) => section !== status);
  const leading = others.filter((section) => rank(section) >= 0).sort((a, b) => rank(a) - rank(b));
  // Text above the sections is a summary or a warning, as a rule, so it stays on top.
  return [preamble, ...[...leading, ...others.filter((section) => rank(section) < 0)].map(textOf)];
}

/** The id carries the number. A title such as "2 factor login" keeps its own. */
function withoutNumber(title: string, number: number | undefined): string {
  const [prefix = '', label, digits, mark] =
    /^\[?(adr[\s_#-]*)?(\d+)\]?(\.(?!\d)|\s*[:–—-](?!\S))?\s*/i.exec(title) ?? [];
  return label || mark || Number(digits) === number ? title.slice(prefix.length) : title;
}
