// Needs Debian's mediawiki, php-cli and php-sqlite3.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';

const MEDIAWIKI = '/usr/share/mediawiki';
const MAINTENANCE = join(MEDIAWIKI, 'maintenance');

/** A SQLite wiki in a scratch folder, for the tests of one file. `settings` is PHP for its LocalSettings.php. */
export function scratchWiki(settings = '') {
  let folder;
  let server;
  const env = () => ({ PATH: process.env.PATH, TMPDIR: folder, MW_CONFIG_FILE: join(folder, 'LocalSettings.php') });

  function script(name, args, input = '') {
    // From MediaWiki 1.40 on, scripts are started through run.php.
    const runner = [join(MAINTENANCE, 'run.php')].filter(existsSync);
    const command = [...runner, join(MAINTENANCE, `${name}.php`), ...args];
    const result = spawnSync('php', command, { cwd: folder, env: env(), input, encoding: 'utf8', maxBuffer: 1 << 26 });
    if (result.status !== 0) throw new Error(`${name}: ${result.error ?? result.stderr + result.stdout}`);
    return result.stdout;
  }

  /** Serves it on a free port of loopback, and gives the address of its API. */
  async function serve() {
    const options = { env: env(), stdio: ['ignore', 'ignore', 'pipe'] };
    server = spawn('php', ['-q', '-d', 'opcache.enable_cli=1', '-S', '127.0.0.1:0', '-t', MEDIAWIKI], options);
    const [line] = await once(server.stderr, 'data');
    return `${/http:\/\/[\d.:]+/.exec(line)[0]}/api.php`;
  }

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'ctxstore-wiki-'));
    const places = ['--dbtype', 'sqlite', '--dbpath', folder, '--confpath', folder];
    script('install', [...places, '--server', 'http://localhost', '--pass', 'a-scratch-password', 'Scratch', 'Admin']);
    appendFileSync(join(folder, 'LocalSettings.php'), `\n${settings}\n`);
  });

  afterAll(() => {
    server?.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  return { script, serve };
}
