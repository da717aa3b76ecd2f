import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { writeFiles } from '../support/scratch.js';
import { machine } from './machine.js';

const CLIENTS = ['claude', 'codex', 'gemini', 'opencode'];
const BLOCK = /<!-- ctxstore:start[\s\S]*?<!-- ctxstore:end -->/g;
const withBlocks = (files) => Object.keys(files).flatMap((name) => (files[name].match(BLOCK) ?? []).map(() => name));

async function setupAll(here, input = {}) {
  for (const client of CLIENTS) expect((await here.setup({ client, ...input })).error).toBeUndefined();
}

describe('in a new project', () => {
  test('Claude Code gets the server and the hooks, and no permission', async () => {
    const here = machine();
    const { text } = await here.setup({ client: 'claude' });
    const hooks = [
      { type: 'command', command: 'command -v ctxstore >/dev/null && ctxstore hook claude || true', timeout: 20 },
    ];
    expect(JSON.parse(here.files()['.mcp.json'])).toEqual({
      mcpServers: { ctxstore: { type: 'stdio', command: 'ctxstore', args: ['mcp', '--lean'], alwaysLoad: true } },
    });
    expect(JSON.parse(here.files()['.claude/settings.json'])).toEqual({
      hooks: {
        SessionStart: [{ hooks }],
        SubagentStart: [{ hooks }],
        UserPromptSubmit: [{ hooks }],
        PreToolUse: [
          { matcher: '^(Bash|Edit|MultiEdit|Write|NotebookEdit|Read|Agent|Task|mcp__ctxstore__.*)$', hooks },
        ],
        PostToolUse: [{ matcher: '^(Bash|Edit|MultiEdit|Write|NotebookEdit|mcp__ctxstore__.*)$', hooks }],
        PostToolUseFailure: [{ matcher: '^(Bash|mcp__ctxstore__.*)$', hooks }],
        Stop: [{ hooks }],
      },
    });
    expect(text).toContain('approve the ctxstore server');
  });

  test('Codex is told which variables to pass on, and the person where to approve the hooks', async () => {
    const here = machine();
    expect((await here.setup({ client: 'codex' })).text).toContain('/hooks');
    expect(here.files()['.codex/config.toml']).toBe(
      '[mcp_servers.ctxstore]\ncommand = "ctxstore"\nargs = ["mcp", "--lean"]\nenv_vars = ["CTXSTORE_HOME", "CTXSTORE_HOST", "CTXSTORE_ROOT", "CTXSTORE_MODEL_KEY"]\n',
    );
    const { PreToolUse } = JSON.parse(here.files()['.codex/hooks.json']).hooks;
    expect(PreToolUse[0].matcher).toBe('^(Bash|apply_patch|spawn_agent|collaborationspawn_agent|mcp__ctxstore__.*)$');
  });

  test('Gemini CLI gets milliseconds, and a command that cannot block it', async () => {
    const here = machine();
    await here.setup({ client: 'gemini' });
    const { mcpServers, hooks } = JSON.parse(here.files()['.gemini/settings.json']);
    expect(mcpServers).toEqual({ ctxstore: { command: 'ctxstore', args: ['mcp', '--lean'] } });
    expect(Object.keys(hooks)).toEqual([
      'SessionStart',
      'BeforeAgent',
      'BeforeTool',
      'AfterTool',
      'AfterAgent',
      'PreCompress',
    ]);
    const handler = {
      type: 'command',
      name: 'ctxstore',
      command: 'command -v ctxstore >/dev/null && ctxstore hook gemini || true',
      timeout: 20_000,
    };
    expect([hooks.SessionStart, hooks.PreCompress]).toEqual([
      [{ hooks: [handler] }],
      [{ matcher: 'manual', hooks: [handler] }],
    ]);
  });

  test('the built command makes the store, names the host, and installs the opencode plugin', () => {
    const here = machine();
    rmSync(here.store, { recursive: true });
    expect(cli(here, ['setup', 'opencode', '--host', 'VPS']).status).toBe(0);
    expect(Object.keys(here.files())).toEqual(['.opencode/plugins/ctxstore.js', 'AGENTS.md', 'opencode.json']);
    expect(JSON.parse(here.files()['opencode.json']).mcp.ctxstore.command).toEqual(['ctxstore', 'mcp', '--lean']);
    expect(cli(here, ['status'], { env: { CTXSTORE_HOST: '' } }).stdout).toContain('on host vps');
  });

  test('no file holds a path of this machine, and the block takes at most 150 tokens', async () => {
    const here = machine();
    await setupAll(here);
    const everything = Object.values(here.files()).join('\n');
    for (const path of [here.root, here.home, here.env.PATH, process.execPath]) expect(everything).not.toContain(path);
    expect(encode(everything.match(BLOCK)[0]).length).toBeLessThanOrEqual(150);
  });

  test('a dry run lists the files and writes nothing', async () => {
    const here = machine();
    rmSync(here.store, { recursive: true });
    const { text } = await here.setup({ client: 'gemini', dry_run: true, host: 'vps' });
    expect(text).toMatch(/created \.workgraph\/\n.*created \.gemini\/settings\.json\n.*created GEMINI\.md/);
    expect([readdirSync(here.root), existsSync(join(here.home, '.ctxstore/host'))]).toEqual([[], false]);
  });

  test('removal leaves nothing but the store', async () => {
    const here = machine();
    await setupAll(here);
    await here.setup({ remove: true });
    expect(readdirSync(here.root)).toEqual(['.workgraph']);
  });
});

test('clients are found by their files or programs, and finding none is an error', async () => {
  const here = machine({ 'GEMINI.md': 'Mine.\n' }, { '.codex/auth.json': '{}' });
  expect((await here.setup()).result.clients).toEqual(['codex', 'gemini']);
  expect((await machine().setup()).text).toContain('`ctxstore setup claude codex gemini opencode`');
});

test('one command sets up several clients, as one command for each would', async () => {
  const [together, apart] = [machine({ 'AGENTS.md': 'Mine.\n' }), machine({ 'AGENTS.md': 'Mine.\n' })];
  expect(cli(together, ['setup', ...CLIENTS, 'Claude']).stdout).toContain(
    'Claude Code, Codex, Gemini CLI, opencode in',
  );
  await setupAll(apart);
  expect(together.files()).toEqual(apart.files());
});

test('removing one level says that the other is still set up', async () => {
  const here = machine();
  await here.setup({ client: 'codex', user: true });
  expect((await here.setup({ remove: true })).warnings).toEqual([
    'Codex: still set up for this user. Add --user to remove that.',
  ]);
  expect((await here.setup({ remove: true, user: true })).warnings).toEqual([]);
});

test('it names the project, which may lie above the working folder, and the host', async () => {
  const here = machine({ 'sub/a': '' });
  const { stdout } = cli({ ...here, root: join(here.root, 'sub') }, ['setup', 'claude', '--host', 'VPS'], {
    env: { CTXSTORE_HOST: '' },
  });
  expect(stdout).toContain(`Set up Claude Code in ${here.root}:`);
  expect(stdout).toContain('This host is "vps".');
});

test("the home folder is no project, since its settings are the user's own", async () => {
  const here = machine();
  here.env.HOME = here.root;
  expect((await here.setup({ client: 'claude', user: true })).warnings).toEqual([]);
  const before = here.files();
  for (const remove of [false, true]) expect((await here.setup({ client: 'claude', remove })).text).toContain('--user');
  expect(here.files()).toEqual(before);
});

test('it warns when a client is now set up at both levels', async () => {
  const here = machine({ 'GEMINI.md': 'Mine.\n' });
  expect((await here.setup({ client: 'codex', user: true })).warnings).toEqual([]);
  expect((await here.setup()).warnings).toEqual([expect.stringMatching(/^Codex: set up both for the user and in/)]);
});

test('it says when ctxstore is not on PATH', async () => {
  const here = machine();
  expect((await here.setup({ client: 'claude' })).text).not.toContain('not on PATH');
  rmSync(join(here.env.PATH, 'ctxstore'));
  expect((await here.setup({ client: 'claude' })).text).toContain('`ctxstore` is not on PATH');
});

test("--user writes only to the user's files, where the clients' variables put them", async () => {
  const here = machine();
  here.env.CODEX_HOME = join(here.home, 'codex');
  await setupAll(here, { user: true });
  expect(here.files()).toEqual({});
  expect(Object.keys(here.homeFiles())).toEqual([
    '.claude.json',
    '.claude/CLAUDE.md',
    '.claude/settings.json',
    '.config/opencode/opencode.json',
    '.config/opencode/plugins/ctxstore.js',
    '.gemini/GEMINI.md',
    '.gemini/settings.json',
    'codex/AGENTS.md',
    'codex/config.toml',
    'codex/hooks.json',
  ]);
  await here.setup({ remove: true, user: true });
  expect(here.homeFiles()).toEqual({});
});

describe('among other settings', () => {
  const FILES = {
    '.mcp.json': '{"mcpServers":{"other":{"command":"x"}}}',
    '.claude/settings.json':
      '{\r\n\t"permissions": { "allow": ["Bash(ls)"] },\r\n\t"hooks": {\r\n\t\t"PreToolUse": [\r\n\t\t\t{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] }\r\n\t\t]\r\n\t}\r\n}\r\n',
    '.codex/config.toml':
      '# mine\r\nmodel = "x" # why\r\n\r\n[mcp_servers.other]\r\ncommand="x"\r\n\r\n[tui]\r\na=1\r\n# end\r\n',
    '.gemini/settings.json': '\uFEFF{\n    // the theme\n    "ui": {"theme": "x"} // dark\n    /* more later */\n}\n',
    'opencode.jsonc': '{\n  "mcp": {\n    // none yet\n  },\n  "model": "x", // cheap\n}\n',
    'AGENTS.md': '# Rules\r\n\r\n한국어로 답한다.',
    'CLAUDE.md': 'Mine.\n',
  };

  test('everything survives, a second run changes nothing, and removal gives back the same bytes', async () => {
    const here = machine(FILES);
    await setupAll(here);
    const first = here.files();
    expect(parse(first['.claude/settings.json']).hooks.PreToolUse.map((group) => group.hooks[0].command)).toEqual([
      'lint',
      'command -v ctxstore >/dev/null && ctxstore hook claude || true',
    ]);
    expect(first['.gemini/settings.json']).toContain(
      '"ui": {"theme": "x"}, // dark\n    /* more later */\n    "mcpServers": {\n',
    );
    expect(first['.codex/config.toml'] + first['.claude/settings.json'] + first['AGENTS.md']).not.toMatch(/[^\r]\n/);
    expect((await here.setup()).text).toMatch(/^Already set up/);
    expect(here.files()).toEqual(first);
    await here.setup({ remove: true });
    expect(here.files()).toEqual(FILES);
  });

  test('an entry that the person changed is kept, and so is their handler beside ours', async () => {
    const server = '{"mcpServers":{"ctxstore":{"command":"ctxstore","args":["mcp","--toolsets","team"]}}}';
    const hooks = (ours) => `{"hooks":{"SessionStart":[{"hooks":[${ours}{"command":"date"}]}]}}`;
    const here = machine({
      '.mcp.json': server,
      '.claude/settings.json': hooks('{"command":"/opt/ctxstore hook claude"},'),
    });
    await here.setup({ client: 'claude' });
    expect(here.files()['.mcp.json']).toBe(server);
    expect(JSON.parse(here.files()['.claude/settings.json']).hooks.SessionStart).toHaveLength(1);
    await here.setup({ client: 'claude', remove: true });
    expect(here.files()).toEqual({ '.claude/settings.json': hooks('') });
  });

  test.each([
    [
      'claude',
      '.claude/settings.json',
      '{\n  "a": 1\n  "b": 2\n}',
      /settings\.json:3: not valid JSON \(comma expected\)/,
    ],
    ['claude', '.mcp.json', '[]', /should hold one JSON object/],
    ['gemini', '.gemini/settings.json', '{"hooks": {"BeforeTool": {}}}', /"hooks\.BeforeTool" should be a list/],
    ['codex', '.codex/config.toml', 'a = 1\nb = [\n', /config\.toml:2: not valid TOML/],
    ['codex', 'AGENTS.md', 'a\n<!-- ctxstore:start -->\nMine.\n', /AGENTS\.md:2: this ctxstore block has no/],
    ['opencode', '.opencode/plugins/ctxstore.js', '// Mine.\n', /was not written by setup/],
  ])('for %s, a bad %s stops everything', async (client, path, content, cause) => {
    const here = machine({ [path]: content });
    expect((await here.setup({ client })).error.message).toMatch(cause);
    expect(here.files()).toEqual({ [path]: content });
  });

  test("another client's broken file does not stop a removal", async () => {
    const here = machine({ '.codex/config.toml': 'b = [\n' });
    await here.setup({ client: 'gemini' });
    await here.setup({ client: 'gemini', remove: true });
    expect(Object.keys(here.files())).toEqual(['.codex/config.toml']);
  });
});

describe('the block', () => {
  test.each([
    ['CLAUDE.md', 'AGENTS.md'],
    ['AGENTS.md', 'CLAUDE.md'],
  ])('is written once when %s links to %s, and the link stays', async (link, target) => {
    const here = machine({ [target]: 'Mine.\n' });
    symlinkSync(target, join(here.root, link));
    for (const client of ['claude', 'codex', 'claude']) await here.setup({ client });
    expect([withBlocks(here.files()), here.files()[link]]).toEqual([[target], `-> ${target}`]);
    await here.setup({ remove: true });
    expect(here.files()).toEqual({ [target]: 'Mine.\n', [link]: `-> ${target}` });
  });

  test.each([
    ['claude', { 'AGENTS.md': 'Mine.\n' }, ['AGENTS.md'], { 'CLAUDE.md': expect.stringMatching(/^@AGENTS\.md$/m) }],
    ['claude', { 'AGENTS.md': 'Mine.\n', 'CLAUDE.md': 'See @AGENTS.md\n' }, ['AGENTS.md'], {}],
    ['claude', { '.claude/CLAUDE.md': 'Mine.\n' }, ['.claude/CLAUDE.md'], {}],
    ['codex', { 'CLAUDE.md': 'Mine.\n' }, ['CLAUDE.md'], { 'AGENTS.md': '-> CLAUDE.md' }],
    ['codex', { 'AGENTS.md': 'a\n', 'AGENTS.override.md': 'b\n' }, ['AGENTS.override.md'], {}],
    ['opencode', { 'CLAUDE.md': 'Mine.\n' }, ['CLAUDE.md'], {}],
    ['gemini', { 'AGENTS.md': 'Mine.\n' }, ['GEMINI.md'], { 'GEMINI.md': expect.any(String) }],
    [
      'gemini',
      { 'AGENTS.md': 'a\n', '.gemini/settings.json': '{"context":{"fileName":["AGENTS.md"]}}' },
      ['AGENTS.md'],
      {},
    ],
  ])('for %s hides none of %j', async (client, files, holders, added) => {
    const here = machine(files);
    await here.setup({ client });
    const news = Object.entries(here.files()).filter(([name]) => name.endsWith('.md') && !(name in files));
    expect([withBlocks(here.files()), Object.fromEntries(news)]).toEqual([holders, added]);
    await here.setup({ client, remove: true });
    expect(here.files()).toEqual(files);
  });

  test('stays while another wired client loads it', async () => {
    const here = machine();
    for (const client of ['codex', 'opencode']) await here.setup({ client });
    await here.setup({ client: 'codex', remove: true });
    expect(withBlocks(here.files())).toEqual(['AGENTS.md']);
  });

  test('is renewed in place, and an example of it in a code fence is left alone', async () => {
    const example = '```\n<!-- ctxstore:start -->\n```\n';
    const here = machine({ 'AGENTS.md': `${example}<!-- ctxstore:start -->\nold\n<!-- ctxstore:end -->\nAfter.\n` });
    await here.setup({ client: 'codex' });
    expect(here.files()['AGENTS.md']).toMatch(
      /^```\n.*\n```\n<!-- ctxstore:start -->\n## ctxstore\n[^<]*<!-- ctxstore:end -->\nAfter\.\n$/,
    );
  });

  test('is not written through a link to a file that is not markdown', async () => {
    const here = machine();
    writeFiles(here.home, { '.profile': 'umask 022\n' });
    symlinkSync(join(here.home, '.profile'), join(here.root, 'AGENTS.md'));
    expect((await here.setup({ client: 'codex' })).error.message).toContain('which is not markdown');
    expect(here.homeFiles()).toEqual({ '.profile': 'umask 022\n' });
  });
});
