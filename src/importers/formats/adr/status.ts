import type { DecisionStatus } from '../../../model/records.ts';
import { findDecisionStatus } from '../../../model/statuses.ts';

export interface StatedStatus {
  readonly status: DecisionStatus;
  /** The source says more than the status does, so a reader has to see its words. */
  readonly saysMore: boolean;
  readonly isUnderstood: boolean;
}

/** How a record stands to the one that a sentence names. A `refined_by` is stored as the other's `refines`. */
export type Relation = 'supersedes' | 'superseded_by' | 'refines' | 'refined_by';

const PARTLY = /\b(?:part(?:ial)?ly|partial|in part|parts? of)\b|일부|부분|一部/i;
const REPLACED = /\b(?:super[sc]ee?ded|replaced)\b|대체(?:됨|되었)|置き換えられ/i;
const REPLACES = /\b(?:super[sc]ee?des|replaces)\b|대체(?:함|한다)|置き換える/i;
const AMENDED = /\b(?:amended|clarified|extended|refined) by\b/i;
const AMENDS = /\b(?:amends|clarifies|extends|refines)\b/i;
const MORE_SPELLINGS: readonly [RegExp, DecisionStatus][] = [
  [/^(?:implemented|agreed|done|final|current|amended|amends|super[sc]edes)\b/i, 'active'],
  [
    /^(?:incomplete|on hold|deferred|postponed|open|wip|tbd|(?:in|under) (?:progress|review|discussion))\b/i,
    'proposed',
  ],
  [/^(?:보류|保留)/, 'proposed'],
  [/^not (?:accepted|approved|adopted)\b/i, 'rejected'],
  [/^(?:abandoned|cancell?ed|reverted)\b/i, 'obsolete'],
];

/** A record with no status is in force. One whose status is not understood is only proposed. */
export function readStatus(text: string): StatedStatus {
  const lines = text.replace(/~~.*?~~/g, '').split('\n');
  const stated = lines.map((line) => line.replace(/^[^\p{L}]+|[*_`]/gu, '').trim()).filter(Boolean);
  const [first = ''] = stated;
  if (first === '') return { status: 'active', saysMore: false, isUnderstood: true };
  const isOneWord = stated.length === 1 && findDecisionStatus(first.replace(/\.$/, '')) !== undefined;
  // adr-tools adds its line below the old status, and people leave that one in place.
  const isReplaced = stated.some((line) => line.search(REPLACED) === 0 && !PARTLY.test(line));
  const status = isReplaced ? 'superseded' : findStatus(first);
  return { status: status ?? 'proposed', saysMore: !isOneWord, isUnderstood: status !== undefined };
}

function findStatus(line: string): DecisionStatus | undefined {
  if (REPLACED.test(line) && PARTLY.test(line)) return 'active';
  const status =
    findDecisionStatus(/^\p{L}+/u.exec(line)?.[0] ?? '') ?? MORE_SPELLINGS.find(([words]) => words.test(line))?.[1];
  return REPLACED.test(line) && (status === undefined || status === 'active') ? 'superseded' : status;
}

export function findRelation(sentence: string): Relation | undefined {
  const isPartly = PARTLY.test(sentence);
  if (REPLACED.test(sentence)) return isPartly ? 'refined_by' : 'superseded_by';
  if (REPLACES.test(sentence)) return isPartly ? 'refines' : 'supersedes';
  if (AMENDED.test(sentence)) return 'refined_by';
  return AMENDS.test(sentence) ? 'refines' : undefined;
}
