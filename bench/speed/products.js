// Each product: how to give it the records, how to start its MCP server, and which tools search and create.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/ctxstore.js', import.meta.url));
export const PEER_VERSIONS = { '@modelcontextprotocol/server-memory': '2026.8.31', 'backlog.md': '1.52.0' };

export function installPeers(folder) {
  const isInstalled = ([name, version]) => {
    const manifest = join(folder, 'node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  };
  if (Object.entries(PEER_VERSIONS).every(isInstalled)) return;
  mkdirSync(folder, { recursive: true });
  const packages = Object.entries(PEER_VERSIONS).map((each) => each.join('@'));
  const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--ignore-scripts'];
  execFileSync('npm', ['install', ...flags, ...packages], { stdio: ['ignore', process.stderr, process.stderr] });
}

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

const yamlValue = (value) => (Array.isArray(value) ? `[${value.map(yamlValue).join(', ')}]` : quoted(value));
const quoted = (text) => (/^\p{L}[\p{L}\d -]*$|^[\d-]+$|^\w+$/u.test(text) ? text : JSON.stringify(text));
const slug = (text) => text.replace(/[^\p{L}\d]+/gu, '-').slice(0, 60);

function pathInStore({ kind, id, title }) {
  if (kind === 'task') return `tasks/${id.replace('.', '/')}/task.md`;
  return kind === 'topic' ? `topics/${id}.md` : `decisions/${id}-${slug(title.split(' ', 2).join(' '))}.md`;
}

export function ctxstore(folder, records, bin = BIN) {
  const root = join(folder, 'project');
  const store = join(root, '.workgraph');
  const home = join(folder, 'home');
  const claims = [];
  for (const [number, record] of records.entries()) {
    const uid = record.kind === 'topic' ? undefined : (36 ** 9 + number * 7919).toString(36);
    const keys = { title: record.title, ...record.keys, created: '2026-01-05', ...(uid && { uid }) };
    const lines = Object.entries(keys).map(([key, value]) => `${key}: ${yamlValue(value)}\n`);
    put(join(store, pathInStore(record)), `---\n${lines.join('')}---\n${record.body}\n`);
    if (uid) claims.push(`- ${record.id} ${uid} 2026-01-05T00:00:00.000Z\n`);
  }
  put(join(store, 'hosts/bench.md'), claims.join(''));
  mkdirSync(home);
  const env = { PATH: process.env.PATH, HOME: home, CTXSTORE_HOST: 'bench' };
  // Real projects are in git, and there an answer also checks the files that its decisions name.
  const author = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Add the records']])
    execFileSync('git', args, { cwd: root, env, stdio: 'ignore' });
  return {
    name: 'ctxstore',
    store,
    pathOf: (record) => join(store, pathInStore(record)),
    bin,
    state: join(home, '.ctxstore'),
    server: { command: process.execPath, args: [bin, 'mcp'], cwd: root, env },
    search: (query) => ['get_context', { query }],
    /** What an answer holds if it found something. */
    found: /^\[/m,
    create: ({ title, body }) => ['save_decision', { title, body }],
    createTask: ({ title, body }) => ['create_tasks', { tasks: [{ title, goal: body }] }],
  };
}

export function serverMemory(folder, records, peers) {
  const entity = ({ id, kind = 'decision', title, body }) => ({
    name: `${id ?? ''} ${title}`,
    entityType: kind,
    observations: [body],
  });
  const file = join(folder, 'memory.jsonl');
  put(file, records.map((record) => JSON.stringify({ type: 'entity', ...entity(record) })).join('\n'));
  const main = join(peers, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js');
  return {
    name: 'server-memory',
    server: { command: process.execPath, args: [main], env: { HOME: folder, MEMORY_FILE_PATH: file } },
    search: (query) => ['search_nodes', { query }],
    found: /entityType/,
    create: (draft) => ['create_entities', { entities: [entity(draft)] }],
  };
}

export function backlog(folder, records, peers) {
  const root = join(folder, 'backlog-project');
  // The binary itself, without the Node script that would start it.
  const command = createRequire(join(peers, 'index.js'))(
    './node_modules/backlog.md/resolveBinary.cjs',
  ).resolveBinaryPath();
  const env = { PATH: process.env.PATH, HOME: root, BACKLOG_CWD: root };
  const local = ['--no-git', '--check-branches', 'false', '--include-remote', 'false', '--integration-mode', 'none'];
  mkdirSync(root);
  execFileSync(command, ['init', 'bench', '--defaults', ...local], { cwd: root, env, stdio: 'ignore' });
  for (const [index, { title, body }] of records.entries()) {
    const keys = `id: TASK-${index + 1}\ntitle: ${quoted(title)}\nstatus: To Do\nassignee: []\ncreated_date: '2026-01-05 10:00'\nlabels: []\ndependencies: []`;
    const description = `<!-- SECTION:DESCRIPTION:BEGIN -->\n${body.replace('## Goal\n', '')}\n<!-- SECTION:DESCRIPTION:END -->`;
    const name = `task-${index + 1} - ${slug(title)}.md`;
    put(join(root, 'backlog/tasks', name), `---\n${keys}\n---\n\n## Description\n\n${description}\n`);
  }
  return {
    name: 'Backlog.md',
    server: { command, args: ['mcp', 'start'], cwd: root, env },
    search: (query) => ['task_search', { query, limit: 10 }],
    found: /TASK-\d/,
  };
}
