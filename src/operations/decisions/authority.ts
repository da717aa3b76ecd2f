import { idsOf, listed, quote } from '../../answers/lines.ts';
import { hasTakenEffect, isInForce, standingOf } from '../../graph/standing.ts';
import { withoutTitle } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import { normaliseId, qualify, type Scope, topicName } from '../../model/ids.ts';
import type { Decision, WorkRecord } from '../../model/records.ts';
import type { Session } from '../session.ts';
import type { DecisionInput } from './decision-input.ts';

const PROPOSE_INSTEAD =
  'Save a new decision that supersedes it: that stays a proposal until a person runs `ctxstore approve`.';

/** An agent can run commands too, so where approval is required only someone at a terminal counts as a person. */
export function needsApproval(session: Session): boolean {
  return session.workgraph.config.approval === 'required' && session.terminal === undefined;
}

/** The arguments as this caller may apply them: as given, or turned into a proposal. What can be neither is refused. */
export function authorised(session: Session, input: DecisionInput, scope: Scope, old?: Decision): DecisionInput {
  const guards = session.caller === 'agent' ? guardsTouched(session, input, scope, old) : [];
  if (old && isInForce(standingOf(session.graph, old))) {
    refuseUnsignedChange(session, input, old, guards);
    return input;
  }
  const status = input.status ?? old?.status ?? 'active';
  const retires = (input.supersedes ?? old?.supersedes ?? []).length > 0;
  const isUnchanged = old?.status === status && !input.supersedes;
  const wouldBind = hasTakenEffect({ status }) && (status === 'active' || retires) && !isUnchanged;
  if (!wouldBind || (guards.length === 0 && !needsApproval(session))) return input;
  const reason =
    guards.length > 0 ? `it would weaken the guard ${listed(idsOf(guards))}` : 'this store requires approval';
  session.warn(`Saved as a proposal, because ${reason}. It binds once a person runs \`ctxstore approve\`.`);
  return { ...input, status: 'proposed' };
}

export function refuseUnsignedRemoval(session: Session, record: WorkRecord): void {
  if (record.kind !== 'decision' || !isInForce(standingOf(session.graph, record))) return;
  if ((record.enforce && session.caller === 'agent') || needsApproval(session)) {
    const cause = record.enforce ? 'is a guard' : 'was approved';
    const next = `Ask the person to run \`ctxstore remove ${record.id}\` in a terminal.`;
    throw new StoreError('refused', `${record.id} ${cause}, so only a person can remove it.`, next);
  }
}

/** The guards in force that the decision would newly replace, or make an exception to. */
function guardsTouched(session: Session, input: DecisionInput, scope: Scope, old: Decision | undefined): Decision[] {
  const { graph } = session;
  const held = old ? [...graph.targets(old, 'supersedes'), ...graph.targets(old, 'refines')] : [];
  const ids = [...(input.supersedes ?? old?.supersedes ?? []), ...(input.refines ?? old?.refines ?? [])];
  const named = ids.flatMap((id) => graph.withId(qualify(normaliseId(id), scope)));
  const isSigned = (record: WorkRecord): boolean =>
    old?.status === 'active' && held.includes(record) && !(input.supersedes && !old.supersedes.includes(record.id));
  return named.filter(
    (each): each is Decision =>
      each.kind === 'decision' && each.enforce !== undefined && isInForce(standingOf(graph, each)) && !isSigned(each),
  );
}

function refuseUnsignedChange(session: Session, input: DecisionInput, old: Decision, guards: Decision[]): void {
  const refuse = (message: string): never => {
    throw new StoreError('refused', `${message} Nothing was written.`, PROPOSE_INSTEAD);
  };
  if (guards.length > 0) refuse(`${old.id} is in force, so this would weaken the guard ${listed(idsOf(guards))}.`);
  const weakened = weakenedKeys(session, input, old);
  if (old.enforce && session.caller === 'agent' && weakened.length > 0) {
    refuse(`${old.id} is a guard, and changing its ${weakened.join(', ')} could weaken it.`);
  }
  const changed = [...weakened, ...widenedKeys(input, old)];
  if (needsApproval(session) && changed.length > 0)
    refuse(`${old.id} was approved, so its ${changed.join(', ')} cannot be changed.`);
}

/** Changes after which the decision could say something else, or bind less. */
function weakenedKeys(session: Session, input: DecisionInput, old: Decision): string[] {
  const drops = (given: readonly string[] | undefined, had: readonly string[]): boolean =>
    given !== undefined && had.some((each) => !given.includes(each));
  return namesOfTrue({
    title: input.title !== undefined && input.title !== old.title,
    body: input.body !== undefined && !isSameBody(session, input.body, old),
    status: input.status !== undefined && input.status !== 'active',
    enforce: old.enforce !== undefined && input.enforce !== undefined && ![old.enforce, 'deny'].includes(input.enforce),
    always: old.always && input.always === false,
    when: drops(input.when, old.when),
    keywords: drops(input.keywords, old.keywords),
    topics: drops(input.topics?.map(topicName), old.topics),
    paths:
      drops(input.paths, old.paths) ||
      adds(
        input.paths?.filter((each) => each.startsWith('!')),
        old.paths,
      ),
    commands: drops(input.commands, old.commands),
    hosts: Boolean(input.hosts?.length) && (old.hosts.length === 0 || drops(input.hosts, old.hosts)),
  });
}

/** Changes after which it binds more. Further words that find it are not among them. */
function widenedKeys(input: DecisionInput, old: Decision): string[] {
  return namesOfTrue({
    enforce: input.enforce !== undefined && input.enforce !== (old.enforce ?? 'off'),
    always: !old.always && input.always === true,
    hosts: adds(input.hosts, old.hosts) || (input.hosts?.length === 0 && old.hosts.length > 0),
    paths: old.enforce !== undefined && adds(input.paths, old.paths),
    commands: old.enforce !== undefined && adds(input.commands, old.commands),
    supersedes: adds(
      input.supersedes?.map((id) => qualify(normaliseId(id), old.scope)),
      old.supersedes,
    ),
    refines: adds(
      input.refines?.map((id) => qualify(normaliseId(id), old.scope)),
      old.refines,
    ),
  });
}

function isSameBody({ workgraph }: Session, body: string, old: Decision): boolean {
  return quote(body) === quote(withoutTitle(workgraph.body(old), old.title));
}

function adds(given: readonly string[] | undefined, had: readonly string[]): boolean {
  return given?.some((each) => !had.includes(each)) ?? false;
}

function namesOfTrue(tests: Record<string, boolean>): string[] {
  return Object.keys(tests).filter((name) => tests[name]);
}
