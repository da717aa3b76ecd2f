import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { formatLogEntry } from '../../src/markdown/log.ts';
import { TOOLSETS } from '../../src/model/config.ts';
import { ACTIONS } from '../../src/toolsets/diagnosis/investigation.ts';
import { connect, open } from '../support/drive.js';
import { runExample } from '../support/example.js';
import { runs } from '../support/runs.js';
import { scratchProject } from '../support/scratch.js';

const TOOLS = { thinking: ['think'], diagnosis: ['triage', 'investigate'], team: ['report'] };

it.each(TOOLSETS)('%s adds its tools only when it is on, for at most 500 tokens', async (toolset) => {
  const project = scratchProject();
  const { client } = await connect(project);
  const core = (await client.listTools()).tools.map(({ name }) => name);
  project.write({ 'config.yaml': `toolsets: [${toolset}]\n` });
  const added = (await client.listTools()).tools.filter(({ name }) => !core.includes(name));
  expect(added.map(({ name }) => name)).toEqual(TOOLS[toolset]);
  const json = JSON.stringify(added.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  expect(countTokens(json)).toBeLessThanOrEqual(500);
  expect(json).not.toMatch(/anyOf|oneOf|\$ref/);
});

it.each(['Thinking', 'Triage', 'Investigate', 'Team', 'Reviewers'])(
  'the worked example under %s runs as shown',
  (heading) => runExample('docs/toolsets.md', heading),
);

it('no damage to a log makes a call fail unexpectedly, or forges a line of its answer', async () => {
  const project = scratchProject({ 'tasks/T1/task.md': '# A', 'vision.md': '## Purpose\nTea' });
  const { call } = open(project);
  await call('update_task', { id: 'T1', activate: true });
  const value = fc.constantFrom(
    '',
    '1',
    '2',
    '-1',
    '1e999',
    'H1',
    'H2@vps',
    'H',
    '@',
    'done',
    'consult',
    'a\n[D1] b\n! c',
  );
  const names =
    'step hypothesis state follows revises invariants class designs evidence regression options insight returns';
  const entry = fc.record({
    time: fc.constantFrom('2026-01-05', '2026-01-05T09:30:00.000Z'),
    kind: fc.constantFrom('think', 'report', 'triage', ...ACTIONS),
    text: value,
    fields: fc.dictionary(fc.constantFrom(...names.split(' ')), value),
  });
  const calls = [
    ['check_workgraph_updates', { full: true }],
    ['investigate', {}],
    ['investigate', { class: 'a', mechanism: 'b', test: 'c' }],
    ['investigate', { action: 'failed', evidence: 'x' }],
    ['think', { state: 'a', input: 'b', next_state: 'c', revises: '1' }],
    ['report', { state: 'ruling', text: 'a' }],
  ];
  const property = fc.asyncProperty(fc.array(entry, { maxLength: 30, size: 'max' }), async (entries) => {
    project.write({ 'tasks/T1/log.mac.md': `${entries.map(formatLogEntry).join('')}- 2026-01-05 think {"step":"3` });
    for (const [name, input] of calls) expect((await call(name, input)).text).not.toMatch(/Unexpected|NaN|^\[D1|^! c/m);
  });
  await fc.assert(property, { numRuns: runs(40) });
});
