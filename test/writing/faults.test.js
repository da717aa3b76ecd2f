import { afterEach, describe, expect, test, vi } from 'vitest';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { toStoreError } from '../../src/model/errors.ts';
import { dispatch } from '../../src/operations/dispatch.ts';
import { doctor } from '../../src/operations/doctor/doctor.ts';
import { restore } from '../../src/store/sync/restore.ts';
import { open } from '../support/drive.js';
import { call, titlesById } from '../sync/two-hosts.js';
import { scratchHost } from './host.js';

// The tests may run as root, whom no file mode stops, so the faults are put in beneath the product.
const disk = vi.hoisted(() => ({ fault: undefined }));

vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal();
  const paths = new Map();
  const names = ['open', 'readFile', 'readdir', 'writeFile', 'appendFile', 'mkdir', 'rename', 'link', 'rm', 'rmdir'];
  const stepOf = (name, flags) => (name.startsWith('read') || (name === 'open' && !/[wa]/.test(flags)) ? 'read' : name);
  const wrap =
    (name) =>
    (target, ...rest) => {
      const path = String(paths.get(target) ?? target);
      const step = stepOf(name, rest[0]);
      const code = disk.fault?.(step, path);
      if (code === 'ENOSPC' && step === 'writeFile') fs.writeFileSync(target, Buffer.from(rest[0]).subarray(0, 9));
      if (code)
        throw Object.assign(new Error(code), { code, syscall: name, path: paths.has(target) ? undefined : path });
      const result = fs[`${name}Sync`](target, ...rest);
      if (name === 'open') paths.set(result, path);
      return result;
    };
  return { ...fs, ...Object.fromEntries(names.map((name) => [`${name}Sync`, wrap(name)])) };
});

afterEach(() => {
  disk.fault = undefined;
});

/** Runs `work` while the disk fails, and gives its error as a user would see it. */
async function failing(fault, work) {
  disk.fault = fault;
  try {
    await work();
    return undefined;
  } catch (error) {
    return toStoreError(error);
  } finally {
    disk.fault = undefined;
  }
}

const close = (text) => setKeys(text, { status: 'done' });
const withoutHosts = (files) => Object.entries(files).filter(([path]) => !path.startsWith('hosts/'));
const WRITES = {
  create: (writer) => writer.createTask({ keys: { title: 'Two' }, body: '' }),
  edit: (writer, task) => writer.edit(task, close),
  log: (writer, task) => writer.appendLog(task, { kind: 'note', text: 'More' }),
  attach: (writer, task) => writer.attach(task, 'a.txt', Buffer.from('The second version')),
};

async function hostWithTask() {
  const mac = scratchHost();
  const task = await mac.task('One');
  await mac.write((writer) => {
    writer.appendLog(task, { kind: 'note', text: 'First' });
    writer.attach(task, 'a.txt', Buffer.from('first'));
  });
  return { mac, task };
}

describe.each(Object.entries(WRITES))('%s', (_, write) => {
  test('says that the disk is full and damages nothing, wherever it fills up', async () => {
    const { mac, task } = await hostWithTask();
    const before = withoutHosts(mac.files());
    let failures = 0;
    for (let room = 0; ; room++) {
      let left = room;
      const full = (step) => step === 'writeFile' && left-- <= 0 && 'ENOSPC';
      const error = await failing(full, () => mac.write((writer) => write(writer, task)));
      if (!error) break;
      failures++;
      expect(error.message).toMatch(/^Cannot use \/\S+: the disk is full/);
      expect(withoutHosts(mac.files())).toEqual(before);
      expect(mac.read('hosts/mac.md')).toMatch(/^(?:- T\d+ \w+ \S+Z\n)+$/);
    }
    expect(failures).toBeGreaterThan(1);
    expect(withoutHosts(mac.files())).not.toEqual(before);
  });

  test('says that the store is read-only', async () => {
    const { mac, task } = await hostWithTask();
    const before = mac.files();
    const readOnly = (step, path) => step !== 'read' && path.startsWith(mac.store) && 'EROFS';
    expect((await failing(readOnly, () => mac.write((writer) => write(writer, task)))).message).toContain('read-only');
    expect(mac.files()).toEqual(before);
  });
});

test('a file that cannot be read is neither edited nor removed', async () => {
  const { mac, task } = await hostWithTask();
  const before = mac.files();
  for (const [name, change] of [
    ['task.md', (writer) => writer.edit(task, close)],
    ['a.txt', (writer) => writer.remove(task)],
  ]) {
    const unreadable = (step, path) => step === 'read' && path.endsWith(name) && 'EACCES';
    const error = await failing(undefined, () =>
      mac.write((writer) => {
        disk.fault = unreadable;
        change(writer);
      }),
    );
    expect(error.message).toContain(`${name}: permission is denied`);
    expect(mac.files()).toEqual(before);
  }
});

test("history goes to the store's local folder when the user's folder cannot be written", async () => {
  const { mac, task } = await hostWithTask();
  const before = withoutHosts(mac.files());
  disk.fault = (step, path) => step !== 'read' && path.startsWith(mac.home) && 'EACCES';
  await mac.write((writer) => writer.remove(task));
  await mac.write(({ store }) => restore(store, 'T1'));
  expect(withoutHosts(mac.files())).toEqual(before);
});

test('and when it cannot even be read', async () => {
  const { mac, task } = await hostWithTask();
  disk.fault = (_, path) => path.startsWith(mac.home) && 'EACCES';
  await mac.write((writer) => writer.edit(task, close));
  await mac.write(({ store }) => restore(store, 'T1'));
  expect(mac.find('T1').status).toBe('todo');
});

test("another host's list that cannot be read is reported by doctor, with the other problems", async () => {
  const mac = scratchHost('mac', { 'hosts/vps.md': '', 'decisions/D1.md': '---\ntopics: [tls\n---\n' });
  disk.fault = (step, path) => step === 'read' && path.endsWith('hosts/vps.md') && 'EACCES';
  const { text } = await dispatch(doctor, {}, open(mac).session);
  expect(text).toMatch(/^! hosts\/vps.md: .*permission is denied/m);
  expect(text).toContain('decisions/D1.md:2');
});

test('nothing is removed when no history can be kept', async () => {
  const { mac, task } = await hostWithTask();
  const before = withoutHosts(mac.files());
  const noHistory = (step, path) => step !== 'read' && path.includes('/history') && 'EACCES';
  expect((await failing(noHistory, () => mac.write((writer) => writer.remove(task)))).code).toBe('io');
  expect(withoutHosts(mac.files())).toEqual(before);
});

test('a file system with no hard links still gets new files', async () => {
  const mac = scratchHost();
  disk.fault = (step) => step === 'link' && 'EPERM';
  await mac.task('One');
  expect(titlesById(mac)).toEqual({ T1: 'One' });
});

describe('healing', () => {
  async function hostThatMustMove() {
    const { mac } = await hostWithTask();
    await mac.task('Turn', {}, 'T1');
    await mac.decision('Rule', { from: 'T1.1' });
    mac.put({ 'hosts/vps.md': '- T1 rivalrival 2020-01-01T00:00:00.000Z\n' });
    return mac;
  }

  test('fails no read on a read-only disk, says why once, and happens later', async () => {
    const mac = await hostThatMustMove();
    disk.fault = (step) => step !== 'read' && 'EROFS';
    expect(await call(mac)).toContain('read-only');
    expect(await call(mac)).toBe('');
    disk.fault = undefined;
    expect(await call(mac)).toContain('is now T2');
  });

  test('is finished by the next process, wherever it is cut off', async () => {
    let cuts = 0;
    for (let isCut = true; isCut; cuts++) {
      const mac = await hostThatMustMove();
      let left = cuts;
      const isStep = (step, path) =>
        ['rename', 'link', 'writeFile'].includes(step) || (step === 'rm' && !path.endsWith('.tmp'));
      const crash = (step, path) =>
        path.startsWith(mac.store) && !path.includes('.local') && isStep(step, path) && left-- <= 0 && 'EIO';
      await failing(crash, () => call(mac));
      isCut = left < 0;
      mac.restart();
      await call(mac);
      expect(titlesById(mac)).toEqual({ T2: 'One', 'T2.1': 'Turn', D1: 'Rule' });
      expect(mac.find('D1').from).toBe('T2.1');
      expect(mac.workgraph.filesOf(mac.find('T2'))).toHaveLength(2);
      expect(mac.files()).not.toHaveProperty(['tasks/T1/log.mac.md']);
      expect(mac.read('hosts/mac.md').match(/ moved /g)).toHaveLength(2);
    }
    expect(cuts).toBeGreaterThan(10);
  });
});
