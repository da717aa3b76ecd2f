import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { open } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { CALLS, conversation } from './conversation.js';

const CLIENTS = Object.keys(CALLS);
const nginx = (body, keys) => markdown({ title: 'Test first', keywords: ['nginx'], ...keys }, body);
const STORE = { 'config.yaml': 'budgets: {index: 0}\n', 'decisions/D1.md': nginx('Check the syntax.') };
const task = (title, goal, keys) => markdown({ title, ...keys }, `## Goal\n${goal}\n\n## Plan\n- [ ] first\n`);
const TASKS = {
  'tasks/T1/task.md': task('Move the blog', 'Behind the proxy.'),
  'tasks/T1/1/task.md': task('Copy the files', 'All of them.'),
  'tasks/T2/task.md': task('Rotate the keys', 'Before March.'),
};

async function afterDelivery(files = STORE) {
  const project = scratchProject(files);
  const chat = conversation(project);
  expect((await chat.prompt('reload nginx')).ids).toContain('D1');
  return { project, chat };
}

describe('a decision', () => {
  test.each(CLIENTS)('reaches %s once, again after an edit, and again after a compaction', async (client) => {
    const project = scratchProject(STORE);
    const chat = conversation(project, client);
    const tenPrompts = async () => {
      let said = '';
      for (let turn = 0; turn < 10; turn++) said += (await chat.prompt(`change nginx, step ${turn}`)).text;
      await chat.answer('Done.');
      return said.match(/Check the \w+/g);
    };
    await chat.start();
    expect(await tenPrompts()).toEqual(['Check the syntax']);
    project.write({ 'decisions/D1.md': nginx('Check the ports.') });
    expect(await tenPrompts()).toEqual(['Check the ports']);
    await (client === 'gemini' ? chat.send('PreCompress', { trigger: 'manual' }) : chat.start('compact'));
    expect(await tenPrompts()).toEqual(['Check the ports']);
  });

  test('is given again to another conversation and to a subagent, but not on a resume', async () => {
    const { project, chat } = await afterDelivery({ 'decisions/D1.md': nginx('Check.', { always: true }) });
    expect((await conversation(project, 'claude', { session_id: 's2' }).start()).ids).toEqual(['D1']);
    const subagent = await conversation(project, 'claude', { agent_id: 'a1' }).send('SubagentStart');
    expect([subagent.json.hookSpecificOutput.hookEventName, subagent.ids]).toEqual(['SubagentStart', ['D1']]);
    expect((await chat.start('resume')).ids).toEqual([]);
  });

  test('that was edited comes with a prompt about something else', async () => {
    const { project, chat } = await afterDelivery();
    project.write({ 'decisions/D1.md': nginx('Check the ports.') });
    expect((await chat.prompt('thanks')).text).toMatch(/have changed.*\n\[D1\] Test first\nCheck the ports\./);
  });

  test('is not sent again for a new trigger, a comment or a new file name', async () => {
    const { project, chat } = await afterDelivery();
    project.write({ 'decisions/D1.md': nginx('Check the syntax. <!-- why? -->', { paths: ['a'] }) });
    renameSync(join(project.store, 'decisions/D1.md'), join(project.store, 'decisions/D1-test.md'));
    expect((await chat.prompt('reload nginx')).stdout).toBe('');
  });

  test.each([
    ['it is now obsolete', [], (project) => project.write({ 'decisions/D1.md': nginx('x', { status: 'obsolete' }) })],
    ['it was removed', [], (project) => rmSync(join(project.store, 'decisions/D1.md'))],
    [
      'it was replaced by D2',
      ['D2'],
      (project) => project.write({ 'decisions/D2.md': markdown({ supersedes: ['D1'] }, '# New') }),
    ],
  ])('is withdrawn once when %s', async (fate, ids, change) => {
    const { project, chat } = await afterDelivery();
    change(project);
    expect(await chat.prompt('thanks')).toMatchObject({
      ids,
      text: expect.stringContaining(`no longer holds: ${fate}.`),
    });
    expect((await chat.prompt('reload nginx')).stdout).toBe('');
  });

  test('whose file breaks is not called withdrawn, and the file is mentioned once', async () => {
    const { project, chat } = await afterDelivery();
    project.write({ 'decisions/D1.md': '---\ntopics: [tls\n---\nText.\n' });
    const { text } = await chat.prompt('thanks');
    expect(text).toMatch(/^! decisions\/D1\.md:\d/m);
    expect(text).not.toContain('no longer');
    expect([(await chat.prompt('thanks')).stdout, (await chat.shell('ls')).stdout]).toEqual(['', '']);
  });

  test.each(['proposed', 'rejected', 'obsolete'])('that is %s is never injected', async (status) => {
    const chat = conversation(scratchProject({ 'decisions/D1.md': nginx('x', { status, paths: ['a'] }) }));
    expect([(await chat.prompt('reload nginx')).stdout, (await chat.edit('a')).stdout]).toEqual(['', '']);
  });

  test('whose body did not fit comes whole later, and one that never fits is not repeated', async () => {
    const long = (word, times) =>
      markdown({ title: word, paths: ['a'] }, `${'Mind the rule. '.repeat(times)}${word} ends.`);
    const files = {
      'decisions/D1.md': long('First', 200),
      'decisions/D2.md': long('Second', 200),
      'decisions/D3.md': long('Third', 2000),
    };
    const chat = conversation(scratchProject(files));
    let said = '';
    for (let turn = 0; turn < 3; turn++) said += (await chat.edit('a')).text;
    expect(said.match(/\w+ ends/g)).toEqual(['First ends', 'Second ends']);
    expect((await chat.edit('a')).stdout).toBe('');
  });

  test('that becomes always-on after the briefing comes with the next prompt', async () => {
    const project = scratchProject(STORE);
    const chat = conversation(project);
    await chat.start();
    project.write({ 'decisions/D2.md': markdown({ always: true }, '# Be brief') });
    expect([(await chat.prompt('thanks')).ids, (await chat.prompt('thanks')).ids]).toEqual([['D2'], []]);
  });

  test('limited to a host comes when the prompt names that host', async () => {
    const chat = conversation(scratchProject({ 'decisions/D1.md': nginx('Check.', { hosts: ['vps'] }) }));
    expect([(await chat.prompt('restart nginx')).ids, (await chat.prompt('restart nginx on vps')).ids]).toEqual([
      [],
      ['D1'],
    ]);
  });

  test('of the host-wide store applies where there is no project store', async () => {
    const [root, home] = [scratchFolder(), scratchFolder()];
    writeFiles(join(home, '.ctxstore/.workgraph'), {
      ...STORE,
      'decisions/D2.md': markdown({ always: true }, '# Be brief'),
    });
    const chat = conversation({ root, env: { HOME: home } });
    expect([(await chat.start()).ids, (await chat.prompt('reload nginx')).ids]).toEqual([['global:D2'], ['global:D1']]);
  });
});

test("Gemini CLI's compaction is told from its transcript, not from the automatic PreCompress", async () => {
  const project = scratchProject({ ...STORE, 'decisions/D2.md': markdown({ always: true }, '# Be brief') });
  const transcript = join(project.home, 'session.jsonl');
  writeFileSync(transcript, '{"type":"user","content":"hello"}\n');
  const chat = conversation(project, 'gemini', { transcript_path: transcript });
  await chat.start();
  await chat.prompt('reload nginx');
  await chat.send('PreCompress', { trigger: 'auto' });
  expect((await chat.prompt('reload nginx')).stdout).toBe('');
  await chat.answer('Done.');
  appendFileSync(transcript, '{"type":"user","content":[{"text":"<state_snapshot>…</state_snapshot>"}]}\n');
  expect((await chat.shell('ls')).ids).toEqual(['D2']);
  expect([(await chat.prompt('reload nginx')).ids, (await chat.prompt('reload nginx')).ids]).toEqual([['D1'], []]);
});

test('a routine that a prompt names gives its steps once', async () => {
  const routine = markdown(
    { title: 'Morning check', aliases: ['아침 점검'] },
    '1. Read the alerts.\n2. Check the disk.',
  );
  const chat = conversation(scratchProject({ 'topics/morning-check.md': routine }));
  expect((await chat.prompt('아침 점검 해줘')).text).toContain('1. Read the alerts.\n2. Check the disk.');
  expect((await chat.prompt('아침 점검 해줘')).stdout).toBe('');
});

describe.each(CLIENTS)("in %s, the conversation's own work", (client) => {
  async function onTurn() {
    const project = scratchProject({ ...STORE, ...TASKS });
    const [chat, server] = [conversation(project, client), open(project)];
    await chat.start();
    await chat.own(server, 'update_task', { id: 't1.1', activate: true });
    return { project, chat, server };
  }

  test('keeps its task when another conversation activates a different one', async () => {
    const { project, chat } = await onTurn();
    await open(project).call('update_task', { id: 'T2', activate: true });
    expect((await chat.start('compact')).text).toContain('Current task:\n[T1.1]');
    expect((await conversation(project, client, { agent_id: 'a' }).start()).text).toContain('Current task:\n[T1.1]');
    expect((await conversation(project, client, { session_id: 's2' }).start()).text).toContain('Current task:\n[T2]');
  });

  test('is not reported back, while an outside change to the task or its parent is, once', async () => {
    const { project, chat, server } = await onTurn();
    await chat.own(server, 'update_task', { id: 'T1.1', check: [1], log: 'Copied.' });
    expect((await chat.prompt('go on')).stdout).toBe('');
    project.write({ 'tasks/T1/task.md': project.read('tasks/T1/task.md').replace('the proxy', 'the CDN') });
    project.write({ 'tasks/T2/task.md': task('Rotate the keys', 'Before May.') });
    expect(await chat.prompt('go on')).toMatchObject({
      ids: ['T1'],
      text: expect.stringMatching(/Goal: Behind the CDN\.$/),
    });
    expect((await chat.prompt('go on')).stdout).toBe('');
  });

  test('does not hide an outside change that came just before it', async () => {
    const { project, chat, server } = await onTurn();
    project.write({ 'tasks/T1/1/task.md': project.read('tasks/T1/1/task.md').replace('All of', 'None of') });
    await chat.own(server, 'update_task', { id: 'T1.1', check: [1] });
    expect((await chat.prompt('go on')).text).toMatch(/\(active\)\nSection Goal: None of them\.$/);
  });

  test('through the command line or the files is known too', async () => {
    const { project, chat, server } = await onTurn();
    const start = async () => (await server.call('update_task', { id: 'T2', activate: true })).text;
    await chat.shell('cd . && ctxstore --root . task start T2', start);
    await open(project).call('update_task', { id: 'T1', activate: true });
    await chat.edit('.workgraph/tasks/T2/task.md', () =>
      project.write({ 'tasks/T2/task.md': project.read('tasks/T2/task.md').replace('March', 'May') }),
    );
    expect((await chat.prompt('go on')).stdout).toBe('');
    expect((await chat.start('compact')).text).toContain('Current task:\n[T2]');
  });

  test('counts a decision as delivered when it was read in full or written, not when it was listed', async () => {
    const { project, chat, server } = await onTurn();
    await chat.own(server, 'get_context', { query: 'nginx' });
    expect((await chat.prompt('reload nginx')).stdout).toBe('');
    const decision = { title: 'Use the linter', body: 'It checks more.', keywords: ['nginx'], supersedes: ['D1'] };
    await chat.own(server, 'save_decision', decision);
    await chat.own(server, 'save_decision', { id: 'D2', title: 'Use the new linter' });
    expect((await chat.prompt('reload nginx')).stdout).toBe('');
    const other = conversation(project, client, { session_id: 's2' });
    await other.own(server, 'search_workgraph', { query: 'linter' });
    expect((await other.prompt('reload nginx')).ids).toEqual(['D2']);
  });
});
