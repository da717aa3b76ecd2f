import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { OPS, OPS_STORE, play, score } from '../../bench/eval/score.js';
import { readSet } from '../../bench/eval/sets.js';
import { checkExamples } from '../../src/operations/context/examples.ts';
import { cli, ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

test('the figures on the ops requests hold', async () => {
  const project = scratchProject();
  cpSync(OPS_STORE, project.store, { recursive: true });
  const agent = open(project);
  const figures = score(
    await play(readSet(OPS), async ({ query, paths }) => (await agent.call('get_context', { query, paths })).text),
  );
  expect(figures.recall).toBeGreaterThanOrEqual(0.79);
  expect(figures.precision).toBeGreaterThanOrEqual(0.64);
  expect(figures.silent).toBeGreaterThanOrEqual(0.83);
  expect(figures.retired).toBe(0);
}, 30_000);

test('a topic saved decomposed is the one that is asked for and updated composed', async () => {
  const name = '인증서'.normalize('NFD');
  const project = scratchProject({
    [`topics/${name}.md`]: `# ${name}\n${'갱신 절차'.normalize('NFD')}\n`,
    'decisions/D1.md': markdown({ title: 'Use DNS validation', topics: [name] }),
  });
  const agent = open(project);
  expect((await agent.call('get_context', { query: '인증서' })).ids).toEqual(['D1', '인증서']);
  await agent.call('save_topic', { name: '인증서', aliases: ['padlock'] });
  expect((await agent.call('get_context', { query: 'padlock' })).ids).toEqual(['D1', '인증서']);
  expect(agent.session.graph.all('topic').map(({ key }) => key)).toEqual([`topics/${name}.md`]);
});

test('an imported workspace answers with its rule, and with the task and what came of it', async () => {
  const project = scratchProject();
  cpSync(join(OPS_STORE, '../../legacy/Workspace'), join(project.root, 'Workspace'), { recursive: true });
  const agent = open(project);
  await agent.call('import_folder', { path: 'Workspace' });
  const { text } = await agent.call('get_context', { query: 'nginx 설정 바꿔줘' });
  expect(text).toMatch(/^\[D\d+\] .*nginx -t/m);
  expect(text).toMatch(/^\[T1\] .*180ms/m);
  expect((await agent.call('get_context', { query: '재부팅 후 nginx 복구해줘' })).ids).toContain('T1');
}, 30_000);

test("an answer gives a routine's steps, and matches an absolute path inside the project", async () => {
  const project = scratchProject({
    'topics/release.md': '# Release\n1. Tag it\n2. Build the zip\n',
    'decisions/D1.md': markdown({ title: 'Sites are generated', paths: ['sites/**'] }),
  });
  const agent = open(project);
  expect((await agent.call('get_context', { query: 'do a release now' })).text).toContain('2. Build the zip');
  expect((await agent.call('get_context', { paths: [join(project.root, 'sites/a')] })).ids).toEqual(['D1']);
});

test("the command's paths start from the working folder", () => {
  const project = scratchProject({ 'decisions/D1.md': markdown({ title: 'Generated', paths: ['sites/edge/**'] }) });
  const cwd = join(project.root, 'sites');
  mkdirSync(cwd);
  expect(cli(project, ['context', '--paths', 'edge/a'], { cwd }).stdout).toContain('[D1]');
});

const FILES = {
  'vocabulary.md': '- certificate: padlock\n',
  'decisions/D1.md': markdown({ title: 'Renew with certbot', keywords: ['certbot'] }),
  'decisions/D2.md': markdown({ title: 'Renew the certificate with lego', supersedes: ['D1'] }),
  'decisions/D3.md': markdown({ title: 'Renew nothing on Fridays', hosts: ['vps'] }),
  'decisions/D4.md': markdown({ title: 'Back up nightly' }),
};

describe('context --explain', () => {
  const explain = (...args) => cli(scratchProject(FILES), ['context', ...args]);

  test('refuses several ids, which would else be taken for words of the request', () => {
    expect(explain('renew', '--explain', 'D1,D2')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('one id'),
    });
  });

  test('says which word, synonym, trigger or link brought each decision', () => {
    const { stdout } = explain('--explain', 'renew', 'the', 'padlock');
    expect(stdout).toContain('word: renew in title');
    expect(stdout).toContain('synonym: padlock → certificate (vocabulary) in title');
    expect(explain('certbot', '--explain').stdout).toMatch(
      /\[D2\].*\n.*\n {2}link: replaces D1.*\n {2}keyword: certbot/,
    );
  });

  test.each([
    ['D1', 'it is superseded, and its words lead to D2'],
    ['d3', 'it is limited to vps'],
    ['D4', 'shares no word or synonym'],
    ['D2', 'Served, in place 1'],
  ])('says what became of %s', (id, verdict) => {
    expect(explain('renew the padlock', '--explain', id).stdout).toContain(verdict);
  });

  test('says that a decision which was not served matched through the one that it replaces', async () => {
    const project = scratchProject({
      ...FILES,
      'decisions/D1.md': markdown({ title: 'Renew with certbot' }, 'The webroot is /srv/acme.'),
      'decisions/D4.md': markdown({ title: 'Back up nightly on Sunday', when: ['back up nightly on Sunday'] }),
    });
    const { stdout } = await ctxstore(project, [
      'context',
      'back up nightly on Sunday, webroot too',
      '--explain',
      'D2',
    ]);
    expect(stdout).toMatch(/Not served: no trigger fires.*\n {2}link: replaces D1.*\n {2}word: webroot/);
  });

  test('refuses an id that no decision has', () => {
    expect(explain('renew', '--explain', 'D9')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no decision D9'),
    });
  });
});

test('examples that miss and counterexamples that hit are problems, at their lines', async () => {
  const project = scratchProject({
    ...FILES,
    'decisions/D5.md': [
      '---',
      'title: Test before a reload',
      'keywords: [reload]',
      'examples: [reload the proxy, bounce it]',
      'counterexamples:',
      '  - paint the fence',
      '  - reload the page',
      '---',
      'A bad one takes the sites down.',
    ].join('\n'),
    'decisions/D6.md': markdown({ title: 'Only there', keywords: ['swap'], hosts: ['vps'], examples: ['add swap'] }),
    'decisions/D7.md': markdown({ title: 'Gone', status: 'obsolete', examples: ['anything'] }),
    'decisions/D8.md': '---\nkeywords: [さくら, 桜, c++]\n---\n# Hosting',
  });
  const { workgraph } = open(project).session;
  await workgraph.refresh();
  expect(checkExamples(workgraph)).toMatchObject([
    {
      key: 'decisions/D5.md',
      line: 4,
      code: 'example',
      message: expect.stringContaining('"bounce it" does not bring D5'),
    },
    { key: 'decisions/D5.md', line: 7, code: 'counterexample', message: expect.stringContaining('keyword: reload') },
    { key: 'decisions/D8.md', line: 2, code: 'keyword', message: expect.stringContaining('"さくら" never fires') },
  ]);
});
