// Bundles the source into dist/. Loading one bundle is several times faster than loading the same packages from
// node_modules, and splitting lets a hook start without the MCP SDK, zod or remark.

import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';
import { buildPage } from './build-page.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Caches are stamped with this, so that any change to the code or its dependencies outdates them. */
function sourceHash() {
  const hash = createHash('sha1');
  for (const file of fastGlob.sync(['src/**', 'package*.json']).sort()) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

/** gray-matter loads js-yaml for its default engine, which costs every process 20 ms and is never used. */
const withoutJsYaml = {
  name: 'without-js-yaml',
  setup(bundler) {
    bundler.onResolve({ filter: /^js-yaml$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'exports.safeLoad = exports.safeDump = () => {};',
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ['src/main.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // The first loads a WebAssembly file that lies beside its code. The others are large, and only rare files need them.
  external: ['@rainbowatcher/toml-edit-js', 'yaml', 'iconv-lite'],
  plugins: [withoutJsYaml],
  define: { __VERSION__: JSON.stringify(version), __BUILD__: JSON.stringify(sourceHash()) },
  // The bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
copyFileSync('src/clients/opencode-plugin.js', 'dist/opencode-plugin.js');
await buildPage();
