// Checks on the arguments of a toolset's tools.
import { StoreError } from '../model/errors.ts';
import { fold } from '../model/ids.ts';
import { isGiven } from '../model/ledger.ts';

export function refuse(message: string, next: string): never {
  throw new StoreError('refused', message, next);
}

/** Refuses unless every wanted argument is given, saying what each missing one is for. */
export function refuseIfMissing<Name extends string>(
  subject: string,
  given: { readonly [Key in NoInfer<Name>]?: string | undefined },
  wanted: Readonly<Record<Name, string>>,
): void {
  const missing = (Object.keys(wanted) as Name[]).filter((name) => !isGiven(given[name]));
  if (missing.length === 0) return;
  const asked = missing.map((name) => `${name} (${wanted[name]})`);
  refuse(`${subject} is incomplete, so nothing was written.`, `Send it again with ${asked.join(', ')}.`);
}

export function saysNone(text: string): boolean {
  return /^(?:none|nothing|no|n a|없음|없다|없습니다|해당 없음|なし|)$/.test(comparable(text));
}

/** For comparing: no case, spacing or sentence marks. Operators stay, as `a < b` is not `a > b`. */
export function comparable(text: string): string {
  return fold(text)
    .replace(/[\s.,;:"'`*_/()。、-]+/g, ' ')
    .trim();
}
