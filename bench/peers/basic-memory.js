// basic-memory: how to install it, give it the notes, and ask it.
import { basename, join } from 'node:path';
import fastGlob from 'fast-glob';
import { realEndpoint, standInEndpoint } from './embeddings.js';
import { notesIn, textOfNote, withoutOperators, wordsOf } from './notes.js';
import { install, run, versionOf } from './programs.js';

const VERSION = '0.24.1';
const OFFLINE = { BASIC_MEMORY_NO_PROMOS: '1', BASIC_MEMORY_AUTO_UPDATE: 'false', FASTMCP_CHECK_FOR_UPDATES: 'off' };

const ask = (type, query) => ['search_notes', { query, search_type: type, output_format: 'json', page_size: 10 }];

/** Text search needs every word. If that finds nothing it takes any, but not in a request that is short or has a number. */
const WITHOUT_MODEL = [
  ['text', (request) => ask('text', withoutOperators(request))],
  ['text, any word', (request) => ask('text', wordsOf(request).join(' OR '))],
];

const withModel = (model) => [`hybrid, ${model}`, (request) => ask('hybrid', withoutOperators(request))];

export async function prepareBasicMemory(peers, { python = 'python3.12', 'embed-url': url, 'embed-model': model }) {
  const real = url || model ? await realEndpoint(url, model) : undefined;
  const venv = join(peers, 'basic-memory');
  if (fastGlob.sync(`lib/*/site-packages/basic_memory-${VERSION}.dist-info/RECORD`, { cwd: venv }).length === 0) {
    const [major, minor] = versionOf(python);
    if (!(major === 3 && minor >= 12))
      throw new Error(
        `basic-memory needs Python 3.12 or later, and ${python} is not that. Name one with --python FILE.`,
      );
    install('basic-memory', python, ['-m', 'venv', venv]);
    install('basic-memory', join(venv, 'bin/pip'), ['install', '--quiet', `basic-memory==${VERSION}`]);
  }
  const command = join(venv, 'bin/basic-memory');
  return { name: 'basic-memory', version: VERSION, open: (home, records) => open(home, records, { command, real }) };
}

/** It reports a failed search as advice in Markdown, which must not pass for finding nothing. */
function idsIn(answer) {
  if (!answer.startsWith('{')) throw new Error(`basic-memory's search failed: ${answer.slice(0, 300)}`);
  return [...new Set(JSON.parse(answer).results.map((result) => basename(result.file_path, '.md')))];
}

async function open(home, records, { command, real }) {
  const render = (note) => `---\ntitle: ${JSON.stringify(note.title)}\n---\n${textOfNote(note)}\n`;
  const notes = notesIn(join(home, 'notes'), render);
  const endpoint = real ?? (await standInEndpoint());
  const env = {
    ...OFFLINE,
    PATH: process.env.PATH,
    HOME: home,
    BASIC_MEMORY_HOME: notes.folder,
    BASIC_MEMORY_SEMANTIC_EMBEDDING_PROVIDER: 'openai',
    BASIC_MEMORY_SEMANTIC_EMBEDDING_API_BASE: endpoint.url,
    BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL: endpoint.model,
    BASIC_MEMORY_SEMANTIC_EMBEDDING_DIMENSIONS: String(endpoint.dimensions),
    OPENAI_API_KEY: 'unused',
  };
  for (const record of records) notes.put(record);
  await run(command, ['reindex'], { cwd: home, env });
  return {
    server: { command, args: ['mcp'], cwd: home, env },
    modes: real ? [withModel(real.model), ...WITHOUT_MODEL] : WITHOUT_MODEL,
    idsIn,
    pathOf: notes.pathOf,
    async write(server, { id, title, body }) {
      // The title names the file, and a second note of one title would be refused.
      const input = { title: `${id} ${title}`, content: body, directory: 'new', output_format: 'json' };
      const answer = await server.call(['write_note', input]);
      if (!/"action":\s*"created"/.test(answer)) throw new Error(`write_note failed: ${answer.slice(0, 300)}`);
    },
    close: endpoint.close,
  };
}
