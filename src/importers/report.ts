import { type AlwaysOnSize, findAlwaysOnOverflow } from '../answers/always-on.ts';
import { neighboursOf, rivalsOf } from '../answers/conflicts.ts';
import { inIdOrder } from '../graph/graph.ts';
import { NO_HOSTS } from '../graph/standing.ts';
import { withoutComments } from '../markdown/sections.ts';
import { isTaskId, qualify, type Scope } from '../model/ids.ts';
import { estimateTokens } from '../model/tokens.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { forbiddenCommands } from '../triggers/derive/derive.ts';
import type { SourceContents } from './detect.ts';
import { plainText, type Skipped } from './draft.ts';
import { INSTRUCTIONS } from './formats/instructions.ts';
import { inOrder } from './listing.ts';
import type { ImportAction } from './plan/attachments.ts';
import type { ImportPlan, ImportStep } from './plan/plan.ts';

/** Comparing more would slow a large import down. They are compared by the next save or `tidy`. */
const MAX_COMPARED_DECISIONS = 500;

/** One source file's part in one record. A task has an entry for its line, each note and each attachment. */
export interface ImportedRecord {
  readonly id: string;
  readonly source: string;
  readonly action: ImportAction;
  readonly title: string;
  readonly status?: string;
  readonly note?: string;
}

/** What `--json` prints. */
export interface ImportReport {
  readonly records: readonly ImportedRecord[];
  readonly skipped: readonly Skipped[];
  /** The ids of records whose source is no longer there. They are kept. */
  readonly gone: readonly string[];
  readonly dry_run: boolean;
  /** What an instruction file costs each conversation, and what its always-on decisions cost in its place. */
  readonly tokens?: TokenChange;
  readonly todo?: ImportTodo;
  readonly move?: MoveReport;
  /** After `--undo`. A file that was edited since the move is not `exact`: the text was added at its end. */
  readonly restored?: readonly { readonly source: string; readonly exact: boolean }[];
}

interface TokenChange {
  readonly before: number;
  readonly after: number;
}

/** What is left for a person or an agent to do. */
export interface ImportTodo {
  /** Decisions that are not in force because the import was not sure of them, or because they need approval. */
  readonly proposed: readonly string[];
  /** Decisions with no `asks`. One that is always on, or not in force, needs none. */
  readonly without_asks: readonly string[];
  /** Decisions that forbid a command, and could be guards. */
  readonly guards: readonly { readonly id: string; readonly commands: readonly string[] }[];
  /** Pairs of decisions that may contradict each other, of which this import wrote one or both. */
  readonly conflicts: readonly (readonly string[])[];
  /** Whether `--move` has something to take out. */
  readonly movable: boolean;
  /** Present when the always-on decisions do not fit the briefing. */
  readonly always_on?: AlwaysOnSize | undefined;
}

export interface MoveReport {
  /** `shown` is a change that waits for `--yes`. */
  readonly state: 'done' | 'shown' | 'declined';
  readonly files: readonly {
    readonly source: string;
    readonly removed: string;
    readonly tokens: TokenChange;
    readonly ids: readonly string[];
  }[];
  readonly staying: readonly Skipped[];
}

export function reportOn(
  workgraph: Workgraph,
  found: SourceContents,
  plan: ImportPlan,
  scope: Scope,
  isDryRun: boolean,
): ImportReport {
  const skipped = new Map([...found.skipped, ...plan.skipped].map((each) => [`${each.source}\0${each.reason}`, each]));
  const before = found.instructionTokens;
  const own = plan.steps.flatMap((step) => entriesOf(step, scope));
  const copies = plan.copies.flatMap(({ draft, id }) => {
    const original = own.find((entry) => entry.id === qualify(id, scope));
    const title = workgraph.graph.find(qualify(id, scope))?.title ?? plainText(draft.title);
    return draft.sources.map(
      (source): ImportedRecord => ({ id: qualify(id, scope), action: 'unchanged', title, ...original, source }),
    );
  });
  const withDoubt = (entry: ImportedRecord): ImportedRecord => {
    const doubt = entry.action !== 'unchanged' && found.doubts.get(entry.source);
    return doubt ? { ...entry, note: [entry.note, doubt].filter(Boolean).join('; ') } : entry;
  };
  const instructions = plan.steps.filter(({ provenance }) => provenance.format === INSTRUCTIONS);
  return {
    records: [...own, ...copies].map(withDoubt),
    skipped: inOrder([...skipped.values()], ({ source, reason }) => `${source} ${reason}`),
    gone: plan.gone.map(({ record }) => record.id),
    dry_run: isDryRun,
    ...(before > 0 ? { tokens: { before, after: alwaysOnTokens(instructions) } } : {}),
    todo: todoAfter(workgraph, plan, scope, isDryRun),
  };
}

function todoAfter(workgraph: Workgraph, { steps, copies }: ImportPlan, scope: Scope, isDryRun: boolean): ImportTodo {
  const decisions = steps.flatMap(({ id, draft, content, action }) => {
    if (draft.kind !== 'decision') return [];
    const record = workgraph.graph.find(qualify(id, scope));
    const stored = record?.kind === 'decision' ? record : undefined;
    const { status = 'active', always } = stored && !(isDryRun && action === 'updated') ? stored : content.keys;
    // A record that its own source calls proposed is the team's to settle, not the import's.
    const isWaiting = status === 'proposed' && (draft.keys.status !== 'proposed' || draft.note !== undefined);
    const mayGuard = action !== 'unchanged' && status === 'active' && !stored?.enforce;
    const forbidden = mayGuard ? forbiddenCommands(`${content.title}\n\n${content.body}`) : [];
    const commands = [...new Set(forbidden.flatMap(({ line, isDestructive }) => (isDestructive ? line : [])))];
    const needsAsks = (isWaiting || (status === 'active' && !always)) && !stored?.asks.length;
    return { id: qualify(id, scope), isWaiting, needsAsks, commands, isWritten: !isDryRun && action !== 'unchanged' };
  });
  const unwritten = isDryRun ? steps.filter(({ action }) => action === 'created') : [];
  return {
    proposed: decisions.flatMap(({ id, isWaiting }) => (isWaiting ? id : [])),
    without_asks: decisions.flatMap(({ id, needsAsks }) => (needsAsks ? id : [])),
    guards: decisions.flatMap(({ id, commands }) => (commands.length > 0 ? { id, commands } : [])),
    conflicts: conflictsAmong(
      workgraph,
      decisions.flatMap(({ id, isWritten }) => (isWritten ? id : [])),
    ),
    movable: [...steps, ...copies].some(({ draft }) => draft.lines?.length),
    always_on: decisions.length > 0 ? findAlwaysOnOverflow(workgraph, alwaysOnTokens(unwritten)) : undefined,
  };
}

/** A warning in a note becomes a proposal, and may contradict an older note all the same. */
function conflictsAmong(workgraph: Workgraph, ids: readonly string[]): string[][] {
  if (ids.length > MAX_COMPARED_DECISIONS) return [];
  const pairs = ids.flatMap((id) => {
    const decision = workgraph.graph.find(id);
    if (decision?.kind !== 'decision') return [];
    const rivals =
      decision.status === 'proposed'
        ? neighboursOf(workgraph, decision).flatMap((each) =>
            each.reason && each.reason !== 'duplicate' ? each.decision : [],
          )
        : rivalsOf(workgraph, decision, NO_HOSTS);
    return rivals.map((rival) => inIdOrder([decision, rival]).map((each) => each.id));
  });
  return [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
}

function entriesOf(step: ImportStep, scope: Scope): ImportedRecord[] {
  const { draft, content, action, earlier } = step;
  const standing = action === 'created' || action === 'updated' ? undefined : earlier?.record;
  const status = standing && standing.kind !== 'topic' ? standing.status : content.keys.status;
  const entry = (source: string, done: ImportAction): ImportedRecord => ({
    id: qualify(step.id, scope),
    source,
    action: done,
    title: standing?.title ?? content.title,
    ...(draft.kind === 'topic' ? {} : { status: String(status ?? 'active') }),
    ...(standing ? {} : noteOn(step)),
  });
  return [
    ...(action === 'kept' ? [] : draft.sources.map((source) => entry(source, action))),
    ...step.attachments.map((each) => entry(each.file.path, each.action)),
  ];
}

function noteOn({ draft, id, action, content }: ImportStep): Pick<ImportedRecord, 'note'> {
  const former = draft.kind === 'task' && draft.preferredId ? [draft.item].find(isTaskId) : draft.preferredId;
  const notes = [
    action === 'created' && former !== undefined && former !== id ? `${former} in the source` : undefined,
    content.keys.status === 'proposed' && draft.keys.status !== 'proposed' ? 'needs approval' : undefined,
    draft.note,
  ].filter(Boolean);
  return notes.length > 0 ? { note: notes.join('; ') } : {};
}

function alwaysOnTokens(steps: readonly ImportStep[]): number {
  const always = steps.filter(({ content }) => content.keys.always);
  return estimateTokens(
    always.map(({ id, content }) => `[${id}] ${content.title}\n${withoutComments(content.body)}`).join('\n'),
  );
}
