import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decode, encode } from '../../src/markdown/encoding.ts';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { MAX_RECORD_BYTES, MAX_TURN_DEPTH } from '../../src/model/limits.ts';
import { markSuperseded } from '../../src/store/write/supersession.ts';
import { markdown, scratchFolder, writeFiles } from '../support/scratch.js';
import { scratchHost } from './host.js';

const close = (text) => setKeys(text, { status: 'done' });

describe('ids', () => {
  test.each([
    ['a broken file', { 'tasks/T7/task.md': '---\ntopics: [tls\n---\n' }],
    ['a folder with only a log', { 'tasks/T7/log.vps.md': '' }],
    ['a former id', { 'tasks/T2/task.md': markdown({ title: 'Moved', formerly: 'T7' }) }],
    ["another host's claim", { 'hosts/vps.md': '- T7 abcdefghjk 2026-01-01T00:00:00.000Z\n' }],
    ['a claim on a turn', { 'hosts/vps.md': '- T7.1 abcdefghjk 2026-01-01T00:00:00.000Z\n' }],
    ['a list saved as UTF-16', { 'hosts/vps.md': encode('- T7 a 2026-01-01T00:00:00.000Z\r\n', 'utf-16le-bom') }],
    ['a conflict copy', { 'tasks/T7/task.sync-conflict-20260101-000000-ABC.md': '# Old\n' }],
  ])('count %s, whether it was there at the start or came later', async (_, files) => {
    expect((await scratchHost('mac', files).task('First')).id).toBe('T8');
    const running = scratchHost();
    await running.task('First');
    running.put(files);
    expect((await running.task('Second')).id).toBe('T8');
  });

  test('count an empty folder', async () => {
    const mac = scratchHost();
    mkdirSync(join(mac.store, 'tasks/T4'), { recursive: true });
    expect((await mac.task('First')).id).toBe('T5');
    mkdirSync(join(mac.store, 'tasks/T5/3'));
    expect((await mac.task('Turn', {}, 'T5')).id).toBe('T5.4');
  });

  test('are not issued again after a removal, even of a record made by hand', async () => {
    const mac = scratchHost('mac', { 'decisions/D3.md': '# By hand\n' });
    await mac.write((writer) => writer.remove(mac.find('D3')));
    mac.restart();
    expect((await mac.decision('Next')).id).toBe('D4');
  });

  test('can be chosen once, and foretold', async () => {
    const mac = scratchHost();
    const create = (id) => mac.write((writer) => writer.createTask({ id, keys: { title: id }, body: '' }));
    await create('T3');
    expect((await create('t3.b')).key).toBe('tasks/T3/B/task.md');
    await expect(create('T3')).rejects.toThrow('issued before');
    await expect(create('../T9')).rejects.toThrow('not such an id');
    await expect(create(`T3${'.1'.repeat(MAX_TURN_DEPTH + 1)}`)).rejects.toMatchObject({ code: 'limit' });
    expect(await mac.write((writer) => writer.nextTaskIds(2))).toEqual(['T4', 'T5']);
    expect((await mac.task('Fourth')).id).toBe('T4');
  });

  test('are listed with uid and time, and the host-wide store has its own', async () => {
    const mac = scratchHost();
    const task = await mac.task('Here');
    expect(mac.read('hosts/mac.md')).toMatch(new RegExp(`^- T1 ${task.uid} \\d{4}-\\S+Z\n$`));
    const global = await mac.write(
      (writer) => writer.createTask({ keys: { title: 'Everywhere' }, body: '' }),
      'global',
    );
    expect(global).toMatchObject({ id: 'global:T1', key: 'global:tasks/T1/task.md' });
  });
});

describe('names', () => {
  test.each([
    ['Test the NGINX config before every reload', 'D1-test-the-nginx-config-before.md'],
    ['인증서는 매달 갱신한다'.normalize('NFD'), 'D1-인증서는-매달-갱신한다.md'],
    ['../../etc/passwd (conflicted copy)', 'D1-etc-passwd-conflicted-copy.md'],
    ['?!', 'D1.md'],
  ])('%s gets a slug that outlives the title', async (title, name) => {
    const mac = scratchHost();
    await mac.decision(title);
    await mac.edit('D1', (text) => setKeys(text, { title: 'Another' }));
    expect(readdirSync(join(mac.store, 'decisions'))).toEqual([name]);
  });

  test.each(['../x', 'a/b', '.hidden', '', 'T7', 'global:x', 'a\0b', '가'.repeat(90)])(
    '%j is no topic',
    async (name) => {
      const mac = scratchHost();
      await expect(mac.write((writer) => writer.createTopic(name, { keys: {}, body: 'x' }))).rejects.toMatchObject({
        code: 'usage',
      });
      expect(mac.files()).toEqual({});
    },
  );

  test.each([
    ['topics/TLS.md', '# TLS\n', 'tls'],
    ['topics/TLS.md', '---\naliases: [a\n---\n', 'tls'],
    [`topics/${'인증서'.normalize('NFD')}.md`, '# 인증서\n', '인증서'],
  ])('%s is the file of its topic in any spelling', async (path, text, name) => {
    const mac = scratchHost('mac', { [path]: text });
    await expect(mac.write((writer) => writer.createTopic(name, { keys: {}, body: 'x' }))).rejects.toThrow('exists');
    expect(Object.keys(mac.files())).toEqual([path]);
  });

  test.each(['../task.md', '/etc/x', 'a//b', 'a\\b', 'x.tmp', '.git/config'])('%j is no attachment', async (name) => {
    const mac = scratchHost();
    const task = await mac.task('One');
    await expect(mac.write((writer) => writer.attach(task, name, Buffer.from('x')))).rejects.toThrow('cannot be');
  });

  test('attachments that differ in case are one file', async () => {
    const mac = scratchHost();
    const task = await mac.task('One');
    await mac.write((writer) => {
      writer.attach(task, 'Run.sh', Buffer.from('one'), { executable: true });
      writer.attach(task, 'run.sh', Buffer.from('two'));
    });
    expect(readdirSync(join(mac.store, 'tasks/T1/files'))).toEqual(['Run.sh']);
    expect(mac.read('tasks/T1/files/Run.sh')).toBe('two');
    expect(statSync(join(mac.store, 'tasks/T1/files/Run.sh')).mode & 0o100).toBe(0o100);
  });

  test.each(['tasks', 'hosts', '.local'])('a link at %s takes no write out of the store', async (name) => {
    const [mac, outside] = [scratchHost(), scratchFolder()];
    symlinkSync(outside, join(mac.store, name));
    await expect(mac.task('One')).rejects.toThrow('outside the store');
    expect(readdirSync(outside)).toEqual([]);
  });

  test('nor does a dangling link, or a key with dots', async () => {
    const [mac, outside] = [scratchHost(), scratchFolder()];
    const task = await mac.task('One');
    symlinkSync(join(outside, 'new'), join(mac.store, 'tasks/T1/log.mac.md'));
    await expect(mac.write((writer) => writer.appendLog(task, { kind: 'note', text: 'x' }))).rejects.toThrow('outside');
    await expect(mac.write((writer) => writer.writeFile('../x.md', 'x'))).rejects.toThrow('outside');
    expect(readdirSync(outside)).toEqual([]);
    expect(existsSync(join(mac.root, 'x.md'))).toBe(false);
  });
});

describe('edits', () => {
  test('change only the status and the date, and pin nothing that a person typed', async () => {
    const mac = scratchHost();
    await mac.task('First');
    const text = '---\r\ntitle: Two # mine\r\nowner: ops\r\ndepends_on: T1\r\nstatus: active\r\n---\r\nBody\r\n';
    mac.put({ 'tasks/T2/task.md': text });
    await mac.edit('T2', close);
    expect(mac.read('tasks/T2/task.md').replace(/updated: .*\r\n/, '')).toBe(text.replace('active', 'done'));
  });

  test('pin what they add, and unpin what they take away', async () => {
    const mac = scratchHost();
    const [one, two] = [await mac.task('One'), await mac.task('Two')];
    const turn = await mac.task('Turn', { depends_on: ['T2', 'T99'] }, 'T1');
    expect(turn.refs).toEqual({ T1: one.uid, T2: two.uid });
    const rule = await mac.decision('Rule');
    const edited = await mac.edit('T1.1', (text) => `${setKeys(text, { depends_on: [] })}See [[D1]].\n`);
    expect(edited.refs).toEqual({ T1: one.uid, D1: rule.uid });
  });

  test('that change nothing write nothing', async () => {
    const mac = scratchHost('mac', { 'tasks/T1/task.md': markdown({ title: 'One' }) });
    await mac.edit('T1', (text) => text);
    expect(mac.files()).toEqual({ 'tasks/T1/task.md': markdown({ title: 'One' }) });
  });

  test.each(['utf-8-bom', 'utf-16le-bom', 'utf-16be', 'cp949'])('keep %s, and the mode', async (encoding) => {
    const mac = scratchHost('mac', { 'tasks/T1/task.md': encode(markdown({ title: '인증서 갱신' }), encoding) });
    const path = join(mac.store, 'tasks/T1/task.md');
    chmodSync(path, 0o640);
    expect(await mac.edit('T1', close)).toMatchObject({ title: '인증서 갱신', status: 'done' });
    expect(decode(readFileSync(path)).encoding).toBe(encoding);
    expect(statSync(path).mode & 0o777).toBe(0o640);
  });

  test('go through a link that stays inside the store', async () => {
    const mac = scratchHost('mac', { 'shared/one.txt': markdown({ title: 'One' }), 'tasks/T1/log.mac.md': '' });
    symlinkSync('../../shared/one.txt', join(mac.store, 'tasks/T1/task.md'));
    await mac.edit('T1', close);
    expect(lstatSync(join(mac.store, 'tasks/T1/task.md')).isSymbolicLink()).toBe(true);
    expect(mac.read('shared/one.txt')).toContain('status: done');
  });

  test('keep a hand edit that lands between the read and the write', async () => {
    const mac = scratchHost();
    await mac.task('One');
    await mac.edit('T1', (text) => {
      if (!text.includes('By hand')) mac.put({ 'tasks/T1/task.md': `${text}By hand\n` });
      return close(text);
    });
    expect(mac.read('tasks/T1/task.md')).toMatch(/status: done[\s\S]*By hand/);
  });

  test('refuse a broken file, a broken result, too much text and a swapped record', async () => {
    const mac = scratchHost();
    const task = await mac.task('One');
    const edit = (change) => mac.write((writer) => writer.edit(task, change));
    const before = mac.files();
    await expect(edit((text) => text.replace('title:', 'topics: [a\ntitle:'))).rejects.toThrow('tasks/T1/task.md:');
    await expect(edit((text) => text + 'x'.repeat(MAX_RECORD_BYTES))).rejects.toMatchObject({ code: 'limit' });
    await expect(mac.decision('Long', {}, 'x'.repeat(MAX_RECORD_BYTES))).rejects.toMatchObject({ code: 'limit' });
    expect(mac.files()).toEqual(before);
    for (const text of ['---\ntopics: [tls\n---\n', markdown({ title: 'Theirs', uid: 'other' })]) {
      mac.put({ 'tasks/T1/task.md': text });
      await expect(edit(close)).rejects.toThrow(/task\.md:2|another record/);
      expect(mac.read('tasks/T1/task.md')).toBe(text);
    }
  });

  test('are refused in a store of a newer format', async () => {
    const mac = scratchHost('mac', { 'config.yaml': 'format: 2\n' });
    await expect(mac.task('One')).rejects.toThrow('format 2');
    writeFiles(mac.home, { '.ctxstore/.workgraph/config.yaml': 'format: 3\n' });
    await expect(mac.write(() => {}, 'global')).rejects.toThrow('format 3');
  });
});

describe('appends', () => {
  const first = '- 2026-01-01T00:00:00.000Z note: 처음';
  test.each([
    ['has no last newline', Buffer.from(first)],
    ['was cut inside a character', Buffer.from(`${first}\n- 2026-01-02T00:00:00.000Z note: 끝`).subarray(0, -1)],
    ['was saved as UTF-16 with CRLF', encode(`${first}\r\n`, 'utf-16le-bom')],
    ['was saved as UTF-16 with no last newline', encode(first, 'utf-16be-bom')],
    ['was saved as CP949', encode(`${first}\n`, 'cp949')],
  ])('work on a log that %s', async (_, bytes) => {
    const mac = scratchHost();
    const task = await mac.task('One');
    mac.put({ 'tasks/T1/log.mac.md': bytes });
    await mac.write((writer) => {
      for (const text of ['plain', '다음']) writer.appendLog(task, { kind: 'note', text });
    });
    const texts = mac.workgraph.log(task).map(({ text }) => text);
    expect([texts[0], ...texts.slice(-2)]).toEqual(['처음', 'plain', '다음']);
    const { text } = decode(readFileSync(join(mac.store, 'tasks/T1/log.mac.md')));
    expect(new Set(text.match(/\r?\n/g)).size).toBe(1);
  });

  test('work on a list of claims that was cut off', async () => {
    const mac = scratchHost('mac', { 'hosts/mac.md': '- T1 abcdefghjk 2026-01-01T00:00:00.000Z\n- T2 abc' });
    const task = await mac.task('Next');
    expect(mac.read('hosts/mac.md').split('\n')[2]).toContain(`- ${task.id} ${task.uid} `);
  });
});

describe('supersession', () => {
  const supersede = async (keys) => {
    const mac = scratchHost();
    await mac.decision('Old');
    const next = await mac.decision('New', { supersedes: ['D1'], ...keys });
    await mac.write((writer) => markSuperseded(writer, mac.workgraph.graph, next));
    return { old: mac.find('D1'), next };
  };

  test('marks the old file', async () => {
    const { old, next } = await supersede({});
    expect(old).toMatchObject({ status: 'superseded', supersededBy: ['D2'], refs: { D2: next.uid } });
  });

  test.each([{ status: 'proposed' }, { status: 'rejected' }, { hosts: ['vps'] }])('%j leaves no mark', async (keys) => {
    expect((await supersede(keys)).old).toMatchObject({ status: 'active', supersededBy: [] });
  });
});
