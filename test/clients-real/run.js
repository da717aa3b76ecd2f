// `npm run test:clients`: installs the pinned agent clients, then runs their tests where only loopback exists.
// Further arguments go to vitest, as in `npm run test:clients -- -t codex`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS, INSTALL_FOLDER } from './clients.js';

const SKIP = 'CTXSTORE_SKIP_CLIENTS';
const UNSHARE = [...(process.getuid?.() === 0 ? [] : ['--map-root-user']), '--net'];
const WITH_LOOPBACK = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

function installedVersion(name) {
  const path = join(INSTALL_FOLDER, 'node_modules', name, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).version : undefined;
}

function run(command, args, options) {
  const { status } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

const probe = spawnSync('unshare', [...UNSHARE, '--pid', '--fork', '--mount-proc', ...WITH_LOOPBACK, 'true']);
if (probe.status !== 0) {
  const cause = probe.error?.message ?? String(probe.stderr).trim();
  console.error(`The real clients run only in Linux namespaces, made with unshare and ip. That failed here: ${cause}`);
  console.error(
    process.env[SKIP] === '1' ? `Skipped, because ${SKIP}=1.` : `Set ${SKIP}=1 to skip them on such a machine.`,
  );
  process.exit(process.env[SKIP] === '1' ? 0 : 1);
}

if (CLIENTS.some((client) => installedVersion(client.package) !== client.version)) {
  mkdirSync(INSTALL_FOLDER, { recursive: true });
  const packages = CLIENTS.map((client) => `${client.package}@${client.version}`);
  // Without scripts, nothing of a client runs outside the namespace.
  run('npm', ['install', '--prefix', INSTALL_FOLDER, '--save-exact', '--ignore-scripts', '--no-audit', ...packages]);
}

const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'clients'];
run('unshare', [...UNSHARE, ...WITH_LOOPBACK, ...vitest, ...process.argv.slice(2)]);
