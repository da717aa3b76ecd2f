import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { contentsOf, importing, reasonsFor } from './importing.js';

const PRIVATE_KEY = `-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\nbm90IGEgcmVhbCBrZXk=\n`;

describe('a Workspace', () => {
  test('brings in a folder with no line, a line with no folder, and a turn with no parent', async () => {
    const project = importing({
      'W/Task.list': 'T1 Only a line\nT5.B Orphan turn (done)',
      'W/t2-mail_relay/main.cf': 'relayhost = x',
      'W/T3/README.md': '# T3: From the heading\nStatus: done',
      'W/T3/T3.1/notes.txt': 'Nested turn. More words.',
      'W/T4.md': '# A loose note',
    });
    mkdirSync(join(project.root, 'W/T6'));
    await project.run('W');
    expect(project.all('task').map(({ id, title, status }) => `${id} ${title} ${status}`)).toEqual([
      'T1 Only a line todo',
      'T2 Mail relay todo',
      'T3 From the heading done',
      'T3.1 Nested turn todo',
      'T4 A loose note todo',
      'T5 Orphan turn done',
      'T5.B Orphan turn done',
      'T6 T6 todo',
    ]);
  });

  test("finds a task's folder in an archive, and a listed turn's inside its parent's", async () => {
    const project = importing({
      'W/Task.list': 'T1 Proxy\nT1.A Basics',
      'W/T1/a/notes.md': 'Of the turn.',
      'W/T1/2/site.conf': 'x',
      'W/완료/T2/README.md': '# Archived',
      'W/scripts/T3.sh': 'x',
    });
    const report = await project.run('W');
    expect(project.all('task').map(({ id }) => id)).toEqual(['T1', 'T1.A', 'T2']);
    expect(project.body('T1.A')).toBe('Of the turn.');
    expect(project.read('tasks/T1/files/2/site.conf')).toBe('x');
    expect(report.skipped.map(({ source }) => source)).toEqual(['scripts/T3.sh']);
  });

  test("takes a task's text from its own folder, not from a copy of it", async () => {
    const project = importing({ 'W/Task.list': 'T1 Proxy', 'W/T1 copy/README.md': 'Old.', 'W/T1/README.md': 'New.' });
    await project.run('W');
    expect(project.body('T1')).toBe('New.');
    expect(project.read('tasks/T1/files/T1 copy/README.md')).toBe('Old.');
  });

  test('names the line for which a note is left out', async () => {
    const project = importing({ 'W/Task.list': 'T1 DB', 'W/T1/notes.md': '# DB\n\n비밀번호: q8Zr4kLm20x' });
    expect(reasonsFor('T1/notes.md', await project.run('W'))).toBe(
      'likely a secret: it holds a password or token on line 3',
    );
  });

  test('gives a taken id a new one, which its turns, mentions and decisions follow', async () => {
    const project = importing(
      {
        'W/Task.list': 'T1 Proxy\nT1.B Logins\nT2 Redo T1',
        'W/T1.B/notes.md': 'Decision: limit logins.',
        'W/T2/README.md': 'After T1.B와 [[T1]], see [the setup](../T1/README.md). Not `T1`, [[T99]] or t1.small.',
      },
      { 'tasks/T1/task.md': '# Mine' },
    );
    const report = await project.run('W');
    expect(project.all('task').map(({ id, title }) => `${id} ${title}`)).toEqual([
      'T1 Mine',
      'T2 Redo T3',
      'T3 Proxy',
      'T3.B Logins',
    ]);
    expect(project.body('T2')).toBe('After [[T3.B]]와 [[T3]], see the setup ([[T3]]). Not `T1`, T99 or t1.small.');
    expect(project.record('T2').refs).toEqual({ T3: project.record('T3').uid, 'T3.B': project.record('T3.B').uid });
    expect(project.record('D1').from).toBe('T3.B');
    expect(report.records.find(({ id }) => id === 'T3').note).toBe('T1 in the source');
  });

  test('joins several notes, the main one first, and points their links at the attachments', async () => {
    const project = importing({
      'W/Task.list': 'T1 Proxy',
      'W/T1/결과.txt': 'Twice as fast.',
      'W/T1/README.md': '# T1 Proxy\nSee [the config](conf/site.conf).\n\n# Later\nMore.',
      'W/T1/conf/site.conf': 'listen 443;',
    });
    await project.run('W');
    expect(project.body('T1')).toBe(
      'See [the config](files/conf/site.conf).\n\n## Later\nMore.\n\n## 결과\n\nTwice as fast.',
    );
  });

  test('attaches other files byte for byte, with the executable bit, and makes their text searchable', async () => {
    const image = Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]);
    const project = importing({ 'W/Task.list': 'T1 Proxy', 'W/T1/a (1).png': image, 'W/T1/bin/run.sh': 'quokka\r\n' });
    chmodSync(join(project.root, 'W/T1/bin/run.sh'), 0o755);
    await project.run('W');
    const stored = (name) => join(project.store, 'tasks/T1/files', name);
    expect(readFileSync(stored('a (1).png'))).toEqual(image);
    expect(readFileSync(stored('bin/run.sh'), 'utf8')).toBe('quokka\r\n');
    expect([stored('bin/run.sh'), stored('a (1).png')].map((path) => statSync(path).mode & 0o100)).toEqual([0o100, 0]);
    expect(project.session.workgraph.search.search('quokka').map(({ id }) => id)).toEqual(['T1']);
  });

  test('skips and lists secrets, .git, node_modules and links that lead outside', async () => {
    const outside = scratchFolder();
    writeFiles(outside, { 'hosts.txt': 'outside' });
    const project = importing({
      'W/Task.list': 'T1 Proxy',
      'W/T1/.env.production': 'A=1',
      'W/T1/.env.example': 'A=',
      'W/T1/deploy': PRIVATE_KEY,
      'W/T1/notes.md': `Key:\n${PRIVATE_KEY}`,
      'W/T1/.git/objects/aa/bb': 'x',
      'W/T1/app/node_modules/left/index.js': 'x',
    });
    const link = (target, name) => symlinkSync(target, join(project.root, 'W/T1', name));
    link(join(outside, 'hosts.txt'), 'out.txt');
    link(outside, 'out');
    link('.env.production', 'settings');
    link('missing', 'dangling');
    link('.', 'loop');
    const report = await project.run('W');
    expect(Object.fromEntries(report.skipped.map(({ source, reason }) => [source, reason]))).toEqual({
      'T1/.env.production': 'likely a secret',
      'T1/settings': 'likely a secret',
      'T1/deploy': 'likely a secret: it holds a private key',
      'T1/notes.md': 'likely a secret: it holds a private key',
      'T1/.git': 'version control data',
      'T1/app/node_modules': 'installed packages',
      'T1/out': 'a link that leads outside the imported folder',
      'T1/out.txt': 'a link that leads outside the imported folder',
      'T1/dangling': 'a link that leads nowhere',
      'T1/loop': 'a link to a folder, which is read under its own name',
    });
    expect(Object.keys(contentsOf(join(project.store, 'tasks')))).toEqual(['T1/files/.env.example', 'T1/task.md']);
  });

  test('reports a name that the store cannot hold, in a dry run too, and goes on', async () => {
    const odd = ['T1/back\\slash.conf', 'T1/line\nbreak.conf'];
    const project = importing({
      'W/Task.list': 'T1 Proxy',
      'W/T1/z.conf': 'z',
      ...Object.fromEntries(odd.map((name) => [`W/${name}`, 'x'])),
    });
    for (const report of [await project.run('W', { dry_run: true }), await project.run('W')]) {
      expect(reasonsFor(odd[0], report)).toContain("cannot be an attachment's name");
      expect(reasonsFor(odd[1], report)).toContain('control character');
    }
    expect(project.read('tasks/T1/files/z.conf')).toBe('z');
  });

  test.each(['\n', '\n\n'])(
    'keeps a pasted log with %j between lines, and finds the decision after it',
    async (end) => {
      const log = `2024-03-01T10:00:00 [warn] *1 upstream_timed_out [a](b \`x${end}`.repeat(18_000);
      const project = importing({
        'W/Task.list': 'T1 Proxy',
        'W/T1/README.md': `${log}\n## Decisions\n- Raise the timeout.\n`,
      });
      await project.run('W');
      expect(project.body('T1').startsWith(log)).toBe(true);
      expect(project.all('decision').map(({ title, status }) => [title, status])).toEqual([
        ['Raise the timeout', 'active'],
      ]);
    },
  );

  test('is known without a list by its folders, but is not made of a project with one such name', async () => {
    const project = importing({
      'Old/T1/a.md': '# A',
      'Old/T2/a.md': '# B',
      'T5/model.py': 'x',
      't3-app/a.ts': 'x',
      'src/a.ts': 'x',
    });
    expect((await project.run()).records).toEqual([]);
    await project.run('Old');
    expect(project.all('task').map(({ title }) => title)).toEqual(['A', 'B']);
  });

  test("makes no rule of a loose note, and refuses one task's folder alone", async () => {
    const project = importing({
      'W/Task.list': 'T1 Proxy',
      'W/T1/a.md': 'A',
      'W/firewall.md': '# Firewall rules\nAllow 443.',
    });
    expect(reasonsFor('firewall.md', await project.run('W'))).toBe('not in a format that can be imported');
    await expect(project.run('W/T1')).rejects.toThrow('is one task of a Workspace');
  });

  test('is read whole when its list is named, and records the host', async () => {
    const project = importing({
      'W/Task.list': 'T1 Proxy',
      'W/T1/notes.md': 'Decision: test first.',
      'W/other.txt': 'x',
    });
    const report = await project.run('W/Task.list', { host: 'VPS', global: true });
    expect(report.records.map(({ id, source }) => `${id} ${source}`)).toEqual([
      'global:T1 Task.list',
      'global:T1 T1/notes.md',
      'global:D1 T1/notes.md',
    ]);
    expect(project.record('global:T1').hosts).toEqual(['vps']);
    expect(project.record('global:D1')).toMatchObject({ from: 'global:T1', hosts: [] });
  });
});

describe('decisions in notes', () => {
  async function decisionsIn(note, line = 'T1 Proxy') {
    const project = importing({ 'W/Task.list': line, 'W/T1/notes.md': note });
    await project.run('W');
    return project.all('decision').map((decision) => ({ ...decision, body: project.body(decision.id) }));
  }

  test.each([
    ['## 결정 사항\n- 하나를 한다.\n- 둘을 한다.\n## 결과\n- 셋', ['하나를 한다', '둘을 한다']],
    ['## 3. Key decisions\nWe agreed on:\n\n1. Use A\n2. Use B', ['Use A', 'Use B']],
    ['決定事項\n----\nAを使う。', ['Aを使う']],
    ['# Decisions\n- Use A', ['Use A']],
    ['Text.\n**Decision:** use A.\nMore text.\n- 규칙: B를 쓴다', ['use A', 'B를 쓴다']],
    ['결정 사항:\n- A를 쓴다\n- B를 쓴다\n\n그 밖의 글\n\n- 목록', ['A를 쓴다', 'B를 쓴다']],
    ['※ 규칙 : A를 쓴다\n결정 - B를 쓴다\n📌 Decision: use C', ['A를 쓴다', 'B를 쓴다', 'use C']],
    ['메모\n■ 결정 사항\n- A를 쓴다\n  - 이유: 빠르다\n■ 할 일\n- B', ['A를 쓴다']],
    ['**Decisions**\n\n- Use A', ['Use A']],
    [
      '## Decisions\n| # | 항목 | 결정 | 이유 |\n|-|-|-|-|\n| 1 | bantime | 하루 | 많음 |\n| 2 | backend | systemd | |',
      ['bantime: 하루', 'backend: systemd'],
    ],
    [
      'Decision: restart the database during working hours only\nafter a backup.\nmore text',
      ['restart the database during working hours only after a backup'],
    ],
    ['[결정] A를 쓴다', ['A를 쓴다']],
    ['### Decision: use A\nBecause.', ['use A']],
    ['## Decisions\n- None\n', []],
    ['```\nDecision: in code\nrule: allow\n```\nThe decision: was hard.', []],
  ])('are found in %j', async (note, titles) => {
    expect((await decisionsIn(note)).map(({ title, status }) => [title, status])).toEqual(
      titles.map((title) => [title, 'active']),
    );
  });

  test('take their triggers and their reasons', async () => {
    const [first, second] = await decisionsIn(
      '## Decisions\n- Test first. A bad reload is costly.\n  - Even at night.\n### Use DNS\nWhen: renewing, or issuing\nPaths: `tls/**`, *.pem\n\nPort 80 is shut.',
    );
    expect(first).toMatchObject({ title: 'Test first', body: 'A bad reload is costly.\n- Even at night.', from: 'T1' });
    expect(second).toMatchObject({
      when: ['renewing, or issuing'],
      paths: ['tls/**', '*.pem'],
      body: 'Port 80 is shut.',
    });
  });

  test.each([
    ['Decision: maybe move to Caddy', 'T1 Proxy'],
    ['결정: Caddy로 옮길까?', 'T1 Proxy'],
    ['## Decisions\n- [ ] Move to Caddy', 'T1 Proxy'],
    ['결정: Caddy는 나중에 검토', 'T1 Proxy'],
    ['## Decisions\n| Tool | Cost |\n|-|-|\n| Caddy | low |', 'T1 Proxy'],
    ['## Rules\n- allow 443', 'T1 Firewall'],
    ['Decision: move to Caddy', 'T1 Proxy (cancelled)'],
  ])('are only proposed where there is doubt: %j in %s', async (note, line) => {
    expect(await decisionsIn(note, line)).toMatchObject([{ status: 'proposed' }]);
  });

  test('apply to what their task was about, unless they say when', async () => {
    const decisions = await decisionsIn(
      '결정: 사무실 IP만 허용한다\n\n결정: 막는다\nWhen: xmlrpc',
      'T1 wp-admin 접근 제한',
    );
    expect(decisions.map(({ when }) => when)).toEqual([['wp-admin 접근 제한'], ['xmlrpc']]);
  });

  test('are obsolete when struck through', async () => {
    expect(await decisionsIn('## Decisions\n- ~~Use Apache.~~')).toMatchObject([
      { title: 'Use Apache', status: 'obsolete' },
    ]);
  });
});
