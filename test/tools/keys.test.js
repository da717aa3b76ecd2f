import { expect, test } from 'vitest';
import { factsOf } from '../../src/exporters/contents.ts';
import { open } from '../support/drive.js';
import { scratchProject } from '../support/scratch.js';

test('asks is saved, read back and exported, but never served', async () => {
  const project = scratchProject({});
  const { call, session } = open(project);
  const asks = ['site is down, again', '설정 바꿨는데 #2 안 떠'];
  await call('save_decision', { title: 'Test first', body: 'Run nginx -t.', keywords: ['nginx'], asks });
  const decision = session.graph.find('D1');
  expect(decision.asks).toEqual(asks);
  expect(factsOf(decision)).toContainEqual(['asks', asks]);
  for (const answer of [await call('get_context', { query: 'nginx' }), await call('read_records', { ids: 'D1' })]) {
    expect(answer.ids).toEqual(['D1']);
    expect(answer.text).not.toContain('site is down');
  }
  const changed = await call('save_decision', { id: 'D1', asks: 'one, with a comma' });
  expect(changed.text).toContain('asks lost "site is down, again"');
  expect(session.graph.find('D1').asks).toEqual(['one, with a comma']);
});
