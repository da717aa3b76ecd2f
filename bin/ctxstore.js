#!/usr/bin/env node
// A hook is a whole process before every prompt and edit, and loading ES modules would be a third of its time. So this
// launcher is CommonJS, and runs hooks from one precompiled script.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { parseArgs } = require('node:util');
const { Script } = require('node:vm');

const built = (name) => join(__dirname, '../dist', name);

function loadHook() {
  const filename = built('hook.cjs');
  // Under another version of Node, V8 turns the bytecode down and compiles the source.
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(built('hook.bin')) });
  const hook = { exports: {} };
  script.runInThisContext()(hook, require);
  return hook.exports;
}

const { positionals, values } = parseArgs({ options: { root: { type: 'string' } }, strict: false });
const isHook = positionals[0] === 'hook' && !values.help && !values.h;

if (!existsSync(built('hook.bin'))) {
  console.error('ctxstore is not built. Run `npm install` in its folder, then try again.');
  // A failing hook would block the agent that called it.
  process.exitCode = isHook ? 0 : 1;
} else if (isHook) {
  loadHook().runHook(positionals[1] ?? '', { root: typeof values.root === 'string' ? values.root : undefined });
} else {
  import('../dist/main.js');
}
