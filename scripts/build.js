// Bundles the source into dist/. Loading one bundle is several times faster than loading the same packages from
// node_modules, and splitting lets a hook start without the MCP SDK, zod or remark.
import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import fastGlob from 'fast-glob';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Caches are stamped with this, so that any change to the code or its dependencies outdates them. */
function sourceHash() {
  const hash = createHash('sha1');
  for (const file of fastGlob.sync(['src/**', 'package*.json']).sort()) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 12);
}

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
  // It loads a WebAssembly file that lies beside its code.
  external: ['@rainbowatcher/toml-edit-js'],
  define: { __VERSION__: JSON.stringify(version), __BUILD__: JSON.stringify(sourceHash()) },
  // The bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
