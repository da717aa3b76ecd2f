import { type Conflict, findConflicts, neighboursOf } from '../../answers/conflicts.ts';
import { bodyText } from '../../answers/decisions.ts';
import { dayOfDecision } from '../../answers/doubts.ts';
import { counted, idsOf, listed, oneLine } from '../../answers/lines.ts';
import type { Graph } from '../../graph/graph.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { dayOf, daysBetween } from '../../model/dates.ts';
import type { Decision } from '../../model/records.ts';
import { readKeptPrompts, readServedCounts, unsavedCorrections, usageKey } from '../../store/usage.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { type Fix, PLACEHOLDER, type QueueItem } from './finding.ts';

const MAX_QUOTED_CHARACTERS = 200;
const MAX_RIVALS_A_PROPOSAL = 3;
const MAX_MISSES_A_DECISION = 3;
/** Below these counts, the result could be chance. */
const ALWAYS_SERVED = { requests: 30, share: 0.5 };
const NEVER_SERVED = { requests: 100, days: 30 };

export function decisionFindings(workgraph: Workgraph): QueueItem[] {
  const { graph } = workgraph;
  const inForce = graph.all('decision').filter((decision) => isInForce(standingOf(graph, decision)));
  const conflicts = findConflicts(workgraph);
  return [
    ...conflicts.map((conflict) => conflictItem(workgraph, conflict)),
    ...corrections(workgraph),
    ...proposals(workgraph),
    ...misses(workgraph, inForce),
    ...inForce.filter(lacksTrigger).map((each) => itemOf('no-trigger', each, '', [addTo(each, 'when', PLACEHOLDER)])),
    ...servedTooOftenOrNever(workgraph, inForce),
    ...overlaps(graph, inForce, conflicts),
  ];
}

function lacksTrigger({ always, when, asks, keywords, paths, commands }: Decision): boolean {
  return !always && [when, asks, keywords, paths, commands].every((triggers) => triggers.length === 0);
}

/** A project's file may name a host-wide decision, but not the other way round. */
export function declareCompatible(first: Decision, second: Decision): Fix {
  return second.scope === 'project' ? addTo(second, 'compatible', first.id) : addTo(first, 'compatible', second.id);
}

/** A list replaces the old one, so the command repeats what is there. */
function addTo(decision: Decision, key: 'when' | 'asks' | 'supersedes' | 'refines' | 'compatible', value: string): Fix {
  return { command: 'decision set', subject: decision.id, flags: { [key]: [...decision[key], value] } };
}

function setStatus({ id }: Decision, status: string): Fix {
  return { command: 'decision set', subject: id, flags: { status } };
}

function itemOf(kind: QueueItem['kind'], decision: Decision, note: string, fixes: Fix[]): QueueItem {
  return { kind, records: [decision], text: `${decision.id} "${decision.title}"${note}`, fixes };
}

function conflictItem(workgraph: Workgraph, { pair, reason }: Conflict): QueueItem {
  const dayIn = (decision: Decision): string => dayOfDecision(workgraph, decision);
  const [older, newer] = dayIn(pair[0]) <= dayIn(pair[1]) ? pair : [pair[1], pair[0]];
  const names = pair.map(({ id, title }) => `${id} "${title}"`).join(' and ');
  const replacements =
    older.scope === newer.scope
      ? [addTo(newer, 'supersedes', older.id), addTo(older, 'supersedes', newer.id)]
      : [older.scope === 'project' ? addTo(older, 'refines', newer.id) : addTo(newer, 'refines', older.id)];
  return {
    kind: reason === 'duplicate' ? 'duplicate' : 'conflict',
    records: pair,
    text: reason === 'duplicate' ? names : `${names}: ${reason}`,
    details: pair.map(
      (each) =>
        `${each.id}, ${dayIn(each)}: ${oneLine(bodyText(workgraph, each) || each.title, MAX_QUOTED_CHARACTERS)}`,
    ),
    fixes: [...replacements, declareCompatible(older, newer)],
  };
}

function corrections({ place, graph }: Workgraph): QueueItem[] {
  return unsavedCorrections(place, graph).map(
    (prompt): QueueItem => ({
      kind: 'correction',
      records: [],
      about: prompt.text,
      text: `"${prompt.text}", said on ${prompt.day}`,
      fixes: [
        { command: 'decision add', subject: prompt.text, flags: { when: [PLACEHOLDER] } },
        { command: 'decision add', subject: prompt.text, flags: { always: true } },
      ],
      prompt,
    }),
  );
}

/** A proposal that would contradict a decision in force is first made to replace that one. */
function proposals(workgraph: Workgraph): QueueItem[] {
  const proposed = workgraph.graph.all('decision').filter(({ status }) => status === 'proposed');
  return proposed.map((proposal) => {
    const rivals = neighboursOf(workgraph, proposal)
      .filter(({ reason, decision }) => reason && decision.scope === proposal.scope)
      .slice(0, MAX_RIVALS_A_PROPOSAL);
    const fixes: Fix[] = [
      ...rivals.map(({ decision }) => addTo(proposal, 'supersedes', decision.id)),
      { command: 'approve', subject: proposal.id },
      setStatus(proposal, 'rejected'),
    ];
    const details = rivals.map(
      ({ decision, reason }) => `May conflict with ${decision.id} "${decision.title}": ${reason}`,
    );
    return { ...itemOf('proposal', proposal, '', fixes), details };
  });
}

function misses({ place }: Workgraph, inForce: readonly Decision[]): QueueItem[] {
  const prompts = readKeptPrompts(place, 'miss');
  return inForce.flatMap((decision) =>
    prompts
      .filter(({ decision: key, text }) => key === usageKey(decision) && !decision.asks.includes(text))
      .slice(-MAX_MISSES_A_DECISION)
      .map((prompt) => ({
        ...itemOf('miss', decision, `, read after "${prompt.text}"`, [addTo(decision, 'asks', prompt.text)]),
        about: prompt.text,
        prompt,
      })),
  );
}

/** A guard that never fires has done no harm, and a decision with no trigger is reported as that. */
function servedTooOftenOrNever(workgraph: Workgraph, inForce: readonly Decision[]): QueueItem[] {
  const { requests, since, byDecision } = readServedCounts(workgraph.place);
  const isOld = (day: string): boolean => daysBetween(day, dayOf()) >= NEVER_SERVED.days;
  return inForce
    .filter(({ always, scope }) => !always && scope === 'project')
    .flatMap((decision) => {
      const count = byDecision.get(usageKey(decision));
      if (count && requests >= ALWAYS_SERVED.requests && count.requests > requests * ALWAYS_SERVED.share) {
        const always: Fix = { command: 'decision set', subject: decision.id, flags: { always: true } };
        const narrow: Fix = { ...always, flags: { keywords: [], when: [PLACEHOLDER] } };
        return itemOf('always-served', decision, `, by ${count.requests} of ${requests} requests`, [narrow, always]);
      }
      if (count || decision.enforce || lacksTrigger(decision) || requests < NEVER_SERVED.requests) return [];
      if (!isOld(since) || !isOld(decision.updated ?? dayOfDecision(workgraph, decision))) return [];
      const fixes = [addTo(decision, 'asks', PLACEHOLDER), setStatus(decision, 'obsolete')];
      return itemOf('never-served', decision, `, in ${counted(requests, 'request')} since ${since}`, fixes);
    });
}

/** Decisions that fire on the same pattern are always read together, so they must agree. */
function overlaps(graph: Graph, inForce: readonly Decision[], conflicts: readonly Conflict[]): QueueItem[] {
  const sharing = new Map<string, Decision[]>();
  for (const decision of inForce) {
    const keywords = decision.keywords.length > 0 ? [decision.keywords.toSorted().join(', ')] : [];
    for (const trigger of new Set([...decision.paths, ...decision.commands, ...keywords])) {
      sharing.set(trigger, [...(sharing.get(trigger) ?? []), decision]);
    }
  }
  const isKnownPair = (a: Decision, b: Decision): boolean =>
    conflicts.some(({ pair }) => pair.includes(a) && pair.includes(b)) ||
    (['refines', 'compatible'] as const).some(
      (kind) => graph.targets(a, kind).includes(b) || graph.targets(b, kind).includes(a),
    );
  return [...sharing].flatMap(([trigger, group]): QueueItem[] => {
    const [first, ...others] = group as [Decision, ...Decision[]];
    const open = others.filter((other) => other.scope === first.scope && !isKnownPair(first, other));
    const flags = { compatible: [...first.compatible, ...idsOf(open)] };
    const fixes: Fix[] = [{ command: 'decision set', subject: first.id, flags }];
    const text = `${listed(idsOf(group))} fire on \`${trigger}\``;
    return open.length > 0 ? [{ kind: 'overlap', records: group, about: trigger, text, fixes }] : [];
  });
}
