// Bundles the source into dist/. Loading one bundle is several times faster than loading the same packages from
// node_modules, and splitting lets a hook start without the MCP SDK, zod or remark.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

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
  define: { __VERSION__: JSON.stringify(version) },
  // The bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
