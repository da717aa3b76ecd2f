import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { systemCode } from '../../src/model/errors.ts';
import { pathOf } from '../../src/store/place.ts';
import { runs } from '../support/runs.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { answersOf, cacheFolder, openWorkgraph, placeOf, settle } from './support.js';

const WORDS = ['nginx', 'reload', 'certificate', '인증서', '방화벽을', 'backup', 'proxy_pass', 'zeppelin'];
const QUERIES = [...WORDS, 'reload nginx after the backup', 'tls', 'zepelin', 'D1'];
const FOLDERS = [
  'tasks',
  'tasks/T1',
  'tasks/T2',
  'tasks/T1/1',
  'tasks/T1/files',
  'decisions',
  'decisions/sub',
  'topics',
];
const RECORDS = [
  ...['D1', 'D1-again', 'D2', 'D3', 'sub/D4', 'D2 (conflicted copy)'].map((name) => `decisions/${name}.md`),
  ...['T1', 'T2', 'T1/1'].map((folder) => `tasks/${folder}/task.md`),
  ...['topics/tls.md', 'global:decisions/D1.md', 'global:topics/tls.md'],
];
const TEXTS = ['tasks/T1/files/notes.txt', 'tasks/T1/log.mac.md', 'tasks/T2/stray.md', 'hosts/mac.md'];

const some = (values, maxLength) => fc.uniqueArray(fc.constantFrom(...values), { maxLength });
const phrase = some(WORDS, 4).map((words) => words.join(' '));
const keys = fc.record(
  {
    title: phrase,
    topics: some(['tls', 'nginx'], 2),
    keywords: some(WORDS, 2),
    aliases: some(WORDS, 1),
    supersedes: some(['D1', 'D2', 'T1'], 1),
    uid: fc.constantFrom('aaaaaaaa', 'bbbbbbbb'),
  },
  { requiredKeys: [] },
);
const recordText = fc.tuple(keys, phrase).map(([values, body]) => markdown(values, body));
const write = (names, text) => fc.record({ do: fc.constant('write'), key: fc.constantFrom(...names), text });
const between = (names) =>
  fc.record({
    do: fc.constantFrom('move', 'copy', 'link'),
    key: fc.constantFrom(...names),
    to: fc.constantFrom(...names),
  });

const step = fc.oneof(
  { weight: 8, arbitrary: write(RECORDS, recordText) },
  { weight: 2, arbitrary: write(TEXTS, phrase) },
  write([...RECORDS, ...FOLDERS], fc.constant('---\ntopics: [tls\n---\n')),
  write(['vocabulary.md', 'global:vocabulary.md'], fc.constantFrom('- backup: zeppelin', '- nginx: 인증서')),
  write(['config.yaml'], fc.constantFrom('glossary: false', 'targets: [vps')),
  { weight: 2, arbitrary: fc.record({ do: fc.constant('remove'), key: fc.constantFrom(...RECORDS, ...FOLDERS) }) },
  between(RECORDS),
  { weight: 2, arbitrary: between(FOLDERS) },
  { weight: 5, arbitrary: fc.record({ do: fc.constantFrom('ask', 'ask', 'reload', 'restart', 'lose-cache') }) },
);

function edit(place, { do: action, key, to, text }) {
  const [path, other] = [key, to ?? key].map((each) => pathOf(place, each));
  try {
    mkdirSync(dirname(other), { recursive: true });
    if (action === 'write') writeFiles('/', { [path]: text });
    if (action === 'remove') rmSync(path, { recursive: true, force: true });
    if (action === 'move') renameSync(path, other);
    if (action === 'copy') cpSync(path, other, { recursive: true });
    if (action === 'link') symlinkSync(path, other);
  } catch (error) {
    // Many random edits are impossible, such as moving a folder into itself.
    if (!systemCode(error) && !error.code?.startsWith('ERR_FS_')) throw error;
  }
}

async function expectAsRebuilt(live, project) {
  await live.refresh();
  // Its cache goes elsewhere, but it shares the host-wide store.
  const home = scratchFolder();
  symlinkSync(pathOf(live.place, 'global:'), join(home, '.workgraph'));
  const rebuilt = await openWorkgraph(project, { env: { CTXSTORE_HOME: home } });
  expect(answersOf(live, QUERIES)).toEqual(answersOf(rebuilt, QUERIES));
}

async function play(steps, watch) {
  const project = scratchProject();
  const place = placeOf(project);
  mkdirSync(pathOf(place, 'global:'), { recursive: true });
  let live = await openWorkgraph(project, { watch });
  let lastKey = RECORDS[0];
  for (const each of steps) {
    if (each.key) edit(place, each);
    lastKey = each.key ?? lastKey;
    if (each.do === 'ask') await expectAsRebuilt(live, project);
    if (each.do === 'reload') live.reload([lastKey]);
    if (each.do === 'lose-cache') rmSync(cacheFolder(project), { recursive: true, force: true });
    if (each.do !== 'restart') continue;
    await settle();
    await live.refresh();
    live.close();
    live = await openWorkgraph(project, { watch });
  }
  await expectAsRebuilt(live, project);
  live.close();
}

test.each([
  ['watching', true],
  ['sweeping', false],
])('after any edits and restarts, a %s workgraph answers as a rebuilt one does', async (_, watch) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 40 }), (steps) => play(steps, watch));
  await fc.assert(property, { seed: Number(process.env.SEED ?? 7), numRuns: runs(25) });
});
