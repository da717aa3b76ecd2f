import { existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';

export function readLines(path) {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.flatMap((line, at) => {
    try {
      return line.trim() ? [JSON.parse(line)] : [];
    } catch (error) {
      throw new Error(`${path}, line ${at + 1}: ${error.message}`);
    }
  });
}

/**
 * A labelled set: the files of a store, by their path in it, and requests. The folder holds `queries.jsonl`, and either
 * a `.workgraph` or `records.jsonl`. docs/search.md has the formats.
 */
export function readSet(folder, { queries = 'queries.jsonl', asks = false } = {}) {
  if (!existsSync(join(folder, queries))) throw new Error(`${folder} has no ${queries}.`);
  const files = readFiles(folder);
  if (asks) addAsks(files, readLines(join(folder, 'asks.jsonl')));
  // Other records may well bear on an `absent-record` request, so it says nothing about silence.
  const requests = readLines(join(folder, queries))
    .filter(({ kind }) => kind !== 'absent-record')
    .map((request) => ({ relevant: [], acceptable: [], ...request }));
  return { name: basename(resolve(folder)), files, requests };
}

export function decisionIdOf(path) {
  return /^decisions\/(D\d+)/.exec(path)?.[1];
}

function readFiles(folder) {
  const store = join(folder, '.workgraph');
  if (existsSync(store))
    return new Map(
      fastGlob
        .sync('**/*.{md,yaml}', { cwd: store })
        .sort()
        .map((path) => [path, readFileSync(join(store, path), 'utf8')]),
    );
  if (!existsSync(join(folder, 'records.jsonl'))) throw new Error(`${folder} has no records.jsonl and no .workgraph.`);
  return new Map(
    readLines(join(folder, 'records.jsonl')).map(({ id, title, body }) => [
      `decisions/${id}.md`,
      `---\ntitle: ${JSON.stringify(title)}\n---\n${body}\n`,
    ]),
  );
}

function addAsks(files, lines) {
  const asksById = new Map(lines.map(({ id, asks }) => [id, asks]));
  for (const [path, text] of files) {
    const asks = asksById.get(decisionIdOf(path));
    if (asks)
      files.set(
        path,
        text.replace('---\n', () => `---\nasks: ${JSON.stringify(asks)}\n`),
      );
  }
}
