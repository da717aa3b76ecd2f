import type { Problem } from '../model/problems.ts';
import type { Synonyms } from '../model/records.ts';
import { findConflictMarker } from './damage.ts';
import { compact } from './fields.ts';
import { quoted } from './format-record.ts';
import { findFrontMatter } from './front-matter.ts';
import { asSeen, inFile, type LineProblem, shown, warning, withLineFeeds } from './lines.ts';
import { findQuoteEnd, splitAtCommas } from './lists.ts';
import { findRegions, replaceSpans } from './prose.ts';
import { readInline } from './values.ts';

const BULLET = /^(?:[-*+•·–—](?:\s+|$)|[-•·](?=\p{L})|\d{1,9}[.)]\s+)/u;
const NOT_AN_ENTRY = /^(?:#|>|\/\/|[-=*_|:+\s]*$|[<=|]{7})/;
const TABLE_RULE = /^(?=.*\|)[-|:\s]+$/;
/** In order of certainty: a term may hold a colon or an equals sign, as `std::vector` does. */
const SEPARATORS = [/:(?:\s|$)|：/, /\s(?:=>?|->|→)\s|\t/, /[:=→]/, /\s[-–—]\s/];

/** A line that is not understood costs only itself. */
export function parseVocabulary(key: string, saved: string): { groups: Synonyms[]; problems: Problem[] } {
  const text = asSeen(withLineFeeds(saved));
  const groups: Synonyms[] = [];
  // Both sides of a conflict are good synonyms, so they are read all the same.
  const conflict = findConflictMarker(text);
  const faults: LineProblem[] = conflict ? [{ ...conflict, severity: 'warning' }] : [];
  const lines = visibleLines(text);
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]?.trim() ?? '';
    if (NOT_AN_ENTRY.test(line) || TABLE_RULE.test(lines[at + 1] ?? '')) continue;
    const words = wordsOf(line);
    const goesOn = words.length === 1 || line.endsWith(',');
    const below = goesOn ? indentedBelow(lines, at) : [];
    const [term, ...aliases] = compact([...words, ...below.flatMap(wordsOf)]);
    if (term && aliases.length > 0) groups.push({ term, aliases });
    else if (!isSentence(line)) faults.push(notUnderstood(line, at + 1));
    at += below.length;
  }
  return { groups, problems: inFile(key, faults) };
}

/** One line, with its `\n`. */
export function formatSynonyms({ term, aliases }: Synonyms): string {
  const word = (text: string): string =>
    /^[\p{L}\p{N}](?:[\p{L}\p{N} .'/+_-]*[\p{L}\p{N}+])?$/u.test(text) ? text : quoted(text).replaceAll('<', '\\u003c');
  return `- ${word(term)}: ${aliases.map(word).join(', ')}\n`;
}

/** Front matter, comments and fenced code become empty lines, so that the others keep their numbers. */
function visibleLines(text: string): string[] {
  const { block, bodyStart } = findFrontMatter(text);
  const hidden = findRegions(text).filter(
    ({ kind, start }) => start >= bodyStart && (kind === 'comment' || kind === 'fence'),
  );
  const spans = block ? [{ start: 0, end: bodyStart }, ...hidden] : hidden;
  return replaceSpans(text, spans, ({ start, end }) => text.slice(start, end).replace(/[^\n]+/g, '')).split('\n');
}

/** Aliases may stand under their term, as a nested list. */
function indentedBelow(lines: readonly string[], at: number): string[] {
  const indent = (line = ''): number => line.search(/\S/);
  let end = at + 1;
  while (indent(lines[end]) > indent(lines[at])) end++;
  return lines.slice(at + 1, end).map((line) => line.trim());
}

/** The term, then its aliases. */
function wordsOf(line: string): string[] {
  if (line.startsWith('|')) return line.split('|').flatMap(listed);
  const unquotedFrom = line.lastIndexOf('"') + 1;
  const comment = line.slice(unquotedFrom).search(/\s#\s/);
  const typed = comment < 0 ? line : line.slice(0, unquotedFrom + comment);
  const text = typed.replace(BULLET, '').replace(/^\*\*([^*]+):\*\*/, '$1:');
  const from = findQuoteEnd(text) ?? 0;
  for (const separator of SEPARATORS) {
    const match = separator.exec(text.slice(from));
    if (!match) continue;
    const at = from + match.index;
    return [...listed(text.slice(0, at)), ...listed(text.slice(at + match[0].length))];
  }
  return isSentence(line) ? [] : listed(text);
}

function listed(text: string): string[] {
  return splitAtCommas(text.trim().replace(/^\[(.*)\]$/, '$1'), ',，、;|\t=').flatMap((piece) => {
    const { value } = findQuoteEnd(piece) === piece.length ? readInline(piece) : { value: undefined };
    return (typeof value === 'string' ? value : piece.replace(/^(\*\*|`)(.+)\1$/, '$2')).trim() || [];
  });
}

/** A remark about the list, as people put under its heading. */
function isSentence(line: string): boolean {
  return !BULLET.test(line) && /[.!?。]$/.test(line);
}

function notUnderstood(line: string, number: number): LineProblem {
  return warning(number, 'bad-synonyms', `${shown(line)} names no synonyms. Write it as "- term: alias, alias".`);
}
