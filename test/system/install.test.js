import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { fixtureProject } from '../support/fixtures.js';
import { scratchFolder } from '../support/scratch.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const README = readFileSync(join(CHECKOUT, 'README.md'), 'utf8');
const NODE_VERSIONS = [20, 22, 24];
// npm's variables for the running script would point the inner npm back at this checkout.
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_|global_)?prefix|package|lifecycle)/.test(name)),
);

async function shell(command, cwd, env = ENV) {
  return (await promisify(execFile)('sh', ['-c', command], { cwd, env })).stdout;
}

function readmeCommand(words) {
  return README.split('\n').find((line) => line.startsWith('npm install') && line.includes(words));
}

/** A folder for PATH with these versions, which .ci/install-node-tools has installed. */
function toolsFolder(node, npm) {
  const folder = scratchFolder();
  symlinkSync(join(CHECKOUT, `.tools/node-${node}/bin/node`), join(folder, 'node'));
  if (npm) symlinkSync(join(CHECKOUT, `.tools/npm/node_modules/npm${npm}/bin/npm-cli.js`), join(folder, 'npm'));
  return folder;
}

/** A repository that holds the checkout's files as they are now, committed or not. */
async function freshClone() {
  const folder = scratchFolder();
  const files = (await shell('git ls-files -z --cached --others --exclude-standard', CHECKOUT)).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(CHECKOUT, each))))
    cpSync(join(CHECKOUT, file), join(folder, file));
  await shell(
    'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Copy',
    folder,
  );
  return folder;
}

/** Uses each script of the build, and the files and packages that are not part of one. */
async function expectToWork(prefix, node) {
  const project = fixtureProject('example');
  const env = { ...project.env, PATH: `${prefix}/bin:${toolsFolder(node)}:/usr/bin:/bin` };
  const run = (command) => shell(command, project.root, env);
  expect(await run('node --version')).toMatch(`v${node}.`);
  expect(await run('ctxstore context renew the tls cert')).toMatch(/^\[D2\] Renew the certificate/m);
  await run('ctxstore setup opencode && ctxstore setup codex');
  const event = {
    hook_event_name: 'UserPromptSubmit',
    session_id: 's',
    cwd: project.root,
    prompt: 'renew the tls cert',
  };
  expect(await run(`echo '${JSON.stringify(event)}' | ctxstore hook codex`)).toContain('[D2] Renew');
  project.write({ 'decisions/D20.md': '---\ntitle: >\n  Folded\n  title\n---\n' });
  for (const mode of ['legacy', { pin: '2026-07-28' }]) {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ command: 'ctxstore', args: ['mcp'], cwd: project.root, env }));
    const { content } = await client.callTool({ name: 'read_records', arguments: { ids: ['D20'] } });
    await client.close();
    expect(content[0].text).toBe('[D20] Folded title');
  }
  expect(await run('ctxstore remove D20')).toMatch(/^\[D20\]/);
  expect(existsSync(join(project.store, 'decisions/D20.md'))).toBe(false);
  expect(existsSync(join(prefix, 'lib/node_modules/ctxstore-mcp/dist/page'))).toBe(true);
}

test.each([
  [10, 20],
  [11, 22],
  [12, 24],
])("the README's commands install it with npm %i on Node %i", { timeout: 1_800_000 }, async (npm, node) => {
  const clone = await freshClone();
  const quick = { npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  const env = { ...ENV, ...quick, PATH: `${toolsFolder(node, npm)}:${ENV.PATH}` };
  const install = async (command) => {
    const prefix = scratchFolder();
    await shell(command, clone, { ...env, npm_config_prefix: prefix });
    return prefix;
  };
  expect(await shell('npm --version', clone, env)).toMatch(new RegExp(`^${npm}\\.`));

  const fromGit = await install(readmeCommand('from a git URL').replace('GIT_URL', `file://${clone}`));
  const fromClone = await install(readmeCommand('from a clone'));
  const home = scratchFolder();
  const firstCommand = readmeCommand('--root fixtures/example');
  expect(await shell(firstCommand, clone, { ...env, CTXSTORE_HOME: home })).toContain('[D2] Renew');
  await shell('npm pack', clone, env);
  const fromTarball = await install(readmeCommand('from a tarball'));
  rmSync(clone, { recursive: true });

  await expectToWork(fromGit, node);
  await expectToWork(fromClone, node);
  // A tarball carries the bytecode of the Node that packed it, which the other versions must reject.
  for (const other of NODE_VERSIONS) await expectToWork(fromTarball, other);
});
