import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { BIN, cli } from '../support/drive.js';
import { scratchHost } from '../writing/host.js';

const LONG = { timeout: 900_000 };

async function startServer({ root, env }) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root, env });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  return { client, pid: transport.pid };
}

/** Each kind of write, with the text that must be found afterwards. */
const WRITES = [
  (mark) => ['create_tasks', { tasks: [{ title: mark }] }],
  (mark) => ['create_tasks', { parent: 'T1', tasks: [{ title: mark }] }],
  (mark) => ['save_decision', { title: mark, body: `${mark} holds.` }],
  (mark) => ['update_task', { id: 'T1', section: 'Notes', text: mark }],
  (mark) => ['update_task', { id: 'T1', log: mark }],
  (mark) => ['add_synonyms', { term: mark, aliases: [`other-${mark}`] }],
];

async function write(client, kind, mark) {
  const [name, input] = WRITES[kind % WRITES.length](mark);
  const { content, isError } = await client.callTool({ name, arguments: input });
  return { mark, isError, text: content[0].text, isNew: name === 'create_tasks' || name === 'save_decision' };
}

async function expectAllKept(host, acknowledged) {
  expect(acknowledged.filter(({ isError }) => isError)).toEqual([]);
  await host.workgraph.refresh();
  expect(host.workgraph.problems()).toEqual([]);
  const created = acknowledged.filter(({ isNew }) => isNew);
  expect(created.map(({ text }) => host.find(/^\[(\S+)\]/.exec(text)[1])?.title)).toEqual(
    created.map(({ mark }) => mark),
  );
  const files = Object.entries(host.files()).filter(([path]) => !path.endsWith('.tmp'));
  const everything = files.map(([, text]) => text).join('');
  expect(acknowledged.filter(({ mark }) => !everything.includes(mark))).toEqual([]);
  expect(files.filter(([, text]) => !text.endsWith('\n'))).toEqual([]);
  const claimed = host.read('hosts/mac.md').match(/^- \S+/gm);
  expect(new Set(claimed).size).toBe(claimed.length);
}

test('8 processes make 100 mixed writes each: none is lost, and no id is issued twice', LONG, async () => {
  const host = scratchHost();
  await host.task('Shared');
  const writers = Array.from({ length: 8 }, async (_, number) => {
    const { client } = await startServer(host);
    const answers = [];
    for (let count = 0; count < 100; count++) answers.push(await write(client, number + count, `w${number}n${count}x`));
    await client.close();
    return answers;
  });
  const acknowledged = (await Promise.all(writers)).flat();
  expect(acknowledged).toHaveLength(800);
  await expectAllKept(host, acknowledged);
  expect(host.workgraph.graph.size).toBe(1 + acknowledged.filter(({ isNew }) => isNew).length);
});

test('200 kills at random moments lose no acknowledged write and tear no file', LONG, async () => {
  const host = scratchHost();
  await host.task('Shared');
  const acknowledged = [];
  // Two at a time, so that one is often waiting for the lock that the other dies with.
  const lanes = [0, 1].map(async (lane) => {
    for (let life = 0; life < 100; life++) {
      const { client, pid } = await startServer(host);
      acknowledged.push(await write(client, life, `k${lane}l${life}firstx`));
      setTimeout(() => process.kill(pid, 'SIGKILL'), Math.random() * 60);
      const writeUntilKilled = async () => {
        for (let count = 1; ; count++)
          acknowledged.push(await write(client, life + count, `k${lane}l${life}n${count}x`));
      };
      await expect(writeUntilKilled()).rejects.toThrow(/closed|not connected|EPIPE/i);
    }
  });
  await Promise.all(lanes);
  await expectAllKept(host, acknowledged);
  expect(cli(host, ['task', 'add', 'Afterwards']).status).toBe(0);
});
