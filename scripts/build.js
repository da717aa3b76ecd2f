// Bundles the source into dist/. A bundle loads several times faster than the same packages from node_modules.
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // The first loads a WebAssembly file that lies beside its code. The others are large, and only rare files need them.
  external: ['@rainbowatcher/toml-edit-js', 'yaml', 'iconv-lite'],
  plugins: [withoutUnused],
  define: { __VERSION__: JSON.stringify(version), __BUILD__: JSON.stringify(sourceHash()) },
  logLevel: 'warning',
};

/** Split, so that each command loads only its own part. */
function buildMain() {
  // The bundled CommonJS packages call `require` for Node's own modules.
  const js =
    "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);";
  return build({
    ...shared,
    entryPoints: ['src/main.ts'],
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    banner: { js },
  });
}

/** One script and its compiled bytecode, which bin/ctxstore.js runs without the module loader. */
async function buildHook() {
  const wrapper = { banner: { js: '(function(module,require){' }, footer: { js: '})' } };
  await build({ ...shared, ...wrapper, entryPoints: ['src/hooks/run.ts'], outfile: 'dist/hook.cjs', format: 'cjs' });
  // V8 compiles a function at its first call, so without this flag the cache would hold almost nothing.
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync('dist/hook.cjs', 'utf8'));
  setFlagsFromString('--lazy');
  writeFileSync('dist/hook.bin', script.createCachedData());
}

rmSync('dist', { recursive: true, force: true });
await buildMain();
await buildHook();
await buildPage();
copyFileSync('src/clients/opencode-plugin.js', 'dist/opencode-plugin.js');
