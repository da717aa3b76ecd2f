import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { connect } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { scratchFolder } from '../support/scratch.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const INSTALL_TIMEOUT_MS = 900_000;
// npm's variables for the running script would point the inner npm back at this checkout.
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_(local_|global_)?prefix|package|lifecycle)/.test(name)),
);

const run = (command, args, cwd) => execFileSync(command, args, { cwd, env: ENV, encoding: 'utf8', stdio: 'pipe' });

/** A repository that holds the checkout's files as they are now, committed or not. */
function freshRepository() {
  const folder = scratchFolder();
  const files = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], CHECKOUT).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(CHECKOUT, each))))
    cpSync(join(CHECKOUT, file), join(folder, file));
  run('git', ['init', '-q'], folder);
  run('git', ['add', '-A'], folder);
  run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Copy'], folder);
  return folder;
}

async function expectInstalledToWork(args) {
  const prefix = scratchFolder();
  run('npm', ['install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', ...args], prefix);
  const project = fixtureProject('example');
  const bin = join(prefix, 'bin/ctxstore');
  const installed = (...words) => execFileSync(bin, words, { cwd: project.root, env: project.env, encoding: 'utf8' });
  expect(installed('context', 'renew the tls cert')).toMatch(/^\[D2\] Renew the certificate/m);
  // These need the files and packages that are not part of the bundle.
  installed('setup', 'opencode');
  installed('setup', 'codex');
  project.write({ 'decisions/D20.md': '---\ntitle: >\n  Folded\n  title\n---\n' });
  expect((await (await connect(project, { bin })).call('read_records', { ids: ['D20'] })).text).toBe(
    '[D20] Folded title',
  );
  expect(existsSync(join(prefix, 'lib/node_modules/ctxstore-mcp/dist/page'))).toBe(true);
}

test('installed from a packed tarball, the command answers a query', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const copy = freshRepository();
  symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'));
  const tarball = run('npm', ['pack', '--silent'], copy).trim().split('\n').at(-1);
  await expectInstalledToWork([join(copy, tarball)]);
});

test('installed from a git URL, the command answers a query', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  await expectInstalledToWork(['--install-links', `git+file://${freshRepository()}`]);
});
