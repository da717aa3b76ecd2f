// Signs that a file does not say what its author thinks it says.
import { error, type LineProblem, lineAt, shown, warning } from './lines.ts';
import { proseOf } from './prose.ts';

const CONFLICT_MARKER = /(?<![^\n])(?:<{7}(?![^ \r\n])|>{7} \S)/;
const LOOSE_KEY =
  /^[ \t]*(?:status|lifecycle|enforce|supersedes|superseded_by|paths|commands|keywords|title)[ \t]*:.*/im;
const DELIMITER = /^[ \t]*[-–—]{2,}[ \t]*$|^[–—]$/m;
const SECOND_BLOCK = /^\n*(?:---\n)?(?:(?:[\w-]+:|[ \t]|- ).*\n)+---(?:\n|$)/;
const HEAD_CHARACTERS = 1000;

export function findConflictMarker(text: string): LineProblem | undefined {
  if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return undefined;
  const at = proseOf(text, ['fence']).search(CONFLICT_MARKER);
  if (at < 0) return undefined;
  // The sides may be two records that got one id, and then keeping one of them loses the other.
  const message =
    'It holds git conflict markers. Try `ctxstore doctor --fix`, which keeps both sides. If they remain, merge the sides by hand.';
  return error(lineAt(text, at), 'conflict-markers', message);
}

/** A second block of keys right under the front matter, as pasting a whole record into a new one leaves. */
export function findSecondFrontMatter(text: string, bodyStart: number): LineProblem | undefined {
  const [block = ''] = SECOND_BLOCK.exec(text.slice(bodyStart, bodyStart + HEAD_CHARACTERS)) ?? [];
  const match = LOOSE_KEY.exec(block);
  if (!match) return undefined;
  const message = `${shown(match[0])} is below the front matter, so it is not read. Move the keys up into it.`;
  return warning(lineAt(text, bodyStart + match.index), 'loose-key', message);
}

/** For a file without front matter, in which a `status: rejected` that is read as prose leaves a decision in force. */
export function findLostKeys(text: string): LineProblem | undefined {
  if (text.trim() === '') return warning(1, 'empty-file', 'The file is empty. Write it, or remove it.');
  // A whole file in a fence is how a chat hands one over.
  const isFenced = /^`{3,}\w*\n---\n/.test(text);
  const head = (isFenced ? text : proseOf(text)).slice(0, HEAD_CHARACTERS);
  const match = LOOSE_KEY.exec(head);
  if (!match) return undefined;
  const typed = text.slice(match.index, match.index + match[0].length);
  const message = `${shown(typed)} is outside the front matter. Put the keys at the top, between two lines of "---".`;
  return (DELIMITER.test(head) ? error : warning)(lineAt(text, match.index), 'loose-key', message);
}
