import { scriptOf, withoutLongVowel } from './chunks.ts';
import { isKoreanStopWord, isNounEnding, looksForeign, nounOf, verbStemOf } from './korean.ts';
import type { Dictionary } from './phrases.ts';

/** A piece of an unspaced run. */
export interface RunPiece {
  readonly text: string;
  /** It is in the dictionary as it stands, so it has no ending. */
  readonly isKnown: boolean;
  /** False where it may be only a part of another word, as 포트 is of 포트폴리오. */
  readonly isWhole: boolean;
  /** What was written after a known word, if that is only an ending. */
  readonly ending?: string;
}

/** From this length on, a known word inside a run is hardly there by chance. Chinese never marks where words end. */
const SURE_LENGTH = { hangul: 3, katakana: 5, han: 1, alphabet: 1 };

/** Cuts a run at the words that the dictionary knows: 방화벽설정을바꿔줘 gives 방화벽, 설정 and 바꿔줘. */
export function segmentsOf(text: string, dictionary: Dictionary): RunPiece[] {
  const script = scriptOf(text);
  const pieces = cut(text, dictionary);
  const isKorean = script === 'hangul';
  const isLoose = (at: number, side: Side): boolean => {
    const piece = pieces[at];
    return piece !== undefined && !piece.isKnown && script !== 'han' && !(isKorean && isGrammar(piece.text, side));
  };
  const segments: RunPiece[] = pieces.flatMap((piece, at) => {
    if (!piece.isKnown) {
      const rest = isKorean && at > 0 ? withoutLeadingEnding(piece.text) : piece.text;
      return rest ? { text: rest, isKnown: false, isWhole: true } : [];
    }
    const loose = [isLoose(at - 1, 'before') && pieces[at - 1], isLoose(at + 1, 'after') && pieces[at + 1]].filter(
      (each) => !!each,
    );
    const isSure = piece.text.length >= SURE_LENGTH[script] && loose.every((each) => nounOf(each.text).length > 1);
    const next = pieces[at + 1];
    const ending = next && !next.isKnown && isNounEnding(next.text) ? next.text : undefined;
    return { text: piece.text, isKnown: true, isWhole: loose.length === 0 || isSure, ending };
  });
  // One stray syllable in front makes another word of it: 리포트 is no 포트.
  const isAnotherWord = pieces.length > 1 && isLoose(0, 'before') && pieces[0]?.text.length === 1;
  // So does an unknown piece of a loanword: 프로파일러 is no 파일.
  const isLoanword =
    isKorean &&
    pieces.length > 1 &&
    pieces.some(({ text }, at) => isLoose(at, at === 0 ? 'before' : 'after') && looksForeign(nounOf(text).slice(0, 2)));
  return isAnotherWord || isLoanword ? [{ text, isKnown: false, isWhole: true }] : segments;
}

type Side = 'before' | 'after';
type RawPiece = Pick<RunPiece, 'text' | 'isKnown'>;

function cut(run: string, dictionary: Dictionary): RawPiece[] {
  const pieces: RawPiece[] = [];
  let unknownFrom = 0;
  for (let at = 0; at < run.length; ) {
    const word = longestWord(run.slice(at), dictionary);
    at += word.length || 1;
    if (!word) continue;
    if (unknownFrom < at - word.length) pieces.push({ text: run.slice(unknownFrom, at - word.length), isKnown: false });
    pieces.push(...halvesOf(word, dictionary).map((text) => ({ text, isKnown: true })));
    unknownFrom = at;
  }
  if (unknownFrom < run.length) pieces.push({ text: run.slice(unknownFrom), isKnown: false });
  return pieces;
}

function longestWord(text: string, dictionary: Dictionary): string {
  let longest = '';
  for (let length = 2; length <= text.length; length++) {
    const start = withoutLongVowel(text.slice(0, length));
    if (!dictionary.hasPrefix(start)) break;
    if (dictionary.has(start)) longest = text.slice(0, length);
  }
  return longest;
}

/** A phrase typed without its space is read as if it had one. */
function halvesOf(word: string, dictionary: Dictionary): string[] {
  for (let length = 2; length <= word.length - 2; length++) {
    const halves = [word.slice(0, length), word.slice(length)];
    if (halves.every((half) => dictionary.has(withoutLongVowel(half)))) return halves;
  }
  return [word];
}

/** Endings, counters and verbs stand next to a noun without changing what it is. */
function isGrammar(text: string, side: Side): boolean {
  if (isNounEnding(text) || isKoreanStopWord(text) || (side === 'before' ? /[을를]$|^새$/ : /^[을를]/).test(text))
    return true;
  return (verbStemOf(text) ?? text).length < text.length && nounOf(text) === text;
}

function withoutLeadingEnding(text: string): string {
  return isNounEnding(text) ? '' : text.replace(/^(?:[을를은는]|에서|으로)/, '');
}
