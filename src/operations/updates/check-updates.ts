import { z } from 'zod';
import { type Briefing, buildBriefing, problemTexts, renderBriefing } from '../../answers/briefing.ts';
import type { Budget } from '../../answers/budget.ts';
import { bodyText, type Served, servedText, withBody } from '../../answers/decisions.ts';
import { summaryLine } from '../../answers/lines.ts';
import { findAgentHookNote, findPersonHookNote } from '../../clients/hook-runs.ts';
import { findWorktreeEdits } from '../../store/sync/worktree.ts';
import { defineOperation } from '../operation.ts';
import { type ProjectStatuses, statusesText, statusOfAll } from '../projects/status.ts';
import { allProjects, flag } from '../schema.ts';
import type { Session } from '../session.ts';
import { type Change, describeChanges } from './changes.ts';

/** Past this many changed decisions it was an import or a first sync, and their bodies would be noise. */
const MAX_DECISIONS_WITH_BODIES = 5;

interface Updates {
  readonly changes: readonly Served[];
  readonly omitted: number;
  readonly files: readonly string[];
}

export const checkUpdates = defineOperation({
  name: 'check_workgraph_updates',
  effect: 'read',
  store: 'optional-with-all',
  input: z.object({ full: flag('The briefing again'), all: allProjects }),
  tool: {
    toolset: 'core',
    description:
      'Call first for the briefing: current task, open tasks, decisions. Later calls give what others changed.',
    describedArguments: ['full'],
  },
  commands: [
    {
      name: 'status',
      summary: 'Show the briefing: where the work stands',
      flags: ['all'],
      examples: ['status', 'status --all'],
    },
  ],
  run({ full, all }, session): Briefing | Updates | Promise<ProjectStatuses> {
    if (all) return statusOfAll(session);
    const { workgraph, unseen } = session;
    if (!full && unseen.follows(workgraph)) return updatesOf(session);
    unseen.follow(workgraph);
    session.markProblemsTold();
    const { place, caller, clientName, startedAt } = session;
    const hooks = caller === 'agent' ? findAgentHookNote(place, clientName, startedAt) : findPersonHookNote(place);
    return buildBriefing(workgraph, { currentTask: session.currentTask(), hooks });
  },
  render: (result: Briefing | Updates | ProjectStatuses) => {
    if ('projects' in result) return statusesText(result);
    return 'changes' in result ? renderUpdates(result) : renderBriefing(result);
  },
});

function updatesOf(session: Session): Updates {
  for (const text of problemTexts(findWorktreeEdits(session.place))) session.warn(text);
  const { records, files } = describeChanges(session, session.unseen.take());
  const budget = session.budget(session.workgraph.config.budgets.briefing).part(0.95);
  const named = budget.takeEach(records, (each) => summaryLine(marked(each)));
  const withBodies = records.filter((each) => each.kind === 'decision').length <= MAX_DECISIONS_WITH_BODIES;
  const changes = named.map((each) =>
    withBodies ? withNewText(session, each, budget) : { ...marked(each), body: '' },
  );
  return { changes, omitted: records.length - named.length, files };
}

function marked({ change, notes = [], ...summary }: Change): Omit<Change, 'change'> {
  return { ...summary, notes: [...notes, change] };
}

/** A rule that binds the agent now is worth its tokens; for anything else the line is enough. */
function withNewText(session: Session, change: Change, budget: Budget): Served {
  const record = change.kind === 'decision' && change.status === 'active' ? session.graph.find(change.id) : undefined;
  return withBody(marked(change), record ? bodyText(session.workgraph, record) : '', budget, 0.5);
}

function renderUpdates({ changes, omitted, files }: Updates): string {
  if (changes.length + omitted + files.length === 0) return 'Nothing changed.';
  return [
    'Changed by others:',
    ...changes.map(servedText),
    ...(omitted > 0 ? [`${omitted} more records: call with full, or list them with search_workgraph.`] : []),
    ...(files.length > 0 ? [`Edited: ${files.join(', ')}.`] : []),
  ].join('\n');
}
