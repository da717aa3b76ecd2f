import { z } from 'zod';
import { DECISION_STATUSES } from '../../model/records.ts';
import { keyArguments } from '../key-arguments.ts';
import { flag, text } from '../schema.ts';

export const decisionInput = z.object({
  id: text('A decision to change'),
  title: text('The rule, in one line'),
  body: text('What to do, and why'),
  ...keyArguments('decision'),
  status: z.enum(DECISION_STATUSES).optional().describe('Its status; active by default'),
  global: flag('For every project'),
});

export type DecisionInput = z.output<typeof decisionInput>;
