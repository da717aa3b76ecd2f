// Bundles the source into dist/. A bundle loads several times faster than the same packages from node_modules.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';
import { buildPage } from './build-page.js';

/** Each MCP SDK is a script of its own, so that a command or a client of the other generation never reads it. */
const SDKS = ['sdk-handshake', 'sdk-stateless'];

/**
 * Packages behind defaults that ctxstore replaces through public options: gray-matter's `engines` and the SDK's
 * `jsonSchemaValidator`. They are never called, but loading them would slow every start.
 */
const UNUSED_PACKAGES = ['js-yaml', 'ajv', 'ajv-formats'];

/** esbuild drops the unused parts of zod, such as its 50 languages, only when it is imported as a namespace. */
const zodAsNamespace = {
  name: 'zod-as-namespace',
  setup(bundler) {
    bundler.onLoad({ filter: /\/src\/.*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    }));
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
  // These packages are large, and only rare files and requests need them.
  external: ['yaml', 'iconv-lite', 'jschardet', 'es-hangul', ...SDKS.map((name) => `./${name}.ts`)],
  alias: Object.fromEntries(UNUSED_PACKAGES.map((name) => [name, './scripts/unused-package.cjs'])),
  plugins: [zodAsNamespace],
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

/** V8 compiles a function at its first call, so by default there would be almost no bytecode to save. */
function compileWhole(code) {
  setFlagsFromString('--no-lazy');
  const script = new Script(code);
  setFlagsFromString('--lazy');
  return script;
}

/** Compiles only what loading runs. The bytecode of the rest would only take a server's memory. */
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
for (const name of SDKS) await buildScript(name, `src/mcp/${name}.ts`, compileStart);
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
