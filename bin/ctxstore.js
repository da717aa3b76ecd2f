#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../dist/main.js', import.meta.url);
if (existsSync(main)) {
  await import(main);
} else {
  console.error('ctxstore is not built. Run `npm install` in its folder, then try again.');
  // A failing hook would block the agent that called it.
  process.exitCode = process.argv.includes('hook') ? 0 : 1;
}
