import { test } from 'vitest';
import { runExample } from '../support/example.js';

test.each(['impact', 'runbook', 'tidy', 'verify', 'approve'])(
  'the worked example of %s runs as shown',
  async (heading) => {
    await runExample('docs/upkeep.md', heading);
  },
);
