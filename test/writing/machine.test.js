// What a Mac does and Linux does not: a hostname that follows the network, a disk that ignores case, and slow flushes.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { withLock } from '../../src/fs/lock.ts';
import { namesOfThisHost } from '../../src/store/host.ts';
import { findPlace } from '../../src/store/place.ts';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { printed } from '../sync/two-hosts.js';
import { filesIn, scratchHost } from './host.js';

const mac = vi.hoisted(() => ({ hostname: 'MacBook.local', flushes: 0 }));

vi.mock('node:os', async (importOriginal) => ({ ...(await importOriginal()), hostname: () => mac.hostname }));

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  const counted = (flush) => (descriptor) => {
    mac.flushes++;
    flush(descriptor);
  };
  // As on a Mac, only the native call gives a name as the disk spells it.
  const native = (path) => fs.realpathSync.native(path.replace('/Blog', '/blog'));
  return {
    ...fs,
    realpathSync: Object.assign((path) => path, { native }),
    readFileSync: (path, ...rest) => fs.readFileSync(String(path).endsWith('/boot_id') ? '/no/proc' : path, ...rest),
    fsyncSync: counted(fs.fsyncSync),
    fdatasyncSync: counted(fs.fdatasyncSync),
  };
});

function unnamedHost() {
  mac.hostname = 'MacBook.local';
  const project = scratchProject();
  delete project.env.CTXSTORE_HOST;
  return { ...project, place: findPlace({ cwd: project.root, env: project.env }) };
}

test('a host keeps its names when the hostname changes, even if it has never written', async () => {
  const host = unnamedHost();
  await printed(host, 'status');
  mac.hostname = 'dhcp-17.example.com';
  expect(namesOfThisHost(host.place)).toEqual([expect.stringMatching(/^macbook-[0-9a-f]{4}$/), 'macbook']);
  await printed(host, 'init', '--host', 'db-2024');
  expect(namesOfThisHost(host.place)).toEqual(['db-2024']);
});

test('a second import under another hostname doubles nothing', async () => {
  const [host, notes] = [unnamedHost(), scratchFolder()];
  writeFiles(notes, { 'adr/0001-use-tls.md': '# 1. Use TLS\n\n## Status\n\nAccepted\n\n## Decision\n\nAlways.\n' });
  await printed(host, 'import', notes);
  const before = filesIn(host.store);
  mac.hostname = 'dhcp-17.example.com';
  writeFiles(notes, { 'adr/0001-use-tls.md': '# 1. Use TLS 1.3\n\n## Status\n\nAccepted\n\n## Decision\n\nOnly.\n' });
  await printed(host, 'import', notes);
  const decisionsIn = (files) => Object.keys(files).filter((path) => path.startsWith('decisions/'));
  expect(decisionsIn(filesIn(host.store))).toEqual(decisionsIn(before));
});

test('a lock taken under one hostname holds under another', async () => {
  const folder = scratchFolder();
  await withLock(folder, async () => {
    mac.hostname = 'another';
    // Another spelling of the folder skips the queue inside this process.
    await expect(withLock(`${folder}/.`, () => {}, 20)).rejects.toThrow('still locked');
  });
});

test('a root typed in another case is the same project', async () => {
  const { env, home } = scratchProject();
  const folder = scratchFolder();
  writeFiles(folder, { 'blog/.workgraph/decisions/D1.md': '# Rule\n' });
  expect(findPlace({ cwd: join(folder, 'Blog'), env })).toMatchObject({ root: join(folder, 'blog'), hasStore: true });
  for (const name of ['blog', 'Blog']) await printed({ env, root: folder }, 'status', '--root', name);
  expect(readdirSync(join(home, '.ctxstore/stores'))).toHaveLength(1);
});

test('a large change holds the lock for a fixed number of flushes', async () => {
  const host = scratchHost();
  mac.flushes = 0;
  const underLock = await host.write((writer) => {
    for (let number = 0; number < 40; number++) writer.createDecision({ keys: { title: `Rule ${number}` }, body: '' });
    return mac.flushes;
  });
  expect(underLock).toBeLessThan(35);
  expect(mac.flushes - underLock).toBeGreaterThan(30);
});
