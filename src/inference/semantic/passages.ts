import { withoutComments, withoutTitle } from '../../markdown/sections.ts';
import type { WorkRecord } from '../../model/records.ts';
import { estimateTokens } from '../../model/tokens.ts';

/** What is embedded of one record. */
export interface RecordTexts {
  /** Its text in parts, each under the title. A short record is one passage. */
  readonly passages: readonly string[];
  /** Its title, and each `when` and each of `asks`. A casual request is closer to one of these than to the whole. */
  readonly phrases: readonly string[];
}

/** A request may wait behind one passage, and a hook waits only 300 ms. */
const PASSAGE_TOKENS = 256;
/** About 20 pages. Words still find the rest. */
const MAX_PASSAGES = 32;
const MAX_CHARACTERS = MAX_PASSAGES * PASSAGE_TOKENS * 6;
const MAX_PHRASES = 24;
const MAX_PHRASE_CHARACTERS = 200;
/** Where to cut, best first: before a heading, then after a paragraph, a line, a sentence, a word, 100 letters. */
const BREAKS = [/^(?=#{1,6} )/m, /(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |。)/, /(?<= )/, /(.{100})/su];

export function textsOf(record: WorkRecord, body: string): RecordTexts {
  const short = (text: string): string => text.normalize().slice(0, MAX_PHRASE_CHARACTERS);
  const title = short(record.title);
  const { when = [], asks = [] } = record.kind === 'decision' ? record : {};
  const prose = withoutTitle(withoutComments(body.slice(0, MAX_CHARACTERS)), record.title);
  const text = [...when, prose].join('\n').normalize().replaceAll('\r', '');
  const parts = splitText(text, PASSAGE_TOKENS).slice(0, MAX_PASSAGES);
  return {
    passages: parts.length > 0 ? parts.map((part) => `${title}\n${part}`) : [title],
    phrases: [...new Set([title, ...when, ...asks].map(short))].slice(0, MAX_PHRASES),
  };
}

/** Cuts at the largest breaks that give parts of at most `maxTokens`, and joins small neighbours again. */
export function splitText(text: string, maxTokens: number): string[] {
  const cut = (whole: string, level: number): string[] => {
    const at = BREAKS[level];
    if (!at || estimateTokens(whole) <= maxTokens) return [whole];
    const parts: { text: string; tokens: number }[] = [];
    for (const piece of whole.split(at).flatMap((each) => cut(each, level + 1))) {
      const [last, tokens] = [parts.at(-1), estimateTokens(piece)];
      if (last && last.tokens + tokens <= maxTokens) {
        last.text += piece;
        last.tokens += tokens;
      } else parts.push({ text: piece, tokens });
    }
    return parts.map((part) => part.text);
  };
  return cut(text, 0)
    .map((part) => part.trim())
    .filter(Boolean);
}
