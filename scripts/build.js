// Bundles the source into dist/. A bundle loads several times faster than the same packages from node_modules.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';
import { buildPage } from './build-page.js';

/** Parts of packages that every start would load, and that ctxstore never calls, with what stands in for each. */
const UNUSED = [
  // gray-matter's default engine. It is given ours.
  [/^js-yaml$/, 'exports.safeLoad = exports.safeDump = () => {};'],
  // The SDK validates only elicitation results with it.
  [/\/validation\/ajv-provider\.js$/, 'export class AjvJsonSchemaValidator {}'],
  // zod's messages in other languages.
  [/^\.\.\/locales\/index\.js$/, 'export {};'],
];

const withoutUnused = {
  name: 'without-unused',
  setup(bundler) {
    for (const [filter, contents] of UNUSED) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'unused', pluginData: contents }));
    }
    bundler.onLoad({ filter: /./, namespace: 'unused' }, ({ pluginData }) => ({ contents: pluginData }));
  },
};

/** Caches are stamped with this, so that any change to the code or its dependencies outdates them. */
function sourceHash() {
  const hash = createHash('sha1');
  for (const file of fastGlob.sync(['src/**', 'package*.json']).sort()) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const options = {
  bundle: true,
  format: 'cjs',
  banner: { js: '(function(module,require,scriptUrl){"use strict";' },
  footer: { js: '})' },
  // A script that was not loaded as a module cannot call `import()`.
  supported: { 'dynamic-import': false },
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // `npm run build -- --names` keeps them, for a profile or a stack trace.
  minifyIdentifiers: !process.argv.includes('--names'),
  // They are large, and only rare files need them.
  external: ['yaml', 'iconv-lite', 'jschardet'],
  plugins: [withoutUnused],
  define: {
    'import.meta.url': 'scriptUrl',
    __VERSION__: JSON.stringify(version),
    __BUILD__: JSON.stringify(sourceHash()),
  },
  logLevel: 'warning',
};

/** esbuild leaves regular expressions as written, and one Korean letter makes V8 keep the whole script in UTF-16. */
function inAscii(code) {
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** V8 compiles a function at its first call, so left alone it would have almost no bytecode to save. */
function compileWhole(code) {
  setFlagsFromString('--no-lazy');
  const script = new Script(code);
  setFlagsFromString('--lazy');
  return script;
}

/** Compiles only what loading runs. A server would hold the bytecode of all the rest for nothing. */
function compileStart(code) {
  const script = new Script(code);
  script.runInThisContext()({ exports: {} }, createRequire(import.meta.url), import.meta.url);
  return script;
}

/** One script and its bytecode, which bin/ctxstore.js runs without the module loader. */
async function buildScript(name, entry, compile) {
  const { outputFiles } = await build({ ...options, entryPoints: [entry], write: false });
  const code = inAscii(outputFiles[0].text);
  writeFileSync(`dist/${name}.cjs`, code);
  writeFileSync(`dist/${name}.${process.platform}-${process.arch}.bin`, compile(code).createCachedData());
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await buildScript('main', 'src/main.ts', compileStart);
await buildScript('relay', 'src/hooks/relay.ts', compileWhole);
await buildScript('hook', 'src/hooks/run.ts', compileWhole);
// Node runs this one directly, as a process of its own.
await build({
  entryPoints: ['src/inference/local/model-process.ts'],
  outfile: 'dist/model-process.cjs',
  bundle: true,
  platform: 'node',
});
await buildPage();
// Setup copies this into projects, and knows its own copy by the first line.
await build({
  entryPoints: ['src/clients/opencode-plugin.ts'],
  outdir: 'dist',
  format: 'esm',
  banner: { js: '// Written by `ctxstore setup`, which replaces this file when it runs again.' },
});
