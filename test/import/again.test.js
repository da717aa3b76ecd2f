import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { LockedStore } from '../../src/store/write/locked-store.ts';
import { cli } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { contentsOf, idsThat, importing, nygard, reasonsFor } from './importing.js';

const WORKSPACE = {
  'W/Task.list': 'T1 Proxy (done)\nT1.B Logins\nT2 Certificates\nT3 Backups',
  'W/T1/README.md': 'Before T3.\n\n## Decisions\n- Test the config before a reload.\n- Keep one file for each site.',
  'W/T1/reload.sh': 'nginx -t',
  'W/T2/notes.md': 'Use DNS.',
};
const changes = (report) => [...idsThat('created', report), ...idsThat('updated', report)];

async function imported(sources = WORKSPACE, store = {}) {
  const project = importing(sources, store);
  await project.run();
  return project;
}

describe('a dry run', () => {
  test('writes nothing, and shows what the run then does', async () => {
    const project = importing(
      { ...WORKSPACE, 'docs/adr/0002-a.md': nygard(2, 'A', 'Accepted') },
      { 'tasks/T2/task.md': '# Mine' },
    );
    const before = contentsOf(project.root);
    const plan = await project.run('.', { dry_run: true });
    expect(contentsOf(project.root)).toEqual(before);
    expect(idsThat('created', plan)).toEqual(['T1', 'T1.B', 'T4', 'T3', 'D3', 'D4', 'D2']);
    expect(await project.run()).toEqual({ ...plan, dry_run: false });
    expect(contentsOf(project.root)).toMatchObject(before);
  });
});

describe('a second run', () => {
  test('changes nothing, even after the folder moved or without --host', async () => {
    const project = importing(WORKSPACE);
    await project.run('W', { host: 'vps' });
    const before = contentsOf(project.store);
    expect(changes(await project.run('W'))).toEqual([]);
    const elsewhere = join(scratchFolder(), 'Moved');
    renameSync(join(project.root, 'W'), elsewhere);
    expect(changes(await project.run(elsewhere))).toEqual([]);
    expect(contentsOf(project.store)).toEqual(before);
  });

  test('changes nothing on another host, and the store names no path of the first', async () => {
    const [mac, vps] = [importing(), scratchProject({}, { host: 'vps' })];
    const [here, there] = [scratchFolder(), scratchFolder()];
    for (const folder of [here, there]) writeFiles(folder, WORKSPACE);
    await mac.run(join(here, 'W'));
    cpSync(mac.store, vps.store, { recursive: true });
    expect(cli(vps, ['import', join(there, 'W')]).stdout).toMatch(/^Nothing changed: 6 unchanged/);
    expect(contentsOf(vps.store)).toEqual(contentsOf(mac.store));
    expect(Object.values(contentsOf(mac.store)).map(atob).join()).not.toContain(here);
  });

  test('brings in the difference, again and again', async () => {
    const project = await imported();
    const { uid } = project.record('T2');
    for (const word of ['one', 'two']) {
      project.writeSources({ 'W/T2/notes.md': `Use DNS, ${word}.`, 'W/T1/reload.sh': word });
      expect(changes(await project.run())).toEqual(['T1', 'T2']);
      expect([project.body('T2'), project.read('tasks/T1/files/reload.sh')]).toEqual([`Use DNS, ${word}.`, word]);
    }
    project.writeSources({
      'W/Task.list': 'T1 Proxy (done)\nT1.B Logins\nT2 Certificates (done)\nT3 Backups\nT4 Mail',
    });
    expect(changes(await project.run())).toEqual(['T4', 'T2']);
    expect(project.record('T2')).toMatchObject({ status: 'done', uid });
  });

  test('follows a reworded decision, and names one that is gone', async () => {
    const project = await imported();
    project.writeSources({
      'W/T1/README.md': '## Decisions\n- Rotate logs weekly.\n- Always test the config before a reload.',
    });
    expect((await project.run()).gone).toEqual(['D2']);
    expect(project.all('decision').map(({ title }) => title)).toEqual([
      'Always test the config before a reload',
      'Keep one file for each site',
      'Rotate logs weekly',
    ]);
  });

  test('follows a renamed file, and drops a key that the source dropped', async () => {
    const project = await imported({ 'a.mdc': '---\nglobs: *.ts\n---\n# Types\nBe strict.' });
    renameSync(join(project.root, 'a.mdc'), join(project.root, 'b.mdc'));
    expect(idsThat('created', await project.run())).toEqual([]);
    project.writeSources({ 'b.mdc': '---\nalwaysApply: true\n---\n# Types\nBe strict.' });
    expect(changes(await project.run())).toEqual(['D1']);
    expect(project.record('D1')).toMatchObject({ always: true, paths: [] });
  });

  test('never overwrites a record or an attachment that was edited, and says so once the source changes', async () => {
    const project = await imported();
    project.edit('T2', (text) => text.replace('status: todo', 'status: blocked'));
    project.write({ 'tasks/T1/files/reload.sh': 'mine' });
    const before = contentsOf(project.store);
    expect((await project.run('W')).skipped).toEqual([]);
    project.writeSources({ 'W/T2/notes.md': 'Use HTTP.', 'W/T1/reload.sh': 'theirs' });
    const report = await project.run('W');
    expect(reasonsFor('T2/notes.md', report)).toBe(
      'it changed, but T2 was edited since the import, and is kept as it is',
    );
    expect(reasonsFor('T1/reload.sh', report)).toContain('was edited since the import');
    expect(contentsOf(project.store)).toEqual(before);
  });

  test('takes changed line endings for no edit', async () => {
    const project = await imported();
    project.edit('T2', (text) => text.replaceAll('\n', '\r\n'));
    project.writeSources({ 'W/T2/notes.md': 'Use HTTP.' });
    expect(changes(await project.run())).toEqual(['T2']);
  });

  test('does not bring back what was removed', async () => {
    const project = await imported();
    await project.session.write('project', (writer) => writer.remove(project.record('T3')));
    rmSync(join(project.store, project.record('D1').key));
    rmSync(join(project.store, 'tasks/T1/files/reload.sh'));
    const before = contentsOf(project.store);
    const report = await project.run('W');
    expect(reasonsFor('Task.list', report)).toContain('`ctxstore restore T3`');
    expect(reasonsFor('T1/README.md', report)).toContain('`ctxstore restore D1`');
    expect(reasonsFor('T1/reload.sh', report)).toContain('removed');
    expect(contentsOf(project.store)).toEqual(before);
  });

  test('finishes a run that stopped at any write, with the same ids', async () => {
    const state = (project) =>
      [...project.all('task'), ...project.all('decision')].map(({ id, title, refs }) => [
        id,
        title,
        Object.keys(refs),
        project.body(id),
      ]);
    const whole = state(await imported());
    const { create } = LockedStore.prototype;
    for (let writes = 0; writes < 8; writes++) {
      const project = importing(WORKSPACE);
      let left = writes;
      const spy = vi.spyOn(LockedStore.prototype, 'create').mockImplementation(function (...args) {
        if (left-- === 0) throw new Error('stopped');
        return create.apply(this, args);
      });
      await expect(project.run()).rejects.toThrow('stopped');
      spy.mockRestore();
      await project.run();
      expect(state(project)).toEqual(whole);
      expect(project.read('tasks/T1/files/reload.sh')).toBe('nginx -t');
    }
  });
});

describe('another Workspace with the same ids', () => {
  const OTHER = { 'Task.list': 'T1 Mail relay\nT2 Spam filter\nT3 Backups', 'T1/README.md': 'Postfix.' };
  const titles = (project) => project.all('task').map(({ title }) => title);
  const BOTH = ['Proxy', 'Logins', 'Certificates', 'Backups', 'Mail relay', 'Spam filter', 'Backups'];

  test('is kept apart, and each is known again', async () => {
    const project = await imported();
    const other = join(scratchFolder(), 'W');
    writeFiles(other, OTHER);
    await project.run(other);
    expect(titles(project)).toEqual(BOTH);
    expect([changes(await project.run('W')), changes(await project.run(other))]).toEqual([[], []]);
  });

  test("is kept apart when it takes the first one's place", async () => {
    const project = await imported();
    rmSync(join(project.root, 'W'), { recursive: true });
    writeFiles(join(project.root, 'W'), OTHER);
    await project.run();
    expect(titles(project)).toEqual(BOTH);
    expect(changes(await project.run())).toEqual([]);
  });

  test('is kept apart when it is alike but changed another host', async () => {
    const project = importing({ 'A/Task.list': 'T1 Set up', 'B/Task.list': 'T1 Set up' });
    await project.run('A', { host: 'web' });
    await project.run('B', { host: 'db' });
    expect(project.all('task').map(({ hosts }) => hosts)).toEqual([['web'], ['db']]);
  });
});

describe("an agent's import", () => {
  const APPROVAL = { 'config.yaml': 'approval: required' };
  const asAgent = { caller: 'agent' };
  const OLD = { 'adr/0001-old.md': nygard(1, 'Old', 'Accepted') };
  const NEW = { 'adr/0002-new.md': nygard(2, 'New', 'Accepted\n\nSupersedes [1](0001-old.md)') };

  test('only proposes where approval is required, and no rerun approves', async () => {
    const project = importing(OLD, APPROVAL);
    expect((await project.run('adr', asAgent)).records).toMatchObject([{ status: 'proposed', note: 'needs approval' }]);
    expect(changes(await project.run('adr'))).toEqual([]);
  });

  test('neither changes nor retires a decision in force where approval is required', async () => {
    const project = await imported(OLD, APPROVAL);
    project.writeSources(NEW);
    expect(reasonsFor('0001-old.md', await project.run('adr', asAgent))).toContain('changes need approval');
    expect(project.all('decision').map(({ status }) => status)).toEqual(['active', 'proposed']);
    await project.run('adr');
    expect(project.all('decision').map(({ status }) => status)).toEqual(['active', 'proposed']);
  });

  test('retires no approved decision by way of one that is itself retired', async () => {
    const project = await imported(OLD, APPROVAL);
    project.writeSources({ 'adr/0002-new.md': nygard(2, 'New', 'Deprecated\n\nSupersedes [1](0001-old.md)') });
    expect(reasonsFor('0002-new.md', await project.run('adr', asAgent))).toContain('it would retire D1');
    expect(project.all('decision')).toMatchObject([{ status: 'active' }]);
  });

  test('never supersedes a guard, which a person can', async () => {
    const project = await imported(OLD);
    project.edit('D1', (text) => text.replace('status: active', 'status: active\npaths: [a]\nenforce: deny'));
    project.writeSources(NEW);
    expect(reasonsFor('0002-new.md', await project.run('adr', asAgent))).toContain('D1, which is a guard');
    expect(project.all('decision')).toMatchObject([{ status: 'active', enforce: 'deny' }]);
    await project.run('adr');
    expect(project.record('D2').supersedes).toEqual(['D1']);
  });
});
