import { z } from 'zod';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import { runbookOf, runbookText } from './runbook-view.ts';

export const runbook = defineOperation({
  name: 'runbook',
  effect: 'read',
  input: z.object({
    topic: text('A topic, a task, or words to look for; by default everything'),
    host: text('Only the work that changed this machine'),
  }),
  commands: [
    {
      name: 'runbook',
      summary: 'Show what was done, in order, for recovery after an outage',
      positional: ['topic...?'],
      examples: ['runbook nginx', 'runbook --host vps'],
    },
  ],
  run: ({ topic, host }, session) => runbookOf(session, topic, host),
  render: runbookText,
});
