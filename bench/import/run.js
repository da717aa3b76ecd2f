// Times the built command on generated sources, and reports its peak memory: node bench/import/run.js [FILES...]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../bin/ctxstore.js', import.meta.url));
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const FILES_PER_TASK = 4;
const WORDS =
  'nginx proxy 인증서 갱신 backup restore firewall 방화벽 docker volume cache 캐시 reload timeout 설정'.split(' ');
const RUNS = [
  { name: 'dry run', flags: ['--dry-run'], action: 'created' },
  { name: 'first run', flags: [], action: 'created' },
  { name: 'second run', flags: [], action: 'unchanged' },
];

function words(seed, count) {
  return Array.from({ length: count }, (_, at) => WORDS[(seed * 7 + at * at) % WORDS.length]).join(' ');
}

/** Each task has two notes, one of which states a decision and mentions another task, a config and a script. */
function writeWorkspace(folder, files) {
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const numbers = Array.from({ length: files / FILES_PER_TASK }, (_, at) => at + 1);
  write('Task.list', numbers.map((n) => `T${n} [${n % 3 ? '완료' : 'todo'}] ${words(n, 4)} ${n}\n`).join(''));
  for (const n of numbers) {
    write(`T${n}/README.md`, `${words(n, 60)} (T${Math.ceil(n / 2)})\n\n## Decisions\n- Set ${words(n, 6)} to ${n}.\n`);
    write(`T${n}/결과.md`, `${words(n + 1, 40)}\n`);
    write(`T${n}/conf/site.conf`, `server_name site${n}.example;\n`.repeat(20));
    write(`T${n}/run.sh`, `#!/bin/sh\necho ${n}\n`);
  }
}

function measure(root, files, { name, flags, action }) {
  const start = performance.now();
  const args = ['--import', REPORT_USAGE, BIN, 'import', 'Workspace', '--json', ...flags];
  const options = { cwd: root, env: { HOME: join(root, 'home') }, encoding: 'utf8', maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`The ${name} failed: ${stderr}`);
  const sources = new Set(JSON.parse(stdout).records.flatMap((each) => (each.action === action ? each.source : [])));
  if (sources.size !== files + 1)
    throw new Error(`The ${name} gave "${action}" for ${sources.size} of ${files + 1} files.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const rounded = (value) => Number(value.toFixed(1));
  return {
    files,
    run: name,
    seconds: rounded(seconds),
    'CPU seconds': rounded((userCPUTime + systemCPUTime) / 1e6),
    'peak MB': Math.round(maxRSS / 1024),
  };
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];
const rows = sizes.flatMap((files) => {
  const root = mkdtempSync(join(tmpdir(), 'ctxstore-bench-'));
  try {
    writeWorkspace(join(root, 'Workspace'), files);
    return RUNS.map((run) => measure(root, files, run));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
});
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
console.table(rows);
