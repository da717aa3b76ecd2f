#!/usr/bin/env node
// Loading ES modules would be a third of the time of a hook, a command or a server's start. So this launcher is
// CommonJS, and runs a precompiled script.
const { existsSync, readFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { parseArgs } = require('node:util');
const { Script } = require('node:vm');

const built = (name) => join(__dirname, '../dist', name);

const scripts = new Map();

function load(name) {
  if (scripts.has(name)) return scripts.get(name);
  const filename = built(`${name}.cjs`);
  const source = readFileSync(filename);
  // V8 checks only its version, and a package may have been packed on another kind of machine.
  const bytecode = built(`${name}.${process.platform}-${process.arch}.bin`);
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  // Never freed: once glibc has freed a block this large, it keeps 8 MB more of a server's memory in reserve.
  module.exports[name] = { source, cachedData };
  // Under another version of Node, V8 rejects the bytecode and compiles the source.
  const script = new Script(source.toString('latin1'), { filename, cachedData });
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, requireOrLoad, pathToFileURL(filename).href);
  scripts.set(name, loaded.exports);
  return loaded.exports;
}

/** The build leaves a relative import in a script only where its target is a script of its own. */
function requireOrLoad(specifier) {
  return specifier.startsWith('./') ? load(basename(specifier, '.ts')) : require(specifier);
}

const { positionals, values } = parseArgs({ options: { root: { type: 'string' } }, strict: false });
const isHook = positionals[0] === 'hook' && !values.help && !values.h;

if (!existsSync(built('hook.cjs'))) {
  console.error('ctxstore is not built. Run `npm install` in its folder, then try again.');
  // A failing hook would block the agent that called it.
  process.exitCode = isHook ? 0 : 1;
} else if (isHook) {
  const [client, root] = [positionals[1] ?? '', typeof values.root === 'string' ? values.root : undefined];
  load('relay').relayHook(client, root, (input) => load('hook').runHook(client, { root, input }));
} else {
  load('main').main(process.argv.slice(2));
}
