// What the optional peers are given: records as plain notes, and requests free of search syntax.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The triggers stand in the text, where every peer searches. Plain MiniSearch gets the same fields. */
export function textOfNote({ body, when, keywords, topics }) {
  const triggers = [when, keywords, topics].flatMap((values) => (values ? [values].flat().join(', ') : []));
  return [body, ...triggers].join('\n\n');
}

/** A file is named by its id, so that an answer's paths say which records it brought. */
export function notesIn(folder, render) {
  const pathOf = ({ id }) => join(folder, `${id}.md`);
  mkdirSync(folder, { recursive: true });
  return { folder, pathOf, put: (note) => writeFileSync(pathOf(note), render(note)) };
}

/** In a request, a quote, a line break or the dash of `--force` is not meant as an operator. */
export function withoutOperators(request) {
  return request.replace(/(?:["\s]+|^)-*/g, ' ').trim();
}

export function wordsOf(request) {
  return [...new Set(request.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu))];
}
