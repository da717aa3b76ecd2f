import { z } from 'zod';
import { listed } from '../../answers/lines.ts';
import { isClosed } from '../../model/records.ts';
import { defineOperation } from '../../operations/operation.ts';
import { phrases, text } from '../../operations/schema.ts';
import { refuse } from '../checks.ts';
import { withTaskLog } from '../task-log.ts';
import { transition } from './steps.ts';

export const think = defineOperation({
  name: 'think',
  effect: 'write',
  input: z.object({
    state: text("What holds before; by default the last step's next_state"),
    input: z.string().describe('What was learnt or tried'),
    next_state: z.string().describe('What holds now'),
    invariants: phrases('All that must stay true; omit if unchanged'),
    drops: phrases('Earlier invariants given up'),
    evidence: text('What shows it'),
    effect: text('Any change made to the world'),
    revises: text('A step that was wrong'),
    branches_from: text('A step to go on from instead of the last'),
  }),
  tool: {
    toolset: 'thinking',
    description:
      'Record a step of reasoning on the current task, as a state transition. Steps never change. The latest is in the briefing.',
    describedArguments: ['state', 'input', 'invariants', 'drops', 'effect', 'revises', 'branches_from'],
  },
  commands: [],
  run: (input, session) =>
    withTaskLog(session, undefined, ({ task, log, host, writer }) => {
      if (isClosed(task.status)) {
        refuse(`The current task, ${task.id}, is ${task.status}.`, 'Activate the next one with update_task.');
      }
      const { entry, forgotten, undermined } = transition(log, host, input);
      writer.appendLog(task, entry);
      for (const invariant of forgotten) session.warn(`Still in force until named in drops: "${invariant}"`);
      if (undermined.length > 0) session.warn(`Reasoned from the revised step, so in doubt: ${listed(undermined)}.`);
      return { id: task.id, step: entry.fields.step };
    }),
  render: ({ id, step }) => `[${id}] step ${step}`,
});
