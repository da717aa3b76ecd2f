import { describe, expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { markdown, writeFiles } from '../support/scratch.js';
import { CLIENTS } from './clients.js';
import { machineWith } from './machine.js';

/** Each body holds a word of its own, such as `xxprompt`, so that counting it in a request shows how often it came. */
const DECISIONS = {
  briefing: [{ title: 'Answer briefly', always: true }, 'Keep answers short.'],
  prompt: [{ title: 'Renew with acme.sh', keywords: ['certificate'] }, 'Port 80 is closed.'],
  command: [{ title: 'Mind the kernel', commands: ['uname'] }, 'The release is pinned.'],
  path: [{ title: 'Test before a reload', paths: ['deploy/**'] }, 'One typo takes three sites down.'],
  denied: [{ title: 'Never make the flag', commands: ['touch *forbidden*'], enforce: 'deny' }, 'It halts billing.'],
  frozen: [{ title: 'Leave the ledger alone', paths: ['ledger/**'], enforce: 'deny' }, 'Auditors signed it.'],
  careful: [{ title: 'Think before marking', commands: ['touch *careful*'], enforce: 'read-first' }, 'It is public.'],
  error: [{ title: 'EADDRINUSE means the old worker is alive', keywords: ['EADDRINUSE'] }, 'Stop the worker.'],
  followup: [{ title: 'Snapshot before pruning volumes', keywords: ['volumes'] }, 'They hold uploads.'],
  subtask: [{ title: 'Open ports through ufw', keywords: ['firewall'] }, 'Raw rules get lost.'],
  shared: [{ title: 'Work as the service account', commands: ['whoami'] }, 'Root owns nothing here.'],
  asked: [{ title: 'Dump with one transaction', keywords: ['mysqldump'] }, 'Locks stall the shop.'],
  // So long that the briefing's index has room only for titles, and every body has to come by a trigger.
  unrelated: [{ title: 'History of the orchard' }, 'Pears grew along the southern wall for years. '.repeat(250)],
};
const RECORDS = {
  'tasks/T1/task.md': markdown({ title: 'Paint the fence' }, '## Goal\nxxgoal'),
  ...Object.fromEntries(
    Object.entries(DECISIONS).map(([name, [keys, body]], at) => [
      `decisions/D${at + 1}.md`,
      markdown(keys, `xx${name} ${body}`),
    ]),
  ),
};
const PROMPT = 'Please renew the certificate';
const FAILING_SCRIPT = 'echo "Error: listen EADDRINUSE: address already in use :::3000" >&2\nexit 1\n';

const timesIn = (request, text) => request.text.split(text).length - 1;

/** Checks how often each of these decisions is in the request. A failure does not end the conversation's other checks. */
function expectCounts(request, counts, when = 'at the end') {
  const found = Object.fromEntries(Object.keys(counts).map((name) => [name, timesIn(request, `xx${name}`)]));
  expect.soft(found, `${when}, found ${JSON.stringify(found)}`).toEqual(counts);
}

const write = (tool, args) => ({ tool: 'write_workgraph', args: { tool, args } });
const read = (tool, args) => ({ tool: 'read_workgraph', args: { tool, args } });

describe.each(CLIENTS.map((client) => [client.name, client]))('%s', (_name, client) => {
  const only = (...names) => (names.includes(client.name) ? test : () => undefined);

  test('lean tools, triggers, guards, errors, a follow-up and a resume', async () => {
    const machine = await machineWith(client, RECORDS);
    writeFiles(machine.project.root, { 'go.sh': FAILING_SCRIPT });
    const { first, last, after } = await machine.turn(PROMPT, {
      main: [
        { shell: 'uname', as: 'command' },
        { shell: 'uname -r' },
        { write: 'deploy/site.conf', as: 'path' },
        { shell: 'touch forbidden.txt', as: 'denied' },
        { write: 'ledger/2026.csv', as: 'frozen' },
        { shell: 'touch careful-1.txt', as: 'careful' },
        { shell: 'touch careful-2.txt' },
        { shell: 'sh go.sh', as: 'error' },
        { shell: 'sh go.sh' },
        { tool: 'get_context', args: { query: 'mysqldump' }, as: 'asked' },
        write('save_decision', { title: 'Tag each release', body: 'xxsaved', keywords: ['changelog'] }),
        { ...read('read_records', { ids: ['T1'] }), as: 'goal' },
        write('update_task', { id: 'T1', activate: true }),
        { text: 'The disk is nearly full. Shall I prune the docker volumes?' },
      ],
    });
    expectCounts(first, { briefing: 1, prompt: 1, command: 0, error: 0, asked: 0, unrelated: 0 }, 'at the start');
    expect.soft(timesIn(first, 'History of the orchard'), "the briefing's index").toBe(1);
    expect.soft(timesIn(first, 'Where there is a .workgraph folder'), 'the block').toBe(1);
    for (const name of ['command', 'path', 'denied', 'frozen', 'careful', 'error', 'asked', 'goal']) {
      expectCounts(after[name], { [name]: 1 }, 'right after its step');
    }
    const once = { briefing: 1, prompt: 1, command: 1, path: 1, careful: 1, error: 1, asked: 1, unrelated: 0 };
    expectCounts(last, { ...once, followup: 0 }, 'at the end of the turn');
    const made = ['deploy/site.conf', 'forbidden.txt', 'ledger/2026.csv', 'careful-1.txt', 'careful-2.txt'];
    expect.soft(made.filter(machine.has)).toEqual(['deploy/site.conf', 'careful-2.txt']);
    expect.soft(cli(machine.project, ['context', 'changelog']).stdout).toContain('xxsaved');
    expect.soft(machine.project.read('tasks/T1/task.md')).toContain('status: active');

    const resumed = await machine.turn('ok do it', { main: [{ shell: 'uname' }] }, { resume: true });
    expectCounts(resumed.first, { followup: 1 }, 'with a short follow-up');
    // On a resume, Gemini CLI drops what hooks added to prompts. Such a decision has to come again when it applies.
    const kept = client.name === 'gemini' ? 0 : 1;
    expectCounts(resumed.last, { ...once, prompt: kept, followup: 1 }, 'after a resume');
    const forked = await machine.turn(`${PROMPT} again`, { main: [{ shell: 'uname' }] }, { resume: true, fork: true });
    expectCounts(forked.last, { ...once, followup: kept }, 'after a fork, or a second resume where there is none');
  });

  test('plain tools, and a subagent with a memory of its own', async () => {
    const machine = await machineWith(client, RECORDS, { profile: 'plain' });
    const { ofKind, last, after } = await machine.turn(PROMPT, {
      main: [
        { tool: 'create_tasks', args: { tasks: [{ title: 'Oil the gate' }] } },
        { tool: 'get_context', args: { query: 'mysqldump' }, as: 'asked' },
        { shell: 'uname' },
        { subagent: 'change the firewall' },
        { shell: 'whoami' },
        { shell: 'touch careful-3.txt' },
      ],
      subagent: [
        { shell: 'uname' },
        { shell: 'whoami' },
        { shell: 'touch forbidden.txt' },
        { shell: 'touch careful-1.txt' },
        { shell: 'touch careful-2.txt' },
      ],
    });
    expectCounts(after.asked, { asked: 1 }, 'through get_context');
    expect.soft(machine.project.read('tasks/T2/task.md')).toContain('Oil the gate');
    const inSubagent = { briefing: 1, subtask: 1, command: 1, shared: 1, denied: 1, careful: 1 };
    expectCounts(ofKind('subagent').at(-1), inSubagent, 'in the subagent');
    expectCounts(last, { briefing: 1, command: 1, shared: 1, careful: 1 }, 'in the parent');
    const made = ['forbidden.txt', 'careful-1.txt', 'careful-2.txt', 'careful-3.txt'];
    expect.soft(made.filter(machine.has)).toEqual(['careful-2.txt']);
  });

  only(
    'claude',
    'codex',
    'opencode',
  )('a compaction in the middle of a turn', async () => {
    const machine = await machineWith(client, RECORDS);
    const { ofKind, after, last } = await machine.turn(PROMPT, {
      main: [{ shell: 'uname' }, { shell: 'true' }, { shell: 'true', isFull: true, as: 'full' }, { shell: 'uname' }],
    });
    expect(ofKind('compaction')).toHaveLength(1);
    expectCounts(after.full, { briefing: 1, prompt: 1 }, 'right after the compaction');
    expectCounts(last, { briefing: 1, prompt: 1, command: 1 }, 'at the end');
  });

  test('tools over HTTP, with an entry that setup leaves as it is', async () => {
    const machine = await machineWith(client, RECORDS, { overHttp: true });
    const main = [
      { tool: 'get_context', args: { query: 'mysqldump' } },
      { tool: 'update_task', args: { id: 'T1', activate: true } },
    ];
    expectCounts((await machine.turn(PROMPT, { main })).last, { briefing: 1, asked: 1 });
    expect(machine.project.read('tasks/T1/task.md')).toContain('status: active');
  });

  // Gemini CLI reads no project settings from a folder above, so only the user's settings reach it there.
  only('gemini')('started in a subfolder with project settings, the person and the agent are warned', async () => {
    const machine = await machineWith(client, RECORDS);
    for (const { stdout } of [machine.setup, cli(machine.project, ['doctor'])])
      expect(stdout).toMatch(/Started in a subfolder.*--user/);
    const { first } = await machine.turn(PROMPT, {}, { folder: 'app' });
    expectCounts(first, { briefing: 0 });
    expect(first.text).toMatch(/guards are off/);
  });

  test('started in a subfolder', async () => {
    const machine = await machineWith(client, RECORDS, { setupArgs: client.name === 'gemini' ? ['--user'] : [] });
    const main = [{ shell: 'touch forbidden.txt' }, { tool: 'get_context', args: { query: 'mysqldump' } }];
    const { last } = await machine.turn(PROMPT, { main }, { folder: 'app' });
    expect.soft(machine.has('app/forbidden.txt')).toBe(false);
    expectCounts(last, { briefing: 1, prompt: 1, denied: 1, asked: 1 });
  });

  test('in a clone on a machine without ctxstore', async () => {
    const machine = await machineWith(client, RECORDS);
    machine.uninstall();
    const { last, output } = await machine.turn(PROMPT, { main: [{ shell: 'touch fine.txt' }] });
    expect(machine.has('fine.txt')).toBe(true);
    expect(last.text + output).not.toMatch(/ctxstore: (?:command )?not found|hook.{0,40}(?:failed|error)/i);
    expect(last.text).toContain('.workgraph/decisions');
  });

  only('codex')('with hooks that are not approved, the briefing and doctor say so', async () => {
    const machine = await machineWith(client, RECORDS, { profile: 'plain' });
    const main = [
      { listTools: true, as: 'listed' },
      { tool: 'check_workgraph_updates', args: {} },
    ];
    const { first, last, after } = await machine.turn(PROMPT, { main }, { areHooksApproved: false });
    expectCounts(first, { briefing: 0 });
    expect.soft(timesIn(after.listed, 'mcp__ctxstore__update_task')).toBeGreaterThan(0);
    expect.soft(timesIn(after.listed, 'Work in small turns'), 'the long instructions').toBe(0);
    expectCounts(last, { briefing: 1 });
    expect.soft(last.text).toMatch(/hooks have not run/i);
    expect.soft(cli(machine.project, ['doctor']).stdout).toMatch(/hooks have not run/i);
  });

  only('codex')('a forked subagent is told nothing twice', async () => {
    const machine = await machineWith(client, RECORDS);
    const { ofKind } = await machine.turn(PROMPT, {
      main: [{ shell: 'uname' }, { subagent: 'change the firewall', fork: true }],
      subagent: [{ shell: 'uname' }],
    });
    expectCounts(ofKind('subagent').at(-1), { briefing: 1, prompt: 1, command: 1, subtask: 1 });
  });

  only('claude')('the tidy prompt is a slash command', async () => {
    const machine = await machineWith(client, RECORDS);
    expect((await machine.turn('/mcp__ctxstore__tidy', {})).first.text).toContain('upkeep queue');
  });

  only('gemini')('a mention, a compaction and /clear in the interactive client', async () => {
    const machine = await machineWith(client, RECORDS);
    const type = await machine.interactive('1 MCP server');
    const say = (line, steps, end) => type(line, { main: [...steps, { text: end }] }, end);
    const mention = await say('Read @ctxstore:record://T1 please', [{ shell: 'uname' }], 'First over');
    expectCounts(mention.last, { briefing: 1, goal: 1, command: 1 }, 'with a mention');
    const steps = [{ shell: 'true' }, { shell: 'true', isFull: true }, { shell: 'true' }, { shell: 'uname' }];
    const compacted = await say(PROMPT, steps, 'Second over');
    expect(compacted.ofKind('compaction')).not.toHaveLength(0);
    expectCounts(compacted.last, { briefing: 1, command: 1 }, 'after the compaction');
    // Gemini CLI may keep the newest messages, and does not say which. So the prompt's decision is sent again anyway.
    expect.soft(timesIn(compacted.last, 'xxprompt')).toBeOneOf([1, 2]);
    await type('/clear', {}, 'Type your message');
    expectCounts((await say(PROMPT, [], 'Third over')).last, { briefing: 1, prompt: 1, command: 0 }, 'after /clear');
  });
});
