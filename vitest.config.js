import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import fastGlob from 'fast-glob';
import { defineConfig } from 'vitest/config';

// The limits only catch a hang; no test measures speed.
const shared = {
  experimental: { fsModuleCache: true },
  testTimeout: 120_000,
  hookTimeout: 120_000,
  restoreMocks: true,
  unstubEnvs: true,
};

const unitFiles = fastGlob.sync('test/**/*.test.js', { ignore: ['test/system/**', 'test/clients-real/**'] });
// Loading the source again for each file costs more than most tests do. Only a file that mocks a module needs that.
const mocking = unitFiles.filter((file) => readFileSync(file, 'utf8').includes('vi.mock('));

// Every write is flushed, which costs nothing in memory. Tests run scripts from their folders, so it must allow that.
const mounts = existsSync('/proc/mounts') ? readFileSync('/proc/mounts', 'utf8') : '';
const unit = { ...shared, env: /^\S+ \/dev\/shm tmpfs (?!\S*noexec)/m.test(mounts) ? { TMPDIR: '/dev/shm' } : {} };

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    projects: [
      { test: { ...unit, name: 'unit', include: unitFiles, exclude: mocking, isolate: false } },
      { test: { ...unit, name: 'unit-mocking', include: mocking } },
      { test: { ...shared, name: 'system', include: ['test/system/**/*.test.js'], fileParallelism: false } },
      { test: { name: 'clients', include: ['test/clients-real/*.test.js'], testTimeout: 1_800_000 } },
    ],
  },
});
