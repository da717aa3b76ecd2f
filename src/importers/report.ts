import { withoutComments } from '../markdown/sections.ts';
import { qualify, type Scope } from '../model/ids.ts';
import { estimateTokens } from '../model/tokens.ts';
import type { SourceContents } from './detect.ts';
import type { Skipped } from './draft.ts';
import { INSTRUCTIONS } from './formats/instructions.ts';
import { inOrder } from './listing.ts';
import type { ImportAction } from './plan/attachments.ts';
import type { ImportPlan, ImportStep } from './plan/plan.ts';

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
  readonly tokens?: { readonly before: number; readonly after: number };
}

export function reportOn(found: SourceContents, plan: ImportPlan, scope: Scope, isDryRun: boolean): ImportReport {
  const skipped = new Map([...found.skipped, ...plan.skipped].map((each) => [`${each.source}\0${each.reason}`, each]));
  const before = found.instructionTokens;
  return {
    records: plan.steps.flatMap((step) => entriesOf(step, scope)),
    skipped: inOrder([...skipped.values()], ({ source, reason }) => `${source} ${reason}`),
    gone: plan.gone.map(({ record }) => record.id),
    dry_run: isDryRun,
    ...(before > 0 ? { tokens: { before, after: alwaysOnTokens(plan.steps) } } : {}),
  };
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
  const former = draft.kind === 'task' && draft.wanted ? draft.item : draft.wanted;
  const notes = [
    action === 'created' && former !== undefined && former !== id ? `${former} in the source` : undefined,
    content.keys.status === 'proposed' && draft.keys.status !== 'proposed' ? 'needs approval' : undefined,
    draft.note,
  ].filter(Boolean);
  return notes.length > 0 ? { note: notes.join('; ') } : {};
}

function alwaysOnTokens(steps: readonly ImportStep[]): number {
  const always = steps.filter(({ provenance, content }) => provenance.format === INSTRUCTIONS && content.keys.always);
  return estimateTokens(
    always.map(({ id, content }) => `[${id}] ${content.title}\n${withoutComments(content.body)}`).join('\n'),
  );
}
