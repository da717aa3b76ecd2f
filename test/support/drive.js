import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { runCli } from '../../src/cli/run.ts';
import { agentSession, connectionFor } from '../../src/mcp/connection.ts';
import { TOOLSETS } from '../../src/model/config.ts';
import { OpenStore } from '../../src/operations/open-store.ts';

export const BIN = fileURLToPath(new URL('../../bin/ctxstore.js', import.meta.url));

function answerOf(text, isError = false) {
  return { text, isError, ids: [...text.matchAll(/^\[([^\]\s]+)\]/gm)].map((match) => match[1]) };
}

/** Runs the built command in the project's root. */
export function cli(project, args, { input, env, cwd = project.root } = {}) {
  const options = { cwd, env: { ...project.env, ...env }, input, encoding: 'utf8', maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
  return { status, stdout, stderr };
}

/** The same as `cli`, in this process. Quicker, and it needs no build. It starts no server and no hook. */
export async function ctxstore(project, args, { input = '', env, cwd = project.root } = {}) {
  const printed = { stdout: '', stderr: '' };
  const stream = (name) => ({
    write(text) {
      printed[name] += text;
    },
  });
  const status = await runCli(args, {
    cwd,
    env: { ...project.env, ...env },
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    readStdin: () => Buffer.from(input),
    findTerminal: () => undefined,
  });
  return { status, ...printed };
}

/** The SDK's client, connected to the built server. */
export async function connect(project, { args = [], env, cwd = project.root, bin = BIN } = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const server = { command: process.execPath, args: [bin, 'mcp', ...args], cwd, env: { ...project.env, ...env } };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  return {
    client,
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return answerOf(content.map((block) => block.text).join('\n'), isError);
    },
  };
}

/** The same calls as `connect`, in this process and with every toolset on. Quicker, and it needs no build. */
export function open(project, { env, cwd = project.root } = {}) {
  const store = new OpenStore({ cwd, env: { ...project.env, ...env } });
  const session = agentSession(store);
  const connection = connectionFor(session, TOOLSETS);
  onTestFinished(() => store.close());
  return {
    session,
    async call(name, input = {}) {
      const { text, isError } = await connection.callTool(name, input);
      return answerOf(text, isError);
    },
  };
}
