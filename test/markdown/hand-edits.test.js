import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { connect } from '../support/drive.js';
import { scratchProject } from '../support/scratch.js';
import { file, TASK } from './parsing.js';

// These go through the built server, which is where the libraries that load on demand must be found.

test.each(['utf-8', 'utf-16', 'cp949'])(
  'closing a task typed in %s changes only its status and date',
  async (encoding) => {
    const typed = (status, more = '') =>
      `\r\n---\r\n# 메모\r\nowner: ops\r\nTitle: >\r\n  TLS: 갱신\r\nLifecycle: ${status}  # now\r\n${more}---\r\n본문`;
    const project = scratchProject({ [TASK]: iconv.encode(typed('진행 중'), encoding) });
    const { call } = await connect(project);
    expect((await call('update_task', { id: 'T1', status: 'done' })).text).toContain('[T1] TLS: 갱신');
    const bytes = readFileSync(join(project.store, TASK));
    const [updated] = /updated: [\d-]+\r\n/.exec(iconv.decode(bytes, encoding));
    expect(bytes).toEqual(iconv.encode(typed('done', updated), encoding));
  },
);

test('a broken file is named with its line, is not rewritten, and costs only itself', async () => {
  const broken = file('title: Broken\ntopics: [tls');
  const project = scratchProject({ [TASK]: broken, 'tasks/T2/task.md': '# Sound' });
  const { call } = await connect(project);
  const listed = await call('search_workgraph');
  expect(listed.ids).toEqual(['T2']);
  expect(listed.text).toContain(`! ${TASK}:3:`);
  const refused = await call('update_task', { id: 'T1', status: 'done' });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining(`${TASK}:3`) });
  expect(project.read(TASK)).toBe(broken);
});

test('a topic saved with a decomposed name is updated in its own file', async () => {
  const key = 'topics/인증서.md'.normalize('NFD');
  const project = scratchProject({ [key]: file('title: 인증서').normalize('NFD') });
  const { call } = await connect(project);
  await call('save_topic', { name: '인증서', aliases: ['cert'] });
  expect(readdirSync(join(project.store, 'topics'))).toHaveLength(1);
  expect(project.read(key)).toContain('aliases: [cert]');
});
