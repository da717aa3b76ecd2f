import { expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { findings, hook, runPrinted } from './support.js';

const decision = (keys, body) => markdown(typeof keys === 'string' ? { title: keys } : keys, body);
const pairOf = (a, b) => scratchProject({ 'decisions/D1.md': decision(a), 'decisions/D2.md': decision(b) });
const uploads = () =>
  scratchProject({
    'decisions/D1.md': decision({ title: 'upload limit is 64m', paths: ['nginx.conf'], created: '2025-03-01' }, 'Old.'),
    'decisions/D2.md': decision({ title: 'max upload size is 256m', created: '2025-04-02' }, 'For videos.'),
  });

test.each([
  ['conflict', 'upload limit is 64m', '업로드 용량은 최대 256MB'],
  ['conflict', 'Keep access logs for 30 days', 'Access logs are kept 2 weeks on every host'],
  ['conflict', 'The admin port is 8080', 'Admin port: 9090'],
  ['conflict', 'Issue certificates with certbot', 'Never use certbot'],
  ['conflict', '인증서는 certbot 으로 발급', 'certbot 쓰지 말 것'],
  ['conflict', 'Install packages with npm', 'Use pnpm instead of npm'],
  ['conflict', 'Commit the lockfile', 'Never commit the lockfile'],
  ['conflict', { title: 'Indent with tabs', paths: ['*.php'] }, { title: 'Indent with spaces', paths: ['*.php'] }],
  ['conflict', 'Deploying on Fridays is fine', 'Never deploy on Fridays'],
  ['conflict', 'Enable HTTP/2 on the proxy', 'Disable HTTP/2 on the proxy'],
  ['conflict', 'Commit the lockfile to git', 'Never commit the lockfile'],
  [undefined, 'Deploy with docker', 'Never deploy with docker on Fridays'],
  ['duplicate', 'Test the nginx config before every reload', 'Always test nginx configs before reloading'],
  ['duplicate', 'upload limit is 1 GB', 'max upload size is 1024m'],
  [undefined, 'Test the nginx config before every reload', 'nginx compresses responses with brotli'],
  [undefined, 'upload limit is 64m', 'memory limit is 256m'],
  [undefined, 'Keep access logs for 30 days', 'Keep backups for 90 days'],
  [undefined, 'Never use certbot', 'certbot 대신 acme.sh'],
  [undefined, { title: 'Code style', paths: ['web/**'] }, { title: 'Never a code style', paths: ['api/**'] }],
  [undefined, { title: 'upload limit is 64m', hosts: ['vps'] }, { title: 'upload limit is 1g', hosts: ['nas'] }],
  [undefined, 'upload limit is 64m', { title: 'upload limit is 256m', refines: ['D1'] }],
  [undefined, 'upload limit is 64m', { title: 'upload limit is 256m', supersedes: ['D1'] }],
])('%s: %j and %j', async (kind, a, b) => {
  const pairs = await findings(pairOf(a, b), 'conflict', 'duplicate');
  expect(pairs.map((each) => each.kind)).toEqual(kind ? [kind] : []);
});

test('a suspected pair is served together, dated and marked, by a tool and by a hook', async () => {
  const project = uploads();
  const served = [
    '[D1] upload limit is 64m (of 2025-03-01, may conflict with D2 of 2025-04-02)\nOld.',
    '[D2] max upload size is 256m (of 2025-04-02, may conflict with D1 of 2025-03-01)\nFor videos.',
  ].join('\n');
  expect((await open(project).call('get_context', { paths: ['nginx.conf'] })).text).toContain(served);
  expect(await hook(project, 'PreToolUse', { tool_name: 'Edit', tool_input: { file_path: 'nginx.conf' } })).toContain(
    served,
  );
});

test.each([
  ['superseding', () => ['decision', 'set', 'D2', '--supersedes', 'D1'], ['D2']],
  ['compatible', () => ['decision', 'set', 'D1', '--compatible', 'D2'], ['D1']],
  ['dismissing', (key) => ['tidy', '--dismiss', key], ['D1']],
])('%s settles it', async (_, command, ids) => {
  const project = uploads();
  const [{ key }] = await findings(project, 'conflict');
  expect((await ctxstore(project, command(key))).status).toBe(0);
  const answer = await open(project).call('get_context', { paths: ['nginx.conf'] });
  expect(answer.ids).toEqual(ids);
  expect(answer.text).not.toContain('conflict');
  expect(await findings(project, 'conflict')).toEqual([]);
});

test('a save goes through, and shows the nearest decisions with their text', async () => {
  const { call } = open(
    scratchProject({
      'decisions/D1.md': decision('upload limit is 64m', 'Set in nginx and PHP.'),
      'decisions/D2.md': decision('Back up nightly'),
    }),
  );
  const { text, ids } = await call('save_decision', { title: 'max upload size is 256m', when: ['uploading'] });
  expect(ids).toEqual(['D3', 'D1']);
  expect(text).toMatch(/Does D3 replace one.*\n\[D1\] .*\(may conflict: different values\)\nSet in nginx and PHP\./);
});

test('two successors of one decision are a conflict, and a series of like decisions is none', async () => {
  const series = [4, 5, 6, 7, 8].map((at) => [`decisions/D${at}.md`, decision(`Worker port ${8000 + at}`)]);
  const project = scratchProject({
    'decisions/D1.md': decision('Apache'),
    'decisions/D2.md': decision({ title: 'Caddy', supersedes: ['D1'] }),
    'decisions/D3.md': decision({ title: 'Traefik', supersedes: ['D1'] }),
    ...Object.fromEntries(series),
  });
  expect((await findings(project, 'conflict')).map(({ ids }) => ids)).toEqual([['D2', 'D3']]);
});

test('an imported change of tool conflicts with the earlier rule that chose it', async () => {
  const project = scratchProject();
  writeFiles(project.root, {
    'Workspace/Task.list':
      'T1 [완료] 인증서 발급\nT1.B [완료] 인증서 certbot -> acme.sh 로 변경. T1 의 인증서 부분 폐기\n',
    'Workspace/T1/README.md': '# T1\n\n## 결정\n- 인증서는 certbot 으로 갱신한다\n',
    'Workspace/T1.B/README.md': '# T1.B\n\n## 결정\n- certbot 은 다시 쓰지 말 것\n',
  });
  await ctxstore(project, ['import', 'Workspace']);
  const [conflict] = await findings(project, 'conflict');
  expect(conflict.text).toMatch(/certbot 으로 갱신.*쓰지 말 것.*rejected choice/);
});

test('a hand edit makes a conflict, and another ends it, between two calls', async () => {
  const project = pairOf({ title: 'upload limit is 64m', paths: ['nginx.conf'] }, 'Back up nightly');
  const served = async () => (await open(project).call('get_context', { paths: ['nginx.conf'] })).ids;
  expect(await served()).toEqual(['D1']);
  project.write({ 'decisions/D2.md': decision('max upload size is 256m') });
  expect(await served()).toEqual(['D1', 'D2']);
  project.write({ 'decisions/D2.md': decision('max upload size is 64 MB') });
  expect(await served()).toEqual(['D1']);
});

test('a proposal names the decision that it would contradict, and its command makes it the successor', async () => {
  const project = pairOf('인증서는 certbot 으로 발급', {
    title: 'certbot 은 절대 다시 켜지 말 것',
    status: 'proposed',
  });
  const [{ details, command }] = await findings(project, 'proposal');
  expect(details).toEqual(['May conflict with D1 "인증서는 certbot 으로 발급": rejected choice']);
  await runPrinted(project, command);
  expect(await findings(project, 'proposal')).toMatchObject([{ details: [], command: 'ctxstore approve D2' }]);
});

test('a running server follows decisions that come, change, go and come back, and so does the next process', async () => {
  const project = pairOf('upload limit is 64m', 'Keep backups for 90 days');
  const server = open(project);
  const write = (id, title) => writeFiles(project.store, { [`decisions/${id}.md`]: decision(title) });
  const expectRivals = async (id, rivals) => {
    for (const caller of [server, open(project)]) {
      const [line] = (await caller.call('get_context', { query: id })).text.split('\n');
      expect(line.match(/(?<=conflict with .*)D\d/g) ?? []).toEqual(rivals);
    }
  };
  await expectRivals('D1', []);
  write('D3', 'max upload size is 256m');
  await expectRivals('D1', ['D3']);
  write('D3', 'Use brotli');
  await expectRivals('D1', []);
  // The old D2 is away while its rival is compared.
  write('D2', 'Indent with tabs');
  write('D4', 'Keep backups for 30 days');
  await expectRivals('D4', []);
  write('D2', 'Keep backups for 90 days');
  await expectRivals('D4', ['D2']);
});
