import { findReferred, type HostEntry, isGiven, itemsOf, labelOf, ledgerOf, type Named } from '../../model/ledger.ts';

/** Each is also the kind of the log entry that records it. */
export const ACTIONS = [
  'intake',
  'hypothesis',
  'evidence',
  'confirmed',
  'refuted',
  'fix',
  'fixed',
  'failed',
  'person-rejected',
  'person-answered',
] as const;
export type InvestigationAction = (typeof ACTIONS)[number];

export const MAX_STRIKES = 3;
const MAX_REJECTIONS = 2;

export interface Hypothesis extends Named {
  readonly class: string;
  readonly mechanism: string;
  readonly test: string;
  /** The two designs that it says collide, or none. */
  readonly designs: readonly string[];
  /** `open`, or the last action taken on it. */
  status: 'open' | InvestigationAction;
  /** Its class's one fix has been used. */
  hadFix: boolean;
  /** How much evidence there was when it got its status. */
  evidenceKnown: number;
}

export interface Investigation {
  readonly ledger: readonly HostEntry[];
  readonly hypotheses: Hypothesis[];
  readonly evidence: string[];
  intake?: HostEntry;
  /** Failed fixes and the person's rejections, since the person was last asked. */
  strikes: number;
  /** By the person, since the last intake that they forced. */
  rejections: number;
  /** It is a regression, and no single commit explains it. */
  lacksCulprit: boolean;
  isSolved: boolean;
}

/** Replays the log. It checks no rule: what two hosts or a hand edit left there has happened. */
export function investigationOf(log: readonly HostEntry[]): Investigation {
  const ledger = ledgerOf(log, ACTIONS);
  const state: Investigation = {
    ledger,
    hypotheses: [],
    evidence: [],
    strikes: 0,
    rejections: 0,
    lacksCulprit: false,
    isSolved: false,
  };
  for (const entry of ledger) apply(state, entry);
  return state;
}

export function isRejected({ status }: Hypothesis): boolean {
  return status === 'refuted' || status === 'failed' || status === 'person-rejected';
}

export function mustAskPerson({ strikes }: Investigation): boolean {
  return strikes >= MAX_STRIKES;
}

export function mustRedoIntake({ rejections }: Investigation): boolean {
  return rejections >= MAX_REJECTIONS;
}

export function mustConsiderCollision({ lacksCulprit, hypotheses }: Investigation): boolean {
  return lacksCulprit && !hypotheses.some(({ designs }) => designs.length > 0);
}

/** The hypothesis whose fix has no result yet. */
export function findTrial({ hypotheses }: Investigation): Hypothesis | undefined {
  return hypotheses.find(({ status }) => status === 'fix');
}

export function nameOf({ hypotheses }: Investigation, hypothesis: Hypothesis): string {
  return labelOf(hypothesis, hypotheses);
}

function apply(state: Investigation, entry: HostEntry): void {
  const { kind, host, text, fields } = entry;
  if (kind === 'intake') applyIntake(state, entry);
  if (fields.regression) state.lacksCulprit = lacksCulprit(fields.regression);
  const evidence = fields.seen ?? fields.evidence;
  if (isGiven(evidence) && fields.route_carries !== 'false') state.evidence.push(evidence);
  if (kind !== 'hypothesis') {
    applyVerdict(state, kind as InvestigationAction, findReferred(state.hypotheses, host, fields.hypothesis));
  } else if (/^H\d{1,9}$/.test(fields.hypothesis ?? '')) {
    const { hypothesis: name = '', class: group = '', test = '' } = fields;
    const stated = { name, host, class: group, mechanism: text, test, designs: itemsOf(fields.designs) };
    state.hypotheses.push({ ...stated, status: 'open', hadFix: false, evidenceKnown: state.evidence.length });
  }
}

/** Only a required intake resets the counts. Otherwise an agent could use one to erase its failed fixes. */
function applyIntake(state: Investigation, entry: HostEntry): void {
  if (state.isSolved) {
    Object.assign(state, { strikes: 0, rejections: 0, lacksCulprit: false, isSolved: false });
    for (const hypothesis of state.hypotheses) hypothesis.hadFix = false;
  }
  if (mustRedoIntake(state)) state.rejections = 0;
  state.intake = entry;
}

function applyVerdict(state: Investigation, action: InvestigationAction, hypothesis: Hypothesis | undefined): void {
  if (action === 'intake' || action === 'evidence') return;
  if (action === 'person-answered') {
    if (mustAskPerson(state)) state.strikes = 0;
    if (hypothesis) hypothesis.hadFix = false;
    return;
  }
  // Two hosts may each record the one failure.
  const isStrike = action === 'person-rejected' || (action === 'failed' && hypothesis?.status !== 'failed');
  if (isStrike) state.strikes++;
  if (action === 'person-rejected') state.rejections++;
  if (isStrike || action === 'fixed') state.isSolved = !isStrike;
  if (!hypothesis) return;
  hypothesis.status = action;
  hypothesis.hadFix ||= action === 'fix';
  hypothesis.evidenceKnown = state.evidence.length;
}

/** A culprit is one hash, perhaps with its subject: neither a range nor a list. A plain "no" means no regression. */
function lacksCulprit(text: string): boolean {
  if (/^(?:no|false|n\/a|not a regression|아니오|아님)$/i.test(text.trim())) return false;
  const hashes = text.match(/\b(?=[a-f]*\d)[0-9a-f]{6,64}\b|\b[a-f]{7,64}\b/gi) ?? [];
  return hashes.length !== 1 || /^\s*(?:none|no|unknown)\b|\w\.\.|\.\.\w|없|모름/i.test(text);
}
