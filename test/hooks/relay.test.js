import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { socketFolder } from '../../src/fs/sockets.ts';
import { serveHooks } from '../../src/hooks/hook-server.ts';
import { askServer } from '../../src/hooks/relay.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { BIN, connect } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';
import { conversation, readOutput } from './conversation.js';

const rule = (body) => ({ 'decisions/D1.md': markdown({ title: 'Test the proxy', keywords: ['nginx'] }, body) });
const event = (project, prompt) =>
  JSON.stringify({ session_id: 's1', cwd: project.root, hook_event_name: 'UserPromptSubmit', prompt });
const socketsOf = (project) => socketFolder(join(project.home, '.ctxstore'));

function serve(project) {
  const store = new OpenStore({ cwd: project.root, env: project.env }, { watch: true });
  const stop = serveHooks(store);
  onTestFinished(() => {
    stop();
    return store.close();
  });
  return store;
}

/** Nothing if no server answered. */
async function ask(project, prompt, { env, print } = {}) {
  let stdout = '';
  const call = { client: 'claude', input: event(project, prompt), cwd: project.root, env: { ...project.env, ...env } };
  const collect = async (output) => {
    stdout += output;
  };
  return (await askServer(call, print ?? collect)) ? readOutput(stdout) : undefined;
}

describe('a hook that asks a running server', () => {
  it('gets each decision once, and sees a hand edit at once', async () => {
    const project = scratchProject(rule('Run nginx -t.'));
    serve(project);
    expect((await ask(project, 'reload nginx')).text).toContain('Run nginx -t.');
    expect((await ask(project, 'reload nginx')).text).toBe('');
    expect((await conversation(project).prompt('reload nginx')).text).toBe('');
    project.write(rule('Run nginx -T twice.'));
    expect((await ask(project, 'reload nginx')).text).toContain('Run nginx -T twice.');
  });

  it('counts nothing as delivered when the client has stopped listening', async () => {
    const project = scratchProject(rule('Run nginx -t.'));
    serve(project);
    await ask(project, 'reload nginx', { print: () => Promise.reject(new Error('closed')) });
    expect((await ask(project, 'reload nginx')).text).toContain('Run nginx -t.');
  });

  it('does not wait for a busy server, which then delivers nothing behind its back', async () => {
    const project = scratchProject(rule('Run nginx -t.'));
    const store = serve(project);
    const busy = {};
    store.enqueue(() => new Promise((finish) => Object.assign(busy, { finish })));
    expect(await ask(project, 'reload nginx')).toBeUndefined();
    busy.finish();
    expect((await ask(project, 'reload nginx')).text).toContain('Run nginx -t.');
  });

  it('asks no server of another project or host, and none in a folder that others can open', async () => {
    const project = scratchProject(rule('Run nginx -t.'));
    serve(project);
    expect(statSync(socketsOf(project)).mode & 0o777).toBe(0o700);
    expect(await ask(scratchProject(rule('Other.'), { home: project.home }), 'nginx')).toBeUndefined();
    expect(await ask(project, 'nginx', { env: { CTXSTORE_HOST: 'vps' } })).toBeUndefined();
    chmodSync(socketsOf(project), 0o755);
    expect(await ask(project, 'nginx')).toBeUndefined();
  });

  it("works where the user's folder is too deep for a socket's name", async () => {
    const project = scratchProject(rule('Run nginx -t.'), { home: join(scratchFolder(), '깊은 폴더'.repeat(9)) });
    onTestFinished(() => rmSync(socketsOf(project), { recursive: true }));
    serve(project);
    expect((await ask(project, 'reload nginx')).text).toContain('Run nginx -t.');
  });

  it('answers by itself once the server is killed, and the next server clears the socket', async () => {
    const project = scratchProject(rule('Run nginx -t.'));
    const hook = () => {
      const options = { cwd: project.root, env: project.env, input: event(project, 'nginx'), encoding: 'utf8' };
      return readOutput(spawnSync(process.execPath, [BIN, 'hook', 'claude'], options).stdout).text;
    };
    const { client } = await connect(project);
    expect(hook()).toContain('Run nginx -t.');
    const [dead] = readdirSync(socketsOf(project));
    expect(dead).toContain(`${client.transport.pid}.sock`);
    process.kill(client.transport.pid, 'SIGKILL');
    project.write(rule('Run nginx -T twice.'));
    expect(hook()).toContain('Run nginx -T twice.');
    serve(project);
    await expect.poll(() => readdirSync(socketsOf(project))).not.toContain(dead);
  });
});
