// Bundles the page of `ctxstore ui`. Splitting keeps cytoscape out of it until a graph is shown.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export async function buildPage(outdir = 'dist/page') {
  const source = (name) => fileURLToPath(new URL(`../src/web/page/${name}`, import.meta.url));
  await build({
    entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map(source),
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: ['chrome123', 'firefox121', 'safari17.5'],
    minify: true,
    loader: { '.html': 'copy', '.svg': 'copy' },
    logLevel: 'warning',
  });
}
