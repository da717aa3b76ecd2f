import { normaliseId } from '../../../model/ids.ts';

/** `T1`, `t01.b`, `T-1`, `T1-B` and `T1B`, but not the `.md` of `T1.md` or the `-nginx` of `T1-nginx`. */
const TYPED_ID =
  /^T-?(\d{1,9})((?:\.(?:\d{1,4}|(?!md\b)[A-Z]{1,2}\d{0,2})(?![A-Z\d]))+|(?:-?[A-Z]|-\d{1,2})(?=$|[\s:\])*]))?(?![\p{L}\p{N}])/iu;

/** The task id that a line of the list or a folder's name starts with, and what follows it. */
export function findLeadingId(text: string): { id: string; rest: string } | undefined {
  const [typed, number, turn = ''] = TYPED_ID.exec(text) ?? [];
  if (typed === undefined) return undefined;
  return { id: normaliseId(`T${number}${turn.replace(/^-|^(?=\w)/, '.')}`), rest: text.slice(typed.length) };
}
