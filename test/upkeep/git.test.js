import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { findings, repository, runPrinted } from './support.js';

describe('a decision whose file is gone', () => {
  const staleProject = () =>
    scratchProject({
      'decisions/D1.md': markdown(
        { title: 'Deploy', keywords: ['deploy'] },
        'Run `scripts/deploy.sh`, not ansible.cfg.',
      ),
      'decisions/D2.md': markdown({
        title: 'Proxy',
        keywords: ['proxy'],
        paths: ['conf/**', '배포 메모.txt', 'new/*'],
      }),
      'decisions/D3.md': markdown({ title: 'Site', keywords: ['site'] }, 'Edit site.conf and/or /scripts/deploy.sh'),
      '../scripts/deploy.sh': 'rsync',
      '../conf/site.conf': 'server {}',
      '../배포 메모.txt': 'memo',
    });

  test('is marked when served, before and after the commit, with the last of its names', async () => {
    const project = staleProject();
    const git = repository(project);
    const { call } = open(project);
    const line = async (query) => (await call('get_context', { query })).text.split('\n')[0];
    expect(await line('deploy')).toBe('[D1] Deploy');
    git('mv', 'scripts/deploy.sh', 'scripts/ship.sh');
    expect(await line('deploy')).toBe('[D1] Deploy (stale: scripts/deploy.sh is now scripts/ship.sh)');
    git('commit', '-qm', 'Rename');
    git('mv', 'scripts/ship.sh', 'go.sh');
    git('commit', '-qm', 'Again');
    expect(await line('deploy')).toBe('[D1] Deploy (stale: scripts/deploy.sh is now go.sh)');
    rmSync(join(project.root, 'go.sh'));
    expect(await line('deploy')).toBe('[D1] Deploy (stale: scripts/deploy.sh was deleted)');
    writeFiles(project.root, { 'scripts/deploy.sh': 'back' });
    expect(await line('deploy')).toBe('[D1] Deploy');
  });

  test('starts git again only for a file that git knows', async () => {
    const project = staleProject();
    repository(project);
    const trace = join(project.home, 'git-trace');
    const line = async (query) =>
      (await open(project, { env: { GIT_TRACE: trace } }).call('get_context', { query })).text.split('\n')[0];
    await line('deploy');
    rmSync(trace);
    expect([await line('deploy'), await line('site')]).toEqual(['[D1] Deploy', '[D3] Site']);
    expect(existsSync(trace)).toBe(false);
    rmSync(join(project.root, 'conf/site.conf'));
    expect(await line('site')).toBe('[D3] Site (stale: site.conf was deleted)');
  });

  test.each(['0.txt', 'a.sh', 'a.shx', 'b/a.sh', 'z.txt'])('is found among similar names: %s', async (gone) => {
    const names = ['0.txt', 'a.sh', 'a.shx', 'b/a.sh', 'z.txt'];
    const project = scratchProject({
      'decisions/D1.md': markdown({ title: 'Files', keywords: ['files'], paths: [`./${gone}`, 'a.s', 'zz.txt'] }),
      ...Object.fromEntries(names.map((name) => [`../${name}`, name])),
    });
    repository(project);
    rmSync(join(project.root, gone));
    const { text } = await open(project).call('get_context', { query: 'files' });
    expect(text).toBe(`[D1] Files (stale: ./${gone} was deleted)`);
  });

  test('is marked once git answers again', async () => {
    const project = staleProject();
    const git = repository(project);
    git('mv', 'scripts/deploy.sh', 'go.sh');
    git('commit', '-qm', 'Rename');
    const { call } = open(project);
    // Only `git status` reads this setting, so only that command fails.
    git('config', 'status.renameLimit', 'many');
    expect((await call('get_context', { query: 'deploy' })).text).not.toContain('stale');
    git('config', '--unset', 'status.renameLimit');
    expect((await call('get_context', { query: 'deploy' })).text).toContain('(stale: scripts/deploy.sh is now go.sh)');
  });

  test('is marked even if it came and went between two calls', async () => {
    const project = staleProject();
    const git = repository(project);
    const { call } = open(project);
    await call('get_context', { query: 'deploy' });
    writeFiles(project.root, { 'ansible.cfg': '[defaults]' });
    git('add', '.');
    git('commit', '-qm', 'Add');
    git('rm', '-q', 'ansible.cfg');
    git('commit', '-qm', 'Remove');
    expect((await call('get_context', { query: 'deploy' })).text).toContain('(stale: ansible.cfg was deleted)');
  });

  test('is in the queue with the command that mends it, unlike one whose file never existed or only moved', async () => {
    const project = staleProject();
    const git = repository(project);
    mkdirSync(join(project.root, 'deploy'));
    git('mv', 'conf', 'deploy/nginx');
    git('rm', '-q', '배포 메모.txt');
    git('commit', '-qm', 'Move');
    const [stale, ...others] = await findings(project, 'stale-file');
    expect(others).toEqual([]);
    expect(stale.details).toEqual([
      'In its paths: conf/** is now deploy/nginx/**',
      'In its paths: 배포 메모.txt was deleted',
    ]);
    await runPrinted(project, stale.command);
    expect(await findings(project, 'stale-file')).toEqual([]);
    expect((await open(project).call('get_context', { paths: ['deploy/nginx/mime.types'] })).ids[0]).toBe('D2');
  });
});

describe('check', () => {
  const guarded = () =>
    scratchProject({
      'decisions/D1.md': markdown({ title: 'Test <b>first</b>', paths: ['conf/**'] }, 'Run nginx -t.'),
      'decisions/D2.md': markdown({ title: 'Frozen samples', paths: ['frozen/**'], enforce: 'deny' }),
      'decisions/D3.md': markdown({ title: 'Retired', paths: ['conf/**'], enforce: 'deny', status: 'obsolete' }),
      '../frozen/a.txt': 'a',
    });
  const check = async (project, ...args) => {
    const { status, stdout } = await ctxstore(project, ['check', '--json', ...args]);
    return [status, ...JSON.parse(stdout).decisions.map(({ id, files }) => `${id} ${files}`)];
  };

  test('covers untracked, staged and committed changes, and fails only for a deny guard', async () => {
    const project = guarded();
    const git = repository(project);
    git('checkout', '-qb', 'work');
    expect(await check(project)).toEqual([0]);
    writeFiles(project.root, { 'conf/사이트.conf': '' });
    expect(await check(project)).toEqual([0, 'D1 conf/사이트.conf']);
    git('mv', 'frozen/a.txt', 'a.txt');
    expect(await check(project, '--staged')).toEqual([1, 'D2 frozen/a.txt']);
    git('commit', '-qm', 'Move');
    expect(await check(project)).toEqual([0, 'D1 conf/사이트.conf']);
    expect(await check(project, '--base', 'main')).toEqual([1, 'D2 frozen/a.txt', 'D1 conf/사이트.conf']);
    expect((await ctxstore(project, ['check', '--format', 'markdown'])).stdout).toBe(
      '### 1 decision applies to 1 changed file.\n\n**D1 Test \\<b\\>first\\</b\\>**\n\n> Run nginx -t.\n\nFiles: conf/사이트.conf\n',
    );
  });

  test('names the cause outside a repository, and for a wrong base', async () => {
    const project = guarded();
    expect(await ctxstore(project, ['check'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('needs git'),
    });
    repository(project);
    for (const base of ['nowhere', '--output=x']) {
      const answer = await ctxstore(project, ['check', `--base=${base}`]);
      expect(answer).toMatchObject({ status: 2, stderr: expect.stringContaining(`shares with "${base}"`) });
    }
  });
});
