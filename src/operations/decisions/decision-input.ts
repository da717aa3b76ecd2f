import { z } from 'zod';
import { DECISION_STATUSES, GUARDS } from '../../model/records.ts';
import { flag, names, phrases, text } from '../schema.ts';

export const decisionInput = z.object({
  id: text('A decision to change'),
  title: text('The rule, in one line'),
  body: text('What to do, and why'),
  when: phrases('Situations, in the words and every language a person would ask in'),
  keywords: names('Specific words that always bring it'),
  paths: names('File globs'),
  commands: phrases('Leading words; * matches anything'),
  hosts: names('Only for these machines'),
  enforce: z
    .enum([...GUARDS, 'off'])
    .optional()
    .describe('Make hooks refuse its paths and commands'),
  always: z
    .boolean()
    .optional()
    .meta({ description: 'In every briefing; rare', negation: 'Only where its triggers apply' }),
  topics: names('Its topics'),
  status: z.enum(DECISION_STATUSES).optional().describe('Its status; active by default'),
  supersedes: names('Decisions that it replaces'),
  refines: names('Decisions it is an exception to'),
  from: text('The task that made it; by default the current one'),
  examples: phrases('Requests that must bring it, checked by `ctxstore doctor`'),
  counterexamples: phrases('Requests that must not bring it'),
  global: flag('For every project'),
});

export type DecisionInput = z.output<typeof decisionInput>;
