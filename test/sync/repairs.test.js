import { expect, test } from 'vitest';
import { planRepairs } from '../../src/store/sync/repairs.ts';
import { markdown } from '../support/scratch.js';
import { scratchHost } from '../writing/host.js';
import { titlesById } from './two-hosts.js';

/** Applies every repair twice, since a plan may be stale by the time that it is applied. */
async function repair(host) {
  await host.workgraph.refresh();
  const before = host.files();
  const repairs = planRepairs(host.workgraph);
  expect(host.files()).toEqual(before);
  for (const { apply } of [...repairs, ...repairs]) await apply();
  expect(planRepairs(host.workgraph)).toEqual([]);
  return repairs.map(({ description }) => description);
}

const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}=======\n${theirs}>>>>>>> other\n`;

test('of two files with one id, the one that pins can follow moves', async () => {
  const mac = scratchHost();
  await mac.decision('Made here');
  await mac.decision('Detail', { refines: ['D1'] });
  mac.put({ 'decisions/D1-typed.md': '# Typed\n' });
  await repair(mac);
  expect(titlesById(mac)).toEqual({ D1: 'Typed', D2: 'Detail', D3: 'Made here' });
  expect(mac.find('D2').refines).toEqual(['D3']);
});

test('two files made by hand with one id are parted, and references to it are named, not guessed', async () => {
  const mac = scratchHost('mac', {
    'decisions/D1-a.md': '# A\n',
    'decisions/D1-b.md': '# B\n',
    'decisions/D2.md': '# C\n[[D1]]\n',
  });
  expect(await repair(mac)).toEqual([expect.stringMatching(/^Move D1 "B".*unpinned references to D1 in D2/)]);
  expect(mac.find('D3')).toMatchObject({ key: 'decisions/D3-b.md', formerly: ['D1'] });
  expect(mac.read('decisions/D2.md')).toBe('# C\n[[D1]]\n');
});

test('a copy made in the Finder moves, and its original keeps the id', async () => {
  const mac = scratchHost('mac', { 'decisions/D1.md': '# Original\n', 'decisions/D1 copy.md': '# Another\n' });
  await repair(mac);
  expect(titlesById(mac)).toEqual({ D1: 'Original', D2: 'Another' });
});

test('a conflict in CRLF between two tasks is split without any list of claims', async () => {
  const text = `---\n${conflict('title: A\nuid: a1\n', 'title: B\nuid: b1\n')}---\nShared\n=======\n`;
  const mac = scratchHost('mac', { 'tasks/T8/task.md': text.replaceAll('\n', '\r\n') });
  await repair(mac);
  expect(mac.read('tasks/T8/task.md')).toBe('---\r\ntitle: A\r\nuid: a1\r\n---\r\nShared\r\n=======\r\n');
  expect(mac.find('T9')).toMatchObject({ title: 'B', uid: 'b1' });
});

test('copies that hold nothing of their own are removed', async () => {
  const copies = { 'decisions/D1-renamed.md': '# A\n', 'decisions/D1-a.sync-conflict-20260101-000000-X.md': '# A\n' };
  const mac = scratchHost('mac', { 'decisions/D1-a.md': '# A\n', ...copies });
  await repair(mac);
  expect(Object.keys(mac.files())).toEqual(['decisions/D1-a.md']);
});

test('a uid that a rewrite dropped is put back', async () => {
  const mac = scratchHost();
  const { uid } = await mac.task('One');
  mac.put({ 'tasks/T1/task.md': markdown({ title: 'One' }, 'Rewritten.') });
  await repair(mac);
  expect(mac.find('T1').uid).toBe(uid);
});

test.each([
  ['one record edited twice', { 'tasks/T1/task.md': `---\nuid: a1\n---\n# A\n${conflict('x\n', 'y\n')}` }],
  ['a conflict with no uids', { 'tasks/T1/task.md': conflict('# A\n', '# B\n') }],
  ['markers out of order', { 'tasks/T1/task.md': '---\n<<<<<<< a\nuid: a\n>>>>>>> b\nuid: b\n=======\n---\n' }],
  ['a conflict copy with text of its own', { 'topics/a.md': '# A\n', 'topics/a (conflicted copy).md': '# A\nMore\n' }],
  [
    'a rename against an edit',
    { 'decisions/D1-a.md': markdown({ uid: 'a1' }, '# A'), 'decisions/D1-b.md': markdown({ uid: 'a1' }, '# B') },
  ],
])('%s is left alone', async (_, files) => {
  expect(await repair(scratchHost('mac', files))).toEqual([]);
});
