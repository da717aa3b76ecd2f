import { toList } from '../../../markdown/lists.ts';
import type { DecisionStatus } from '../../../model/records.ts';
import {
  type DocumentSection,
  inside,
  type MarkdownDocument,
  outermost,
  sectionsOf,
  tidy,
} from '../../text/document.ts';
import type { MarkdownBlock, Span } from '../../text/outline.ts';
import { titleFromText } from '../../text/titles.ts';
import { cellsOf } from './list-line.ts';

interface StatedDecision {
  readonly title: string;
  readonly body: string;
  readonly status: DecisionStatus;
  readonly triggers: Readonly<Record<string, string[]>>;
  /** Why it is only proposed. */
  readonly doubt: string | undefined;
}

interface NoteLine {
  readonly start: number;
  readonly text: string;
}

interface Statement extends NoteLine {
  readonly heading?: string;
  readonly doubt?: string | undefined;
}

const DECISION =
  '(?:key |design |final )?decisions?(?: made)?|decided|(?:주요 |최종 )?결정(?: ?사항| ?내용)?|정한 것|決定(?:事項)?';
const RULE = 'rules?|polic(?:y|ies)|규칙|원칙|방침|ルール|方針|規則';
const SECTION_NAME = new RegExp(`^[^\\p{L}]*(?:${DECISION}|(${RULE}))(?:\\s*[(/].*)?[^\\p{L}]*$`, 'iu');
const LABELLED_HEADING = new RegExp(`^(?:${DECISION}|${RULE})\\s*[:：]\\s*(.+)`, 'i');
const LABELLED_LINE = new RegExp(
  `^([ \\t]*)(?:> ?)?(?:[-*+•] +|\\d+[.)] +|(?:[-=]>|[※■□▶►●○◆★☆→·]|\\p{Extended_Pictographic}\\uFE0F?) *)?(?:\\[[ xX]\\] +)?(?:[*_]{0,2}(?:${DECISION}|${RULE})(?: ?\\d+)?[*_]{0,2}(?: ?[:：]| [-–—](?= ))[*_]{0,2}|[[【](?:${DECISION}|${RULE})[\\]】](?!\\()|[*_]{0,2}(?:${DECISION})[*_]{0,2}$)[ \\t]*(.*)$`,
  'iu',
);
/** Lines that often hold a rule, though nothing calls them one. */
const WARNING_LINE =
  /^[^\p{L}`]*(?:important|warning|caution|critical|주의(?: ?사항)?|중요|경고|금지|필수|注意(?:事項)?|重要|警告|禁止)[*_]*(?: ?[:：!]+|[\]】)]| [-–—] )[*_]* *(?=.*\p{L})(.+)/iu;
const ORDER =
  /^[^\p{L}`]*(?:never|always|do not|don['’]t)\s|\bmust(?: not| never)?\b|(?:지 ?(?:말 ?것|마라|말자|마세요|말기|마)|금지|[면선] ?안 ?(?:됨|된다|돼)|ないこと|ないで(?:ください)?|[てで]は(?:いけ|なら)ない|禁止)[*_]*(?:[.!。(（]|\s\(|\s*$)|(?:반드시|절대|必ず).*(?:것|한다|야 ?함|않는다|こと)[.!。]*\s*$/iu;
const TABLE = /^\|.*\n[ |:]*-[ |:-]*\n/;
const BULLET = /^\s*(?:[-*+•·]|\d+[.)])\s+/;
const TRIGGER_LINE =
  /^[ \t]*(?:[-*+] +)?\**(when|언제|keywords?|키워드|paths?|경로|commands?|명령어?)\**[:：]\**[ \t]*(.+)\n?/gim;
const TRIGGER_KEYS: Record<string, string> = {
  언제: 'when',
  키워드: 'keywords',
  경로: 'paths',
  명령: 'commands',
  명령어: 'commands',
};
const HEDGE =
  /[?？]\s*(?:$|\))|\b(?:maybe|perhaps|probably|possibly|might|tbd|undecided|tentative(?:ly)?|not sure|not yet decided|consider(?:ing)?|whether|to be decided|should we)\b|아마|어쩌면|미정|고민|(?:검토|논의|확인|결정) ?(?:중|필요|예정)|(?:나중에|추후|다음에) ?(?:검토|논의|결정)|고려|잠정|[할갈쓸볼]까|[할쓸]지|듯|것 같|かも|検討|未定|たぶん|多分/im;
/** A line so long that an editor wrapped it, in the middle of a sentence. */
const WRAPPED = /^(.{40,400}[a-z,`])\n *(?=[a-z]|`[^`])(?!\w+:)/;
const MOST_WARNING_CHARACTERS = 500;
const NOTHING = /^(?:none|n\/a|nothing|tbd|없음|없다|미정|なし|特になし|[^\p{L}]*)(?: yet)?\.?$/iu;

/** The decisions that a note states: in a section named for them, on a line that starts with "Decision:", or as a warning. */
export function findStatedDecisions(document: MarkdownDocument): StatedDecision[] {
  const sections = sectionsOf(document);
  const isWhole = SECTION_NAME.test(document.heading ?? '');
  const whole = { name: document.heading ?? '', depth: 1, start: 0, contentStart: 0, end: document.body.length };
  const named = isWhole
    ? [whole]
    : outermost(sections.filter(({ name }) => SECTION_NAME.test(name) || LABELLED_HEADING.test(name)));
  const inNamed = new Set(
    named.flatMap((section) => inside(document.blocks, { ...section, contentStart: section.start })),
  );
  const elsewhere = document.blocks.filter(
    (block) => block.type !== 'code' && block.type !== 'html' && !inNamed.has(block),
  );
  const labelled = onLabelledLines(document.body, elsewhere);
  return [
    ...named.flatMap((section) => inSection(document, section, sections)),
    ...labelled,
    ...onWarningLines(document.body, elsewhere, labelled),
  ]
    .sort((a, b) => a.start - b.start)
    .flatMap((statement) => toDecision(statement) ?? []);
}

function inSection(
  { body, blocks }: MarkdownDocument,
  section: DocumentSection,
  sections: readonly DocumentSection[],
): Statement[] {
  const asStatement = ({ start, name, contentStart, end }: DocumentSection): Statement => ({
    start,
    heading: name.replace(/^\d+[.)] +/, '').replace(LABELLED_HEADING, '$1'),
    text: body.slice(contentStart, end),
  });
  if (!SECTION_NAME.test(section.name)) return [asStatement(section)];
  const children = outermost(inside(sections, section));
  const own = inside(blocks, { ...section, end: children[0]?.start ?? section.end });
  // On a server, "Rules" is as often a firewall's.
  const doubt = SECTION_NAME.exec(section.name)?.[1] && `"${section.name}" may head something other than decisions`;
  return [...inBlocks(body, own), ...children.map(asStatement)].map((statement) => ({
    ...statement,
    doubt: doubt || statement.doubt,
  }));
}

/** Each item of a list, and each paragraph with the code that follows it. */
function inBlocks(body: string, blocks: readonly MarkdownBlock[]): Statement[] {
  const spans: (Span & { doubt?: string | undefined })[] = [];
  const rows: Statement[] = [];
  const remark = blocks.some((block) => block.items) ? 'it may be only a remark on the list beside it' : undefined;
  for (const [at, block] of blocks.entries()) {
    const text = body.slice(block.start, block.end);
    const last = spans.at(-1);
    if (block.items) spans.push(...block.items);
    else if (TABLE.test(text)) rows.push(...inTable(text, block.start));
    else if (block.type === 'paragraph' && /[:：]\**$/.test(text) && blocks[at + 1]?.items) continue;
    else if (block.type === 'paragraph') spans.push({ ...block, doubt: remark });
    else if (last && (block.type === 'code' || block.type === 'blockquote'))
      spans[spans.length - 1] = { ...last, end: block.end };
  }
  return [
    ...rows,
    ...spans.map(({ start, end, doubt }) => ({ start, text: withoutBullet(body.slice(start, end)), doubt })),
  ];
}

/** A row a decision: its cells up to the column "Decision" are the title, and the others its text. */
function inTable(table: string, start: number): Statement[] {
  const [names = [], , ...rows] = table.split('\n').map((line) => cellsOf(line, '|'));
  const decided = names.findIndex((name) => SECTION_NAME.test(name));
  return rows.map((cells) => {
    const isTitle = (cell: string, at: number): boolean => at <= (decided < 0 ? 1 : decided) && /\p{L}/u.test(cell);
    const others = cells.flatMap((cell, at) =>
      cell === '' || isTitle(cell, at) ? [] : `- ${names[at] ?? ''}: ${cell}`,
    );
    const doubt = decided < 0 ? 'it is a row of a table that has no column of decisions' : undefined;
    return { start, text: [cells.filter(isTitle).join(': '), ...others].join('\n'), doubt };
  });
}

/** "Decision: …" with the lines indented under it, or a bare "Decisions:" with the items that follow. */
function onLabelledLines(body: string, blocks: readonly MarkdownBlock[]): Statement[] {
  const lines = blocks.flatMap((block) => linesOf(body, block));
  const textAt = (at: number): string => lines[at]?.text ?? '';
  return lines.flatMap(({ start, text }, at) => {
    const [, indent = '', stated] = LABELLED_LINE.exec(text) ?? [];
    if (stated === undefined) return [];
    const following = (belongs: (line: string, before: string) => boolean): NoteLine[] => {
      let end = at + 1;
      while (end < lines.length && belongs(textAt(end), textAt(end - 1)) && !LABELLED_LINE.test(textAt(end))) end++;
      return lines.slice(at + 1, end);
    };
    const isUnder = (line: string): boolean => line.search(/\S/) > indent.length;
    if (stated !== '') {
      const goesOn = (line: string, before: string): boolean => WRAPPED.test(`${before}\n${line}`);
      const more = following(
        (line, before) => isUnder(line) || line.search(TRIGGER_LINE) === 0 || goesOn(line, before),
      );
      return { start, text: [stated, ...more.map((line) => line.text.trim())].join('\n') };
    }
    const items = following((line) => isUnder(line) || (BULLET.test(line) && !BULLET.test(text)));
    if (items.length > 0) return asItems(items);
    const next = lines[at + 1];
    return next && !next.text.startsWith('#') ? { ...next, doubt: 'only a label on the line above marks it' } : [];
  });
}

/** "주의: …" and "…하지 말 것", where they are no part of a decision that was found already. */
function onWarningLines(body: string, blocks: readonly MarkdownBlock[], found: readonly Statement[]): Statement[] {
  const lines = blocks.flatMap((block) =>
    block.type === 'heading' || block.type === 'opaque' ? [] : linesOf(body, block),
  );
  return lines.flatMap(({ start, text }) => {
    if (text.length > MOST_WARNING_CHARACTERS) return [];
    const stated =
      WARNING_LINE.exec(text)?.[1] ?? (ORDER.test(text) ? withoutBullet(text).replace(/^[>※ ]+/, '') : undefined);
    const isKnown = (): boolean =>
      LABELLED_LINE.test(text) || found.some((each) => each.text.includes(withoutBullet(text).trim()));
    return stated === undefined || isKnown()
      ? []
      : { start, text: stated, doubt: 'it reads like a rule, but the note does not call it one' };
  });
}

/** A line that is indented more than the first belongs to the item above it. */
function asItems(lines: readonly NoteLine[]): Statement[] {
  const indent = lines[0]?.text.search(/\S/) ?? 0;
  const items: { start: number; text: string }[] = [];
  for (const { start, text } of lines) {
    const last = items.at(-1);
    if (last && text.search(/\S/) > indent) last.text += `\n${text}`;
    else items.push({ start, text });
  }
  return items.map(({ start, text }) => ({ start, text: withoutBullet(text) }));
}

/** Without the lines of fenced code, which a list may hold too. */
function linesOf(body: string, { start, end }: Span): NoteLine[] {
  const from = body.lastIndexOf('\n', start) + 1;
  let isCode = false;
  return [...body.slice(from, end).matchAll(/^.+$/gm)].flatMap(({ 0: text, index }) => {
    const isFence = /^\s*(?:```|~~~)/.test(text);
    if (isFence) isCode = !isCode;
    return isFence || isCode ? [] : { start: from + index, text };
  });
}

function withoutBullet(item: string): string {
  const bullet = BULLET.exec(item)?.[0] ?? '';
  return item.slice(bullet.length).replace(new RegExp(`^ {1,${Math.max(1, bullet.length)}}`, 'gm'), '');
}

/** A title is cut from the first line, which must not end before its sentence does. */
function unwrapped(text: string): string {
  const joined = text.replace(WRAPPED, '$1 ');
  return joined === text ? text : unwrapped(joined);
}

function toDecision({ heading, text, doubt }: Statement): StatedDecision | undefined {
  const triggers: Record<string, string[]> = {};
  const [, box, stated = text] = /^\[([ xX])\] +(.*)/s.exec(text) ?? [];
  const words = tidy(
    unwrapped(stated)
      .replace(LABELLED_HEADING, '$1')
      .replace(TRIGGER_LINE, (_line, label: string, value: string) => {
        const key = TRIGGER_KEYS[label] ?? label.toLowerCase().replace(/(?<!when|s)$/, 's');
        const values = key === 'when' ? [value.trim()] : toList(value).map((each) => each.replaceAll('`', ''));
        triggers[key] = [...(triggers[key] ?? []), ...values];
        return '';
      }),
  );
  const opening = heading ?? words.split('\n', 1)[0] ?? '';
  const isStruck = /^~~.*~~\.?$/.test(opening);
  const title = heading ?? titleFromText(isStruck ? words.replaceAll('~~', '') : words);
  if (NOTHING.test(title)) return undefined;
  const hedge = HEDGE.test(opening.replace(/`[^`]*`/g, '')) ? 'its wording leaves doubt' : undefined;
  const anyDoubt = hedge ?? (box === ' ' ? 'its check box is not ticked' : doubt);
  return {
    title: title.replaceAll('~~', ''),
    // An answer shows the title and the body, so a title that opens the text is not said twice.
    body:
      heading === undefined && words.startsWith(title)
        ? tidy(words.slice(title.length).replace(/^[.。:：]? */, ''))
        : words,
    status: isStruck ? 'obsolete' : anyDoubt ? 'proposed' : 'active',
    triggers,
    doubt: isStruck ? undefined : anyDoubt,
  };
}
