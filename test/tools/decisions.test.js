import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';

const decision = (title, keys = {}) => markdown({ title, ...keys }, `Body of ${title}.`);

test('a chain of replaced decisions leads to its end, which says what it replaces', async () => {
  const project = scratchProject({ 'decisions/D1.md': decision('Use ufw', { keywords: ['ufw'] }) });
  const { call } = open(project);
  await call('save_decision', { title: 'Use iptables', keywords: ['iptables'], supersedes: ['D1'] });
  const saved = await call('save_decision', { title: 'Use nftables', keywords: ['nftables'], supersedes: 'd2' });
  expect(saved.text.split('\n')[0]).toBe('[D3] Use nftables (replaces D2, D1)');
  expect((await call('get_context', { query: 'ufw' })).ids).toEqual(['D3']);
  expect(project.read('decisions/D1.md')).toMatch(/status: superseded/);
  expect((await call('search_workgraph', { status: 'superseded' })).text).toContain('[D1] Use ufw (superseded by D3)');
});

test('a typo in the successor revives nothing', async () => {
  const project = scratchProject({ 'decisions/D1.md': decision('Use ufw', { keywords: ['ufw'] }) });
  const { call } = open(project);
  await call('save_decision', { title: 'New', supersedes: ['D1'] });
  project.write({ 'decisions/D2-new.md': '---\nsupersedes: [D1\n---\n' });
  expect((await call('get_context', { query: 'ufw' })).ids).toEqual([]);
});

test('a proposal retires nothing until it is made active', async () => {
  const { call } = open(scratchProject({ 'decisions/D1.md': decision('Use ufw', { keywords: ['ufw'] }) }));
  const proposed = await call('save_decision', {
    title: 'Drop it',
    keywords: ['ufw'],
    status: 'proposed',
    supersedes: ['D1'],
  });
  expect(proposed.text).toContain('[D2] Drop it (proposed; would replace D1)');
  expect((await call('get_context', { query: 'ufw' })).ids).toEqual(['D1', 'D2']);
  await call('save_decision', { id: 'D2', status: 'accepted' });
  expect((await call('get_context', { query: 'ufw' })).ids).toEqual(['D2']);
});

test('a successor limited to a host retires only there, and leaves no mark', async () => {
  const old = decision('Use ufw', { keywords: ['ufw'] });
  const project = scratchProject({ 'decisions/D1.md': old });
  await open(project).call('save_decision', { title: 'Use nftables', hosts: ['vps'], supersedes: ['D1'] });
  const ask = async (host) =>
    (await open(project, { env: { CTXSTORE_HOST: host } }).call('get_context', { query: 'ufw' })).ids;
  expect([await ask('mac'), await ask('vps')]).toEqual([['D1'], ['D2']]);
  expect(project.read('decisions/D1.md')).toBe(old);
});

test('a supersession cycle is refused from a tool, and served as disputed from hand edits', async () => {
  const project = scratchProject({
    'decisions/D1.md': decision('Tabs', { keywords: ['indent'] }),
    'decisions/D2.md': decision('Spaces', { keywords: ['indent'], supersedes: ['D1'] }),
  });
  const { call } = open(project);
  expect((await call('save_decision', { id: 'D1', supersedes: ['D2'] })).text).toContain('D1 → D2 → D1');
  project.write({ 'decisions/D1.md': decision('Tabs', { keywords: ['indent'], supersedes: ['D2'] }) });
  const { text } = await call('get_context', { query: 'indent' });
  expect(text).toContain('[D1] Tabs (disputed with D2)');
  expect(text).toContain('[D2] Spaces (disputed with D1)');
});

test('an exception is served with the decision that it refines', async () => {
  const { call } = open(
    scratchProject({ 'decisions/D1.md': decision('Block other countries', { keywords: ['geoip'] }) }),
  );
  await call('save_decision', { title: 'Webhooks pass', body: 'Stripe calls from abroad.', refines: ['D1'] });
  expect((await call('get_context', { query: 'geoip' })).text).toContain('[D2] Webhooks pass (refines D1)');
  expect((await call('save_decision', { id: 'D1', body: 'Korea only.' })).text).toContain('Affects D2.');
});

test('saving names unknown topics, likely duplicates and credentials', async () => {
  const rule = {
    title: 'Test the nginx config before every reload',
    body: 'Run nginx -t first.',
    when: ['reloading nginx'],
  };
  const { call } = open(scratchProject({ 'topics/nginx.md': '# NGINX\n' }));
  await call('save_decision', rule);
  const again = await call('save_decision', { ...rule, topics: ['ngnix'] });
  expect(again.ids).toEqual(['D2', 'D1']);
  expect(again.text).toContain('! Unknown topic "ngnix": did you mean "nginx"?');
  const leaked = await call('save_decision', {
    title: 'Key',
    body: '-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAABG5vbmU',
  });
  expect(leaked.text).toMatch(/^! What was saved seems to hold/m);
});

test('records made by the product carry a uid, pin what they refer to, and are listed by their host', async () => {
  const project = scratchProject();
  const { call } = open(project);
  await call('create_tasks', { tasks: ['a'] });
  await call('save_decision', { title: 'b', from: 'T1' });
  const uid = /^uid: "?(\w+)/m.exec(project.read('tasks/T1/task.md'))[1];
  expect(project.read('decisions/D1-b.md')).toMatch(new RegExp(`^refs: \\{T1: "?${uid}"?\\}$`, 'm'));
  expect(project.read('hosts/mac.md')).toMatch(new RegExp(`T1 ${uid}`));
});

test("a removed record's id is not issued again", async () => {
  const { call } = open(scratchProject());
  await call('save_decision', { title: 'Mistake' });
  expect((await call('remove_record', { id: 'D1' })).text).toContain('[D1] Mistake (removed)');
  expect((await call('save_decision', { title: 'Another' })).ids).toEqual(['D2']);
});

test('the host-wide store applies in every project, and no project can supersede it', async () => {
  const home = scratchFolder();
  const first = open(scratchProject({}, { home }));
  expect(existsSync(join(home, '.ctxstore/.workgraph'))).toBe(false);
  expect(
    (
      await first.call('save_decision', {
        title: 'Only through the VPN',
        keywords: ['ssh'],
        topics: ['access'],
        global: true,
      })
    ).ids,
  ).toEqual(['global:D1']);
  await first.call('save_topic', { name: 'global:access', aliases: ['doorway'] });
  const second = scratchProject({ 'decisions/D1.md': decision('Local') }, { home });
  writeFiles(join(home, '.ctxstore/.workgraph'), {
    'vocabulary.md': '- ssh: 쉘접속\n',
    'tasks/T3/task.md': '# Harden the zanzibar host\n',
  });
  const { call } = open(second);
  for (const query of ['ssh', '쉘접속', 'doorway'])
    expect((await call('get_context', { query })).ids).toContain('global:D1');
  expect((await call('search_workgraph', { query: 'zanzibar' })).ids).toEqual(['global:T3']);
  expect((await call('save_decision', { title: 'Open it', supersedes: ['global:D1'] })).text).toContain(
    'cannot supersede global:D1',
  );
  await call('save_decision', { title: 'Keys only', supersedes: ['D1'], global: true });
  expect(readFileSync(join(home, '.ctxstore/.workgraph/decisions/D2-keys-only.md'), 'utf8')).toContain(
    'supersedes: [D1]',
  );
  expect((await call('search_workgraph', { kind: 'decision', status: 'active' })).ids).toEqual(['D1', 'global:D2']);
});

test('a topic is one file in any Unicode form, tags its members, and reads as a bundle', async () => {
  const project = scratchProject({
    [`topics/${'인증서'.normalize('NFD')}.md`]: '발급과 갱신\n'.normalize('NFD'),
    'decisions/D1.md': decision('Renew by DNS'),
    'decisions/D2.md': decision('Old', { status: 'obsolete', topics: ['인증서', 'fileless'] }),
  });
  const { call } = open(project);
  await call('save_topic', { name: '인증서', aliases: 'cert, certs', members: ['D1'] });
  expect((await call('search_workgraph', { kind: 'topic' })).ids).toEqual(['인증서']);
  expect((await call('read_records', { ids: ['인증서'] })).text).toMatch(
    /\[D1\] Renew by DNS\nBody of Renew by DNS\.\nNot in force: 1 more/,
  );
  expect((await call('read_records', { ids: ['fileless'] })).ids).toEqual(['fileless']);
});

test("synonyms go to this host's file, once", async () => {
  const project = scratchProject({
    'vocabulary.md': '- snort: ids\n',
    'decisions/D1.md': decision('Rules', { keywords: ['snort'] }),
  });
  const { call } = open(project);
  expect((await call('add_synonyms', { term: 'snort', aliases: ['IDS', '돼지코'] })).text).toBe('snort: 돼지코, ids');
  expect((await call('add_synonyms', { term: 'snort', aliases: '돼지코' })).text).toContain('Nothing changed.');
  expect(project.read('vocabulary.mac.md').trim()).toBe('- snort: 돼지코');
  expect((await call('get_context', { query: '돼지코' })).ids).toEqual(['D1']);
});

test("a host-wide write never takes the project's D1 for global:D1 in silence", async () => {
  const { call } = open(scratchProject({ 'decisions/D1.md': '# Local' }));
  await call('save_decision', { title: 'Unrelated', body: 'Kept', global: true });
  expect((await call('save_decision', { id: 'D1', body: 'Everywhere', global: true })).isError).toBe(true);
  expect((await call('read_records', { ids: ['global:D1'] })).text).toBe('[global:D1] Unrelated\nKept');
  expect((await call('save_decision', { title: 'Detail', refines: ['D1'], global: true })).text).toContain(
    '! D1 was read as global:D1 ("Unrelated")',
  );
});

test.each([{ status: 'rejected' }, { status: 'proposed' }, { hosts: ['vps'] }, { supersedes: [] }])(
  'a successor changed by %j says that the old decision has not come back',
  async (change) => {
    const { call } = open(scratchProject({ 'decisions/D1.md': decision('Old') }));
    await call('save_decision', { title: 'New', supersedes: ['D1'] });
    expect((await call('save_decision', { id: 'D2', ...change })).text).toContain('! D1 stays superseded');
  },
);

test('a decision and its exception are no duplicates, whichever is saved', async () => {
  const title = 'Never force push a shared branch';
  const { call } = open(
    scratchProject({ 'decisions/D1.md': decision(title), 'decisions/D2.md': decision(title, { refines: ['D1'] }) }),
  );
  for (const id of ['D1', 'D2']) expect((await call('save_decision', { id, when: ['pushing'] })).ids).toEqual([id]);
});

test('a topic is read, listed and traced by an alias', async () => {
  const { call } = open(
    scratchProject({
      'topics/tls.md': markdown({ title: 'TLS', aliases: ['SSL Certs'] }),
      'decisions/D1.md': decision('Renew', { topics: ['tls'] }),
    }),
  );
  for (const view of [undefined, 'impact', 'runbook'])
    expect((await call('read_records', { ids: ['ssl certs'], view })).ids).toContain('D1');
  expect((await call('search_workgraph', { topic: 'ssl certs' })).ids).toEqual(['D1', 'tls']);
});

test('a task whose text still states a retired decision says so above it', async () => {
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ title: 'Firewall' }, '## Decisions\n- Use ufw\n- Log drops\n- Block pings'),
    'decisions/D1.md': decision('Use ufw', { from: 'T1' }),
    'decisions/D2.md': decision('Log drops', { from: 'T1' }),
    'decisions/D3.md': decision('Block pings', { from: 'T1', status: 'obsolete' }),
    'decisions/D4.md': decision('Use nftables', { supersedes: ['D1'] }),
  });
  const { call } = open(project);
  const note =
    'Decided here, and not in force: D1 "Use ufw" (superseded by D4), D3 "Block pings" (obsolete)\n## Decisions';
  expect((await call('read_records', { ids: ['T1'] })).text).toContain(note);
  expect((await call('update_task', { id: 'T1', activate: true })).text).toContain(note);
  expect(cli(project, ['brief', 'T1']).stdout).toContain(note);
});
