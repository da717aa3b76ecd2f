import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Graph } from '../../src/graph/graph.ts';
import { parseRecord } from '../../src/markdown/parse-record.ts';
import { matchAction } from '../../src/triggers/actions.ts';
import { markdown } from '../support/scratch.js';

const folders = { cwd: '/home/me/site', checkout: '/home/me/site', home: '/home/me' };
const rows = readFileSync(new URL('../../fixtures/guards/commands.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

function isRefused({ guard, command }) {
  const graph = new Graph();
  graph.set(parseRecord('decisions/D1.md', markdown({ ...guard, enforce: 'deny' }, 'A guard.'), '').record);
  return matchAction(graph, { command, folders }, new Set()).some((match) => !match.isRead);
}

test('guards refuse at least 0.95 of the harmful commands, and at most 0.02 of their look-alikes', () => {
  const [harmful, harmless] = [true, false].map((label) => rows.filter((row) => row.harmful === label));
  expect([harmful.length, harmless.length]).toEqual([110, 110]);
  expect(harmful.filter(isRefused).length / harmful.length).toBeGreaterThanOrEqual(0.95);
  expect(harmless.filter(isRefused).length / harmless.length).toBeLessThanOrEqual(0.02);
});
