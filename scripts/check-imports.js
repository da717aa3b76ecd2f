// Fails when a folder under src/ imports from its own step or a later one, or a pure folder does I/O.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import fastGlob from 'fast-glob';

const STEPS = [
  ['model'],
  ['markdown', 'graph'],
  ['fs', 'triggers'],
  ['search'],
  ['store'],
  ['inference'],
  ['answers'],
  ['importers', 'exporters', 'clients'],
  ['operations'],
  ['toolsets'],
  ['mcp', 'cli', 'hooks', 'web'],
  ['main.ts'],
];
/** Inside store/, each of these imports only from itself and from those before it. */
const STORE_ORDER = [
  'state-folder.ts',
  'place.ts',
  'git.ts',
  'json-lines.ts',
  'usage.ts',
  'host.ts',
  'links.ts',
  'read',
  'git-moves.ts',
  'git-paths.ts',
  'hosts',
  'workgraph.ts',
  'conflict-cache.ts',
  'write',
  'sync',
];
const PURE = ['model', 'markdown', 'graph', 'triggers', 'search'];
const IO = /^node:(fs|child_process|net|https?|os)\b/;
const SDK_MODULES = {
  '@modelcontextprotocol/sdk': 'src/mcp/sdk-handshake.ts',
  '@modelcontextprotocol/server': 'src/mcp/sdk-stateless.ts',
};

const folderOf = (path) => relative('src', path).split(sep)[0];
const placeInStore = (path) => STORE_ORDER.indexOf(relative('src/store', path).split(sep)[0]);
const stepOf = (folder) => STEPS.findIndex((step) => step.includes(folder));

function findFault(file, specifier) {
  const from = folderOf(file);
  if (PURE.includes(from) && IO.test(specifier)) return `${from}/ does no I/O`;
  const sdkModule = SDK_MODULES[specifier.split('/', 2).join('/')];
  if (sdkModule && file !== sdkModule) return `only ${sdkModule} imports this SDK`;
  if (!specifier.startsWith('.')) return undefined;
  const to = folderOf(join(dirname(file), specifier));
  if (from === 'store' && to === 'store') {
    const [importer, imported] = [file, join(dirname(file), specifier)].map(placeInStore);
    if (importer < 0) return 'it has no place in STORE_ORDER';
    return imported <= importer ? undefined : `store/ is ordered ${STORE_ORDER.join(', ')}`;
  }
  return to === from || stepOf(to) < stepOf(from) ? undefined : `${from} may import only from earlier steps`;
}

const faults = fastGlob.sync('src/**/*.{ts,tsx}').flatMap((file) => {
  if (stepOf(folderOf(file)) < 0) return [`${file}: its folder has no step in scripts/check-imports.js`];
  const imports = readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(?\s?)'([^']+)'/g);
  return [...imports].flatMap(([, specifier]) => {
    const fault = findFault(file, specifier);
    return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
  });
});

for (const fault of faults) console.error(fault);
if (faults.length > 0) process.exit(1);
console.log('Import directions hold.');
