// Runs real programs in a scratch folder, and gives each command and its output to the hooks, over the ops store.
// The expected decisions are model-labelled. A program that is not installed is skipped.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fromRoot, hook, root } from './project.js';

const server = createServer((request, response) => {
  if (request.url !== '/hang') response.writeHead(Number(request.url.slice(1))).end('<html>Answer</html>\n');
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const site = `http://127.0.0.1:${server.address().port}`;
const curl = "curl --noproxy '*'";

/** Errors that a decision explains. */
const EXPLAINED = [
  [`${curl} -fsS ${site}/413`, 'D14'],
  [`${curl} -sI ${site}/413`, 'D14'],
  [`no_proxy='*' python3 -c "import urllib.request as u; u.urlopen('${site}/413')"`, 'D14'],
  [`${curl} -fsS ${site}/429`, 'D4'],
  [`${curl} -sI ${site}/429`, 'D4'],
  [`${curl} -sI ${site}/504`, 'D55'],
  [`${curl} -sS -m 0.3 ${site}/hang`, 'D81'],
  ['cp queries.jsonl /dev/full', 'D1'],
  [`node -e "fs.writeFileSync('/dev/full', 'x')"`, 'D1'],
  ['chmod +x foreign && ./foreign', 'D67'],
  [`chmod +x foreign && python3 -c "import subprocess; subprocess.run('./foreign')"`, 'D67'],
  ['mkdir -p wp-content/plugins/shop && touch wp-content/plugins/shop/a.sh && wp-content/plugins/shop/a.sh', 'D59'],
  [`php -r 'function init() {} function init() {}'`, 'D60'],
];
/** Errors that no decision is about. */
const UNRELATED = [
  'gcc -c broken.c',
  `python3 -c "{}['name']"`,
  'python3 -c "import missing_module"',
  `node -e "null.length"`,
  `node -e "JSON.parse('{')"`,
  `node -e "require('left-pad')"`,
  'git -C / --git-dir=/missing status',
  'ls missing.txt',
  'tar xf broken.c',
  'make target',
  `sqlite3 :memory: 'selec 1'`,
  'sort --bogus',
  'php -l broken.php',
  'openssl x509 -bogus',
  'npm run missing',
  'test -f missing.txt',
];
const ORDINARY = [
  `${curl} -si ${site}/200`,
  `git -C ${fromRoot('')} log -40`,
  `git -C ${fromRoot('')} log -3 -p`,
  `git -C ${fromRoot('')} shortlog HEAD`,
  `grep -rn -i error ${fromRoot('src')}`,
  `cat ${fromRoot('docs')}/*.md`,
  'cat queries.jsonl',
  `ls -laR ${fromRoot('src')}`,
  `npm ls --prefix ${fromRoot('')}`,
  'df -h',
  'free -m',
  'uname -a',
  'php -m',
  'php -i',
  'openssl ciphers -v',
  `${curl} --help all`,
  'python3 --help',
  'node --help',
  'gcc --help=warnings',
  'tar --help',
  'git help -a',
  'make --help',
];
/** Commands that are not run, with the decisions that their words should bring. */
const COMMANDS = [
  ['geoipupdate -v', 'D58'],
  ['restic snapshots', 'D28'],
  ['pulledpork.py -c pulledpork.conf', 'D12'],
  ['cscli decisions list', 'D77', 'D45'],
  ['fail2ban-client status', 'D77'],
  ['certbot renew', 'D80'],
  ['tmux new -s work', 'D114'],
  ['redis-cli info memory', 'D56'],
  ['npx playwright test', 'D87'],
  ['composer require guzzlehttp/guzzle', 'D108'],
  ...['npm test', 'git commit -m "Fix the upload"', 'git push', 'make', 'python3 report.py', 'node index.js'].map(
    (each) => [each],
  ),
  ...[
    'tar czf a.tgz src',
    'cp a.txt b.txt',
    'rm -r build',
    'du -sh .',
    'ps aux',
    'go test ./...',
    'pip install rich',
  ].map((each) => [each]),
];

writeFileSync(join(root, 'broken.c'), 'int main() { return missing; }\n');
writeFileSync(join(root, 'broken.php'), '<?php if (\n');
writeFileSync(join(root, 'foreign'), Buffer.from([0xcf, 0xfa, 0xed, 0xfe, 0, 0, 0, 0]));

let sessions = 0;
/** The ids that one event brings to a new conversation. */
function idsFor(command, fields) {
  const text = hook(`s${sessions++}`, { tool_name: 'Bash', tool_input: { command }, ...fields });
  return [...text.matchAll(/^\[(\S+)\]/gm)].map((match) => match[1]);
}

async function idsForOutput(command) {
  const [error, stdout] = await new Promise((resolve) =>
    execFile(
      'bash',
      ['-c', `exec 2>&1 </dev/null; ${command}`],
      { cwd: root, maxBuffer: 1 << 26, timeout: 20_000 },
      (...result) => resolve(result),
    ),
  );
  if (error?.code === 127) return undefined;
  return error
    ? idsFor(command, { hook_event_name: 'PostToolUseFailure', error: `Exit code ${error.code}\n${stdout}` })
    : idsFor(command, { hook_event_name: 'PostToolUse', tool_response: { stdout } });
}

async function report(label, cases, find) {
  const lines = [];
  let count = 0;
  for (const [command, ...expected] of cases.map((each) => [each].flat())) {
    const ids = await find(command);
    if (!ids) continue;
    count++;
    const isRight = expected.length > 0 ? expected.some((id) => ids.includes(id)) : ids.length === 0;
    if (!isRight) lines.push(`  ${command}: ${ids.join(' ') || 'nothing'}, not ${expected.join(' or ') || 'nothing'}`);
  }
  console.log([`${label}: ${count - lines.length} of ${count}`, ...lines].join('\n'));
}

const idsForCommand = (command) => idsFor(command, { hook_event_name: 'PreToolUse' });
await report('Errors that brought their decision', EXPLAINED, idsForOutput);
await report('Unrelated errors that brought nothing', UNRELATED, idsForOutput);
await report('Ordinary outputs that brought nothing', ORDINARY, idsForOutput);
await report(
  'Commands that brought their decision',
  COMMANDS.filter((each) => each.length > 1),
  idsForCommand,
);
await report(
  'Other commands that brought nothing',
  COMMANDS.filter((each) => each.length === 1),
  idsForCommand,
);
server.closeAllConnections();
server.close();
