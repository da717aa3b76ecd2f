import { z } from 'zod';
import { TASK_STATUSES } from '../../model/records.ts';
import { keyArguments } from '../key-arguments.ts';
import { flag, names, text } from '../schema.ts';

const LOG_KINDS = ['note', 'stage', 'checkpoint'] as const;

export const taskInput = z.object({
  id: z.string().describe('The task'),
  activate: flag('Make it the current task'),
  status: z.enum(TASK_STATUSES).optional().describe('Its new status'),
  outcome: text('What really happened'),
  section: text('Goal, Expected, Plan (- [ ] items), Handoff or any other'),
  text: text('Appended to section'),
  replace: flag('Replace the section instead of appending'),
  check: z.array(z.number().int().min(1)).optional().describe('Plan items to tick, from 1'),
  carry: flag('Copy the unticked plan items into a new task'),
  attach: names('Files to copy in'),
  log: text('Log entry, only when asked'),
  log_kind: z.enum(LOG_KINDS).optional().describe('The kind of log entry; a note by default'),
  title: text('A new title'),
  ...keyArguments('task'),
});

export type TaskInput = z.output<typeof taskInput>;
