import { Graph } from '../../src/graph/graph.ts';
import { parseRecord } from '../../src/markdown/parse-record.ts';
import { SearchIndex } from '../../src/search/search-index.ts';
import { markdown } from '../support/scratch.js';

function keyOf(id) {
  if (/^T\d/.test(id)) return `tasks/${id.replaceAll('.', '/')}/task.md`;
  return /^D\d/.test(id) ? `decisions/${id}.md` : `topics/${id}.md`;
}

export function parse(id, { body = '', ...keys }) {
  const text = markdown(keys, body);
  return parseRecord(keyOf(id), text, text);
}

/** An index of records given as `{ id: { ...front matter, body } }`. `vocabulary` is a list of synonym groups. */
export function storeOf(records, { vocabulary = [], glossary = true } = {}) {
  const graph = new Graph();
  const index = new SearchIndex(graph);
  const options = { vocabulary: vocabulary.map(([term, ...aliases]) => ({ term, aliases })), glossary };
  index.configure(options);
  const set = (id, keys) => {
    const { record, body } = parse(id, keys);
    graph.set(record);
    index.set(record, body);
  };
  for (const [id, keys] of Object.entries(records)) set(id, keys);
  const context = (query, more) => index.findContext({ query, hosts: new Set(), ...more });
  return {
    graph,
    index,
    options,
    set,
    remove(id) {
      graph.delete(keyOf(id));
      index.delete(keyOf(id));
    },
    context,
    ask: (query, more) => context(query, more).decisions.map(({ decision }) => decision.id),
    /** The decisions that a hard trigger of this kind brought. */
    fired: (query, kind = 'keyword') =>
      context(query)
        .decisions.filter(({ reasons }) => reasons.some((reason) => reason.kind === kind))
        .map(({ decision }) => decision.id),
    search: (query) => index.search(query).map(({ id }) => id),
  };
}
