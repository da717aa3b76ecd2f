import { type HostEntry, isGiven, ledgerOf, listField, type NewEntry, nextEntry } from '../../model/ledger.ts';
import type { TaskStatus } from '../../model/records.ts';
import { comparable, refuse, saysNone } from '../checks.ts';
import { refuseWithoutIntake } from './intake.ts';
import { investigationOf } from './investigation.ts';

export const VERDICTS = ['pass', 'defer', 'reject'] as const;
export type TriageVerdict = (typeof VERDICTS)[number];

export const STATUS_AFTER: Record<TriageVerdict, TaskStatus> = { pass: 'todo', defer: 'postponed', reject: 'obsolete' };

export interface Vision {
  readonly purpose: string;
  /** At least one. */
  readonly criteria: readonly string[];
  readonly forbidden: readonly string[];
}

export interface Judgement {
  readonly verdict: TriageVerdict;
  readonly grounds?: readonly string[];
  readonly forbidden?: string;
}

/** The entry for a verdict. It quotes each criterion, because the vision will change. */
export function triageEntry(log: readonly HostEntry[], vision: Vision, judgement: Judgement): NewEntry {
  const { verdict, forbidden } = judgement;
  refuseWithoutIntake(investigationOf(log));
  const grounds = inCriteriaOrder(judgement.grounds ?? []);
  if (grounds.length !== vision.criteria.length || !grounds.every(isGiven)) {
    const counts = `${grounds.filter(isGiven).length} given, for ${vision.criteria.length}`;
    refuse(
      `Each criterion needs its grounds: ${counts}.`,
      `Give grounds, in this order: ${numbered(vision.criteria).join(' ')}`,
    );
  }
  if (new Set(grounds.map(comparable)).size < grounds.length || grounds.some(isBareVerdict)) {
    refuse(
      'Some grounds only repeat others, or are a bare yes or no.',
      'Say why the request meets or fails each criterion.',
    );
  }
  if (verdict === 'pass' && vision.forbidden.length > 0 && !isGiven(forbidden)) {
    refuse(
      'PASS needs forbidden.',
      `Give the area that it touches, or "none". They are: ${vision.forbidden.join('; ')}`,
    );
  }
  if (verdict === 'pass' && !saysNone(forbidden ?? '')) {
    refuse(
      `A request in a forbidden area cannot pass: ${forbidden}`,
      'Give DEFER or REJECT, or "none" if it touches none.',
    );
  }
  const text = listField(vision.criteria.map((criterion, at) => `${criterion} → ${grounds[at]}`));
  return nextEntry(ledgerOf(log, ['triage']), 'triage', text, { verdict: verdict.toUpperCase(), forbidden });
}

export function numbered(criteria: readonly string[]): string[] {
  return criteria.map((criterion, at) => `${at + 1}. ${criterion}`);
}

/** Grounds that all bear a criterion's number go to that criterion, whatever their order. */
function inCriteriaOrder(grounds: readonly string[]): readonly string[] {
  const marked = grounds.map((each) => /^\s*(\d+)[.):]\s+(.*)$/s.exec(each));
  if (!marked.every(Boolean)) return grounds;
  return grounds.map((_, at) => marked.find((match) => Number(match?.[1]) === at + 1)?.[2] ?? '');
}

function isBareVerdict(grounds: string): boolean {
  return (
    saysNone(grounds) || /^(?:yes|ok|okay|met|pass|fail|true|false|예|네|아니오|통과|충족)$/.test(comparable(grounds))
  );
}
