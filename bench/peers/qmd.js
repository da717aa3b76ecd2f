// qmd: how to install it, give it the notes, and ask it.
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { notesIn, textOfNote, withoutOperators, wordsOf } from './notes.js';
import { install, run, versionOf } from './programs.js';

const VERSION = '2.8.3';
const MOST_SEARCHES = 10;

/** Reranking and the expansion of a plain `query` each need a language model, so the searches are spelled out. */
const ask = (searches) => ['query', { searches, rerank: false, limit: 10 }];
const lex = (request) => ({ type: 'lex', query: withoutOperators(request) });

/**
 * A lexical search needs every word, which few plain requests survive, and it has no OR. The nearest thing is to let
 * qmd fuse the whole request with single words. The longest are the likeliest to be rare.
 */
function wordByWord(request) {
  const words = wordsOf(request).sort((a, b) => b.length - a.length);
  return [request, ...words].slice(0, MOST_SEARCHES).map(lex);
}

const WITHOUT_MODEL = [
  ['lex', (request) => ask([lex(request)])],
  ['lex, word by word', (request) => ask(wordByWord(request))],
];

const withModel = (file) => [
  `lex and vec, ${basename(file, '.gguf')}`,
  (request) => ask([lex(request), { ...lex(request), type: 'vec' }]),
];

const isGguf = (file) =>
  statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).toString('latin1', 0, 4) === 'GGUF';

export function prepareQmd(peers, { node = process.execPath, 'qmd-model': model }) {
  if (!(versionOf(node)[0] >= 22))
    throw new Error(`qmd needs Node 22 or later, and ${node} is not that. Name one with --node FILE.`);
  // qmd deletes a model file that is not GGUF.
  if (model && !isGguf(model))
    throw new Error(`${model} is not a GGUF file. Give --qmd-model an embedding model in that format.`);
  const prefix = join(peers, 'qmd');
  const root = join(prefix, 'node_modules/@tobilu/qmd');
  const manifest = join(root, 'package.json');
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== VERSION) {
    mkdirSync(prefix, { recursive: true });
    const flags = ['--prefix', prefix, '--no-audit', '--no-fund', '--ignore-scripts'];
    install('qmd', 'npm', ['install', ...flags, `@tobilu/qmd@${VERSION}`]);
  }
  // The program itself, without the script that would start it in a second process.
  const main = join(root, 'dist/cli/qmd.js');
  return {
    name: 'qmd',
    version: `${VERSION} on Node ${versionOf(node).join('.')}`,
    open: (home, records) => open(home, records, { node, main, model }),
  };
}

async function open(home, records, { node, main, model }) {
  // qmd takes a note's title from its first heading, and ranks it higher.
  const notes = notesIn(join(home, 'notes'), (note) => `# ${note.title}\n\n${textOfNote(note)}\n`);
  const env = { PATH: process.env.PATH, HOME: home, ...(model && { QMD_EMBED_MODEL: model, QMD_FORCE_CPU: '1' }) };
  const qmd = async (...args) => {
    await run(node, [main, ...args], { cwd: home, env });
    if (model) await run(node, [main, 'embed'], { cwd: home, env });
  };
  for (const record of records) notes.put(record);
  await qmd('collection', 'add', notes.folder, '--name', 'notes');
  return {
    server: { command: node, args: [main, 'mcp'], cwd: home, env },
    modes: model ? [withModel(model), ...WITHOUT_MODEL] : WITHOUT_MODEL,
    idsIn: (answer) => [...answer.matchAll(/^#\w+ \d+% notes\/(.+?)\.md /gm)].map((match) => match[1]),
    pathOf: notes.pathOf,
    /** Its server has no tool that writes. */
    write(_server, note) {
      notes.put(note);
      return qmd('update');
    },
    close() {},
  };
}
