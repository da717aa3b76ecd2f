import { toList } from '../../../markdown/lists.ts';
import type { DecisionStatus } from '../../../model/records.ts';
import { type Document, inside, outermost, type Section, sectionsOf, tidy } from '../../text/document.ts';
import type { Block, Span } from '../../text/outline.ts';
import { titleFromText } from '../../text/titles.ts';

interface StatedDecision {
  readonly title: string;
  readonly body: string;
  readonly status: DecisionStatus;
  readonly triggers: Readonly<Record<string, string[]>>;
  /** Why it is only proposed. */
  readonly doubt: string | undefined;
}

interface Statement {
  readonly start: number;
  readonly heading?: string;
  readonly text: string;
  readonly doubt?: string | undefined;
}

const DECISION =
  '(?:key |design |final )?decisions?(?: made)?|decided|(?:주요 |최종 )?결정(?: ?사항| ?내용)?|정한 것|決定(?:事項)?';
const RULE = 'rules?|polic(?:y|ies)|규칙|원칙|방침|ルール|方針|規則';
const SECTION_NAME = new RegExp(`^[^\\p{L}]*(?:${DECISION}|(${RULE}))(?:\\s*[(/].*)?[^\\p{L}]*$`, 'iu');
const LABELLED_HEADING = new RegExp(`^(?:${DECISION}|${RULE})\\s*[:：]\\s*(.+)`, 'i');
const LABELLED_LINE = new RegExp(
  `^([ \\t]*)(?:> ?)?(?:[-*+•] +|\\d+[.)] +)?(?:\\[[ xX]\\] +)?(?:[*_]{0,2}(?:${DECISION}|${RULE})(?: ?\\d+)?[*_]{0,2} ?[:：][*_]{0,2}|[[【](?:${DECISION}|${RULE})[\\]】](?!\\()|(?:${DECISION})$)[ \\t]*(.*)$`,
  'i',
);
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
  /[?？]\s*(?:$|\))|\b(?:maybe|perhaps|probably|possibly|might|tbd|undecided|tentative(?:ly)?|not sure|not yet decided|consider(?:ing)?|whether|to be decided|should we)\b|아마|어쩌면|미정|고민|(?:검토|논의|확인|결정) ?(?:중|필요|예정)|고려|잠정|[할갈쓸볼]까|[할쓸]지|듯|것 같|かも|検討|未定|たぶん|多分/im;
const NOTHING = /^(?:none|n\/a|nothing|tbd|없음|없다|미정|なし|特になし|[^\p{L}]*)(?: yet)?\.?$/iu;

/** The decisions that a note states: in a section named for them, or on a line that starts with "Decision:". */
export function findStatedDecisions(document: Document): StatedDecision[] {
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
  return [
    ...named.flatMap((section) => inSection(document, section, sections)),
    ...onLabelledLines(document.body, elsewhere),
  ]
    .sort((a, b) => a.start - b.start)
    .flatMap((statement) => toDecision(statement) ?? []);
}

function inSection({ body, blocks }: Document, section: Section, sections: readonly Section[]): Statement[] {
  const asStatement = ({ start, name, contentStart, end }: Section): Statement => ({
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
function inBlocks(body: string, blocks: readonly Block[]): Statement[] {
  const spans: (Span & { doubt?: string | undefined })[] = [];
  const hasList = blocks.some((block) => block.items);
  for (const [at, block] of blocks.entries()) {
    const text = body.slice(block.start, block.end);
    const last = spans.at(-1);
    if (block.items) spans.push(...block.items);
    else if (block.type === 'paragraph' && /[:：]\**$/.test(text) && blocks[at + 1]?.items) continue;
    else if (block.type === 'paragraph') spans.push({ ...block, doubt: doubtAbout(text, hasList) });
    else if (last && (block.type === 'code' || block.type === 'blockquote'))
      spans[spans.length - 1] = { ...last, end: block.end };
  }
  return spans.map(({ start, end, doubt }) => ({ start, text: withoutBullet(body.slice(start, end)), doubt }));
}

function doubtAbout(paragraph: string, hasList: boolean): string | undefined {
  if (paragraph.startsWith('|')) return 'it is a table, which may hold several decisions';
  return hasList ? 'it may be only a remark on the list beside it' : undefined;
}

/** "Decision: …" with the lines indented under it, or a bare "Decisions:" with the items that follow. */
function onLabelledLines(body: string, blocks: readonly Block[]): Statement[] {
  const lines = blocks.flatMap((block) => linesOf(body, block));
  return lines.flatMap(({ start, text }, at) => {
    const [, indent = '', stated] = LABELLED_LINE.exec(text) ?? [];
    if (stated === undefined) return [];
    const following = (belongs: (line: string) => boolean): typeof lines => {
      let end = at + 1;
      while (end < lines.length && belongs(lines[end]?.text ?? '') && !LABELLED_LINE.test(lines[end]?.text ?? ''))
        end++;
      return lines.slice(at + 1, end);
    };
    const isUnder = (line: string): boolean => line.search(/\S/) > indent.length;
    if (stated !== '') {
      const more = following((line) => isUnder(line) || line.search(TRIGGER_LINE) === 0);
      return { start, text: [stated, ...more.map((line) => line.text.trim())].join('\n') };
    }
    const items = following((line) => isUnder(line) || (BULLET.test(line) && !BULLET.test(text)));
    if (items.length > 0) return items.map((item) => ({ start: item.start, text: withoutBullet(item.text) }));
    const next = lines[at + 1];
    return next && !next.text.startsWith('#') ? { ...next, doubt: 'only a label on the line above marks it' } : [];
  });
}

/** Without the lines of fenced code, which a list may hold too. */
function linesOf(body: string, { start, end }: Span): { start: number; text: string }[] {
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

function toDecision({ heading, text, doubt }: Statement): StatedDecision | undefined {
  const triggers: Record<string, string[]> = {};
  const [, box, stated = text] = /^\[([ xX])\] +(.*)/s.exec(text) ?? [];
  const words = tidy(
    stated.replace(LABELLED_HEADING, '$1').replace(TRIGGER_LINE, (_line, label: string, value: string) => {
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
