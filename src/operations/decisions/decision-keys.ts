import { z } from 'zod';
import { oneLine } from '../../answers/lines.ts';
import { directPredecessors } from '../../graph/standing.ts';
import { dayOf } from '../../model/dates.ts';
import { StoreError } from '../../model/errors.ts';
import type { Scope } from '../../model/ids.ts';
import { DECISION_STATUSES, type Decision, isClosed, type Keys, type Task } from '../../model/records.ts';
import { findGlobFault } from '../../triggers/globs.ts';
import { fromProjectRoot, keyArguments, keysFromArguments } from '../key-arguments.ts';
import { getReferent, referenceTo } from '../lookup.ts';
import { getReferents, getSuperseded, givenKeys, readTopics, refuseCycle } from '../references.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';

export const decisionInput = z.object({
  id: text('A decision to change'),
  title: text('The rule, in one line'),
  body: text('What to do, and why'),
  ...keyArguments('decision'),
  status: z.enum(DECISION_STATUSES).optional().describe('Its status; active by default'),
  global: flag('For every project'),
});

export type DecisionInput = z.output<typeof decisionInput>;

const MAX_SHOWN_GLOB_CHARACTERS = 60;

/** The front matter that the arguments ask for, checked against the store. `old` is the decision being changed. */
export function decisionKeys(session: Session, input: DecisionInput, scope: Scope, old: Decision | undefined): Keys {
  const superseded = getSuperseded(session, input.supersedes, scope, 'decision');
  const refined = getReferents(session, input.refines, scope, 'decision');
  if (old) refuseCycle(old, 'supersedes', superseded ?? [], (each) => directPredecessors(session.graph, each));
  for (const pattern of input.paths ?? []) refuseFaultyGlob(pattern);
  const from = input.from
    ? getReferent(session, input.from, scope, 'task')
    : old
      ? undefined
      : defaultOrigin(session, scope);
  return {
    ...givenKeys({
      title: input.title && oneLine(input.title),
      status: input.status,
      ...keysFromArguments('decision', input),
      when: input.when?.map((phrase) => oneLine(phrase)),
      paths: fromProjectRoot(session, input.paths, scope),
      topics: readTopics(session, input.topics),
      supersedes: superseded?.map((each) => referenceTo(each, scope)),
      refines: refined?.map((each) => referenceTo(each, scope)),
      compatible: getReferents(session, input.compatible, scope, 'decision')?.map((each) => referenceTo(each, scope)),
      from: from && referenceTo(from, scope),
    }),
    ...clearedKeys(input),
  };
}

/** Keys that the arguments take out of the file. */
function clearedKeys({ enforce, always, status }: DecisionInput): Keys {
  return {
    ...(enforce === 'off' && { enforce: undefined }),
    ...(always === false && { always: undefined }),
    ...(status === 'active' && { superseded_by: undefined }),
  };
}

/** A decision is often saved just after its task was closed, so a task closed today still counts. */
function defaultOrigin(session: Session, scope: Scope): Task | undefined {
  const task = session.activatedTask();
  return task?.scope === scope && (!isClosed(task.status) || task.updated === dayOf()) ? task : undefined;
}

function refuseFaultyGlob(pattern: string): void {
  const fault = findGlobFault(pattern);
  if (fault)
    throw new StoreError(
      'limit',
      `paths cannot take ${oneLine(pattern, MAX_SHOWN_GLOB_CHARACTERS)}: ${fault}.`,
      'Use several simpler patterns.',
    );
}
