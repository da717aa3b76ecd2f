import { defineConfig } from 'vitest/config';

// Many tests start real processes, so the limits only catch a hang; no test measures speed.
const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/**/*.test.js'], exclude: ['test/system/**'] } },
      { test: { ...shared, name: 'system', include: ['test/system/**/*.test.js'] } },
    ],
  },
});
