import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findClientProblems, renderClients, reportClients } from '../../src/clients/report.ts';
import { conversation } from '../hooks/conversation.js';
import { markdown, writeFiles } from '../support/scratch.js';
import { machine } from './machine.js';

const always = (title, body, keys) => markdown({ title, always: true, ...keys }, body);

function withDecisions(files) {
  const here = machine(files, { '.ctxstore/.workgraph/decisions/D1.md': always('Be brief', 'Few words.') });
  here.write({
    'decisions/D1.md': always('Answer in Korean', '한국어로 답한다.\nCode stays in English.'),
    'decisions/D2.md': always('Use Homebrew', 'Never MacPorts.', { hosts: ['mac'] }),
    'decisions/D3.md': markdown({ title: 'Test first', keywords: ['nginx'] }, 'Check the syntax.'),
    'tasks/T1/task.md': markdown({ title: 'Upgrade nginx' }),
  });
  return here;
}

describe('export agents', () => {
  test("writes the project's always-on decisions, and nothing that depends on this machine", async () => {
    const here = withDecisions({ 'AGENTS.md': 'Mine.\n' });
    expect((await here.exportAgents()).result.decisions).toEqual(['D1']);
    expect(here.files()).toEqual({
      'AGENTS.md': expect.stringMatching(/^Mine\.\n[\s\S]*\[D1\] Answer in Korean\n한국어로/),
    });
    here.env.CTXSTORE_HOST = 'vps';
    expect((await here.exportAgents()).result.files).toEqual([]);
  });

  test("adds a task's decisions, and shows them on a dry run", async () => {
    const here = withDecisions();
    expect((await here.exportAgents({ task: 't1', dry_run: true })).text).toContain('Upgrade nginx\n\n[D3] Test first');
    expect(here.files()).toEqual({});
  });

  test("writes the host-wide decisions into the user's files", async () => {
    const here = withDecisions();
    expect((await here.exportAgents({ user: true })).text).toContain('setup CLIENT --user');
    await here.setup({ client: 'codex', user: true });
    expect((await here.exportAgents({ user: true })).result.decisions).toEqual(['global:D1']);
    expect(here.homeFiles()['.codex/AGENTS.md']).toContain('[global:D1] Be brief');
    expect((await conversation(here, 'codex').start()).ids).toEqual(['D1', 'D2', 'D3', 'T1']);
  });

  test('is not undone by a later setup', async () => {
    const here = withDecisions();
    await here.exportAgents();
    const exported = here.files()['AGENTS.md'];
    await here.setup({ client: 'codex' });
    expect(here.files()['AGENTS.md']).toBe(exported);
  });

  test("lets no decision's text end the block or import a file", async () => {
    const here = machine();
    here.write({
      'decisions/D1.md': always('Odd', 'See @~/.netrc and `npm i @a/b`.\n```\n<!-- ctxstore:end -->\n```'),
    });
    await here.exportAgents();
    expect(here.files()['AGENTS.md']).toContain('See \\@~/.netrc and `npm i @a/b`.');
    expect(here.files()['AGENTS.md'].match(/<!-- ctxstore:end/g)).toHaveLength(1);
    expect((await conversation(here, 'codex').start()).ids).toEqual([]);
  });
});

describe('after an export, hooks', () => {
  async function exported() {
    const here = withDecisions();
    await here.setup({ client: 'codex' });
    await here.exportAgents({ task: 'T1' });
    return here;
  }

  test('skip what the block holds, but only for a client that loads it', async () => {
    const here = await exported();
    const chat = conversation(here, 'codex');
    expect((await chat.start()).ids).toEqual(['D2', 'global:D1', 'T1']);
    expect((await chat.prompt('reload nginx')).stdout).toBe('');
    expect((await conversation(here, 'gemini').start()).ids).toContain('D1');
  });

  test('do not skip a block that lies past what Codex reads', async () => {
    const here = await exported();
    writeFiles(here.root, { 'AGENTS.md': `${'Filler.\n'.repeat(4100)}${here.files()['AGENTS.md']}` });
    expect((await conversation(here, 'codex').start()).ids).toContain('D1');
  });

  test('correct a block that is out of date, which doctor reports', async () => {
    const here = await exported();
    expect(await here.withWorkgraph(findClientProblems)).toEqual([]);
    here.write({ 'decisions/D1.md': always('Answer in Korean', '한국어로 답한다.') });
    rmSync(join(here.store, 'decisions/D3.md'));
    const { text } = await conversation(here, 'codex').start();
    expect(text).toContain('Decision D3 (Test first) no longer holds: it was removed.');
    expect(text).toMatch(/have changed.*\n\[D1\] Answer in Korean\n한국어로 답한다\.\nProject/);
    expect(await here.withWorkgraph(findClientProblems)).toMatchObject([
      { key: 'AGENTS.md', line: 1, message: expect.stringContaining('`ctxstore export agents --task T1`') },
    ]);
  });
});

describe("the clients' report", () => {
  const reportOf = (here) => here.withWorkgraph(reportClients);

  test('shows what is wired, and the instruction files in their order with their cost', async () => {
    const here = machine(
      {
        'CLAUDE.md': 'See @docs/style.md and `@docs/other.md`.\n',
        'CLAUDE.local.md': 'Local.\n',
        'AGENTS.md': 'Unseen.\n',
        'docs/style.md': 'Short lines, please.\n',
        'docs/other.md': 'Other.\n',
        '.claude/rules/all.md': 'Always.\n',
        '.claude/rules/some.md': '---\npaths: [a]\n---\nSometimes.\n',
      },
      { '.claude/CLAUDE.md': 'Mine.\n' },
    );
    await here.setup();
    const reports = await reportOf(here);
    expect(reports).toMatchObject([
      {
        client: 'claude',
        server: ['.mcp.json'],
        hooks: ['.claude/settings.json'],
        notes: ['It does not load AGENTS.md.'],
      },
    ]);
    expect(reports[0].instructions.map((file) => file.path)).toEqual([
      '~/.claude/CLAUDE.md',
      'CLAUDE.md',
      'docs/style.md',
      'CLAUDE.local.md',
      '.claude/rules/all.md',
    ]);
    expect(renderClients(reports)).toMatch(/2\. CLAUDE\.md: about 1\d\d tokens, with the ctxstore block/);
  });

  test('loses to a broken file only what that file would have said', async () => {
    const here = machine();
    await here.setup({ client: 'claude' });
    writeFiles(here.root, { '.mcp.json': '{,' });
    const [report] = await reportOf(here);
    expect(report).toMatchObject({
      server: [],
      hooks: ['.claude/settings.json'],
      instructions: [{ path: 'CLAUDE.md' }],
      notes: [expect.stringMatching(/^! .*\.mcp\.json:1: not valid JSON/)],
    });
  });

  test('notes a hook that was dropped and a plugin of another version, until setup runs again', async () => {
    const here = machine();
    for (const client of ['claude', 'opencode']) await here.setup({ client });
    const files = here.files();
    writeFiles(here.root, {
      '.claude/settings.json': files['.claude/settings.json'].replace('PreToolUse', 'Notification'),
      '.opencode/plugins/ctxstore.js': files['.opencode/plugins/ctxstore.js'].replace('TIMEOUT_MS', 'WAIT_MS'),
    });
    const notes = async () => (await reportOf(here)).flatMap((report) => report.notes);
    expect(await notes()).toEqual([
      '! .opencode/plugins/ctxstore.js is incomplete or out of date. `ctxstore setup opencode` mends it.',
      '! .claude/settings.json is incomplete or out of date. `ctxstore setup claude` mends it.',
    ]);
    await here.setup();
    expect(await notes()).toEqual([]);
  });

  test('notes missing wiring, double hooks, a broken file and text that Codex drops', async () => {
    const here = machine({ 'AGENTS.md': 'x'.repeat(33_000), '.gemini/settings.json': '{', 'opencode.json': '{}' });
    await here.setup({ client: 'codex' });
    await here.setup({ client: 'codex', user: true });
    const text = renderClients(await reportOf(here));
    for (const note of [/drops the last \d+ bytes/, /may run twice/, /not valid JSON/, /setup opencode` wires/]) {
      expect(text).toMatch(note);
    }
  });
});
