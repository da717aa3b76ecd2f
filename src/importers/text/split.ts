// Cuts a rule that is too long for one hook message into parts that each make sense alone.
import { withoutComments } from '../../markdown/sections.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { tidy } from './document.ts';
import { outlineOf } from './outline.ts';

/** Two such parts fit the default budget of a hook, and one fits the briefing beside a current task. */
const MOST_PART_TOKENS = 450;
const MOST_LEAD_TOKENS = 60;
const TABLE_HEADER = /^\|.*\n[ |:]*-[ |:-]*\n/;
const FENCE_LINE = /^(`{3,}|~{3,}).*\n/;

/** Text that is not cut further. */
interface TextUnit {
  /** With the blank lines that follow it, so that the units of a text join up to that text. */
  readonly text: string;
  /** Said again if the unit opens a part: "Never do these:" above a list, a table's header, a code fence. */
  readonly lead: string;
  /** Said if the unit ends a part: the fence that closes its code. */
  readonly tail: string;
}

export function servedTokens(text: string): number {
  return estimateTokens(withoutComments(text));
}

export function splitLongText(text: string): string[] {
  if (servedTokens(text) <= MOST_PART_TOKENS) return [text];
  const parts: { units: TextUnit[]; tokens: number }[] = [];
  for (const unit of unitsOf(text)) {
    const [last, tokens] = [parts.at(-1), servedTokens(unit.text)];
    if (last && last.tokens + tokens <= MOST_PART_TOKENS) {
      last.units.push(unit);
      last.tokens += tokens;
    } else {
      parts.push({ units: [unit], tokens: tokens + servedTokens(unit.lead) });
    }
  }
  return parts.map(({ units }) =>
    tidy(`${units[0]?.lead}${units.map((unit) => unit.text).join('')}${units.at(-1)?.tail}`),
  );
}

/** Blocks and list items. A heading, or a line that ends in a colon, stays with what it introduces. */
function unitsOf(text: string): TextUnit[] {
  const { blocks } = outlineOf(text);
  let intro = '';
  let lead = '';
  return blocks.flatMap((block, at) => {
    const end = blocks[at + 1]?.start ?? text.length;
    const start = at === 0 ? 0 : block.start;
    const whole = text.slice(start, end);
    const introduces = block.type === 'heading' || (block.type === 'paragraph' && /[:：]\**\s*$/.test(whole));
    if (introduces && end < text.length && servedTokens(intro + whole) <= MOST_LEAD_TOKENS) {
      intro += whole;
      return [];
    }
    const starts = [start, ...(block.items ?? []).slice(1).map((item) => item.start)];
    const units = starts.flatMap((from, index) => smallEnough(text.slice(from, starts[index + 1] ?? end)));
    // A long list is parsed in pieces, which share one lead.
    const goesOn = block.type === 'list' && blocks[at - 1]?.type === 'list';
    if (!goesOn) lead = intro;
    intro = '';
    return units.map((unit, index) =>
      index === 0 && !goesOn ? { ...unit, text: lead + unit.text } : { ...unit, lead: lead + unit.lead },
    );
  });
}

/** One block: whole if it fits, else by lines, and a long line by sentences. */
function smallEnough(block: string): TextUnit[] {
  if (servedTokens(block) <= MOST_PART_TOKENS) return [{ text: block, lead: '', tail: '' }];
  const [lead = '', fence] = FENCE_LINE.exec(block) ?? TABLE_HEADER.exec(block) ?? [];
  const rest = block.slice(lead.length);
  const pieces = rest
    .split(/(?<=\n)(?=\s*\S)(?![`~]{3,}\s*$)/)
    .flatMap((line) =>
      estimateTokens(line) > MOST_PART_TOKENS
        ? (line.match(/.{1,400}(?:[.!?] |。|$)|.{1,400}\s|.{1,400}/gsu) ?? [])
        : line,
    );
  return pieces.map((text, at) => ({
    text: at === 0 ? lead + text : text,
    lead: at === 0 ? '' : lead,
    tail: fence && at < pieces.length - 1 ? `${text.endsWith('\n') ? '' : '\n'}${fence}` : '',
  }));
}
