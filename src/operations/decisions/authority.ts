import { listed, quote } from '../../answers/lines.ts';
import { hasTakenEffect, isInForce, standingOf } from '../../graph/standing.ts';
import { withoutTitle } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import { normaliseId, qualify, type Scope, topicName } from '../../model/ids.ts';
import type { Decision, WorkRecord } from '../../model/records.ts';
import { findUncovered } from '../../triggers/guard-trials.ts';
import { fromProjectRoot } from '../key-arguments.ts';
import type { Session } from '../session.ts';
import type { DecisionInput } from './decision-keys.ts';

const PROPOSE_INSTEAD =
  'Save a new decision that supersedes it. Where it needs approval, it stays a proposal until a person runs `ctxstore approve`.';

/** An agent can run commands too, so where approval is required only someone at a terminal counts as a person. */
export function needsApproval(session: Session): boolean {
  return session.workgraph.config.approval === 'required' && session.terminal === undefined;
}

/** Whoever makes a change, as far as it limits what they may do. */
interface Author {
  readonly isAgent: boolean;
  readonly needsApproval: boolean;
}

/** Why a change cannot be made as given. One to a decision in force is refused, and any other can wait as a proposal. */
type Objection = { readonly refusal: string } | { readonly proposalBecause: string };

/** The arguments as this caller may apply them: as given, or turned into a proposal. What can be neither is refused. */
export function authorised(session: Session, input: DecisionInput, scope: Scope, old?: Decision): DecisionInput {
  const author = { isAgent: session.caller === 'agent', needsApproval: needsApproval(session) };
  const objection = findObjection(session, author, input, scope, old);
  if (!objection) return input;
  if ('refusal' in objection)
    throw new StoreError('refused', `${objection.refusal} Nothing was written.`, PROPOSE_INSTEAD);
  session.warn(
    `Saved as a proposal, because ${objection.proposalBecause}. It binds once a person runs \`ctxstore approve\`.`,
  );
  return { ...input, status: 'proposed' };
}

/** Why an agent could not make this change, as a sentence. For edits whose author is not known. */
export function findObjectionToAgent(session: Session, input: DecisionInput, old: Decision): string | undefined {
  const author = { isAgent: true, needsApproval: session.workgraph.config.approval === 'required' };
  const objection = findObjection(session, author, input, old.scope, old);
  if (!objection) return undefined;
  return 'refusal' in objection
    ? objection.refusal
    : `This would put ${old.id} in force, which needs a person's approval.`;
}

function findObjection(
  session: Session,
  author: Author,
  input: DecisionInput,
  scope: Scope,
  old: Decision | undefined,
): Objection | undefined {
  const weakening = author.isAgent ? findWeakening(session, input, scope, old) : undefined;
  if (old && isInForce(standingOf(session.graph, old))) {
    const refusal = weakening
      ? `${old.id} is in force, so this ${weakening}.`
      : findRefusal(session, author, input, old);
    return refusal ? { refusal } : undefined;
  }
  const status = input.status ?? old?.status ?? 'active';
  const retires = (input.supersedes ?? old?.supersedes ?? []).length > 0;
  const isUnchanged = old?.status === status && !input.supersedes;
  const wouldBind = hasTakenEffect({ status }) && (status === 'active' || retires) && !isUnchanged;
  if (!wouldBind || (!weakening && !author.needsApproval)) return undefined;
  return { proposalBecause: weakening ? `it ${weakening}` : 'this store requires approval' };
}

export function refuseUnsignedRemoval(session: Session, record: WorkRecord): void {
  if (record.kind !== 'decision' || !isInForce(standingOf(session.graph, record))) return;
  if ((record.enforce && session.caller === 'agent') || needsApproval(session)) {
    const cause = record.enforce ? 'is a guard' : 'was approved';
    const next = `Ask the person to run \`ctxstore remove ${record.id}\` in a terminal.`;
    throw new StoreError('refused', `${record.id} ${cause}, so only a person can remove it.`, next);
  }
}

/** How the decision would weaken guards that it newly replaces or refines, as a clause. A wider guard weakens none. */
function findWeakening(
  session: Session,
  input: DecisionInput,
  scope: Scope,
  old: Decision | undefined,
): string | undefined {
  const { graph } = session;
  const held = old ? [...graph.targets(old, 'supersedes'), ...graph.targets(old, 'refines')] : [];
  const named = (ids: readonly string[] = []): WorkRecord[] =>
    ids.flatMap((id) => graph.withId(qualify(normaliseId(id), scope)));
  const refined = named(input.refines ?? old?.refines);
  const isApproved = (record: WorkRecord): boolean =>
    old?.status === 'active' && held.includes(record) && !(input.supersedes && !old.supersedes.includes(record.id));
  const guards = [...named(input.supersedes ?? old?.supersedes), ...refined].filter(
    (each): each is Decision =>
      each.kind === 'decision' && each.enforce !== undefined && isInForce(standingOf(graph, each)) && !isApproved(each),
  );
  const losses = guards.flatMap((guard) => {
    const loss = refined.includes(guard) ? 'it is an exception to it' : findLoss(session, guard, input, old);
    return loss ? `${guard.id} (${loss})` : [];
  });
  return losses.length > 0 ? `would weaken the guard ${listed(losses)}` : undefined;
}

/** What the guard refuses and its successor would not. `hosts` do not matter: a successor retires it only where it holds. */
function findLoss(
  session: Session,
  guard: Decision,
  input: DecisionInput,
  old: Decision | undefined,
): string | undefined {
  const enforce = input.enforce ?? old?.enforce;
  if ((input.status ?? old?.status ?? 'active') !== 'active') return 'it is not active itself';
  if (enforce !== 'deny' && enforce !== guard.enforce) return `it lacks enforce: ${guard.enforce}`;
  const paths = fromProjectRoot(session, input.paths, guard.scope) ?? old?.paths ?? [];
  const pattern = findUncovered(guard, { paths, commands: input.commands ?? old?.commands ?? [] });
  if (pattern === undefined) return undefined;
  return pattern.startsWith('!') ? `it adds the exclusion "${pattern}"` : `it does not cover "${pattern}"`;
}

/** For a change to a decision in force. */
function findRefusal(session: Session, author: Author, input: DecisionInput, old: Decision): string | undefined {
  const weakened = weakenedKeys(session, input, old);
  if (old.enforce && author.isAgent && weakened.length > 0)
    return `${old.id} is a guard, and changing its ${weakened.join(', ')} could weaken it.`;
  const changed = [...weakened, ...widenedKeys(input, old)];
  return author.needsApproval && changed.length > 0
    ? `${old.id} was approved, so its ${changed.join(', ')} cannot be changed.`
    : undefined;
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
