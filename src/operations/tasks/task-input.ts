import { z } from 'zod';
import { TASK_STATUSES } from '../../model/records.ts';
import { flag, names, phrases, text } from '../schema.ts';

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
  topics: names('Its topics'),
  depends_on: names('Tasks that must be done first'),
  supersedes: names('Tasks whose work it undid or redid'),
  hosts: names('The machines that it changes'),
  done_when: phrases('Commands that `ctxstore verify` runs'),
  sources: names("Files that it is about, from the project's root"),
});

export type TaskInput = z.output<typeof taskInput>;
