import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export const OPS_STORE = fileURLToPath(new URL('../../fixtures/ops/.workgraph', import.meta.url));
const FIRST = 5;

/** The ranking was tuned on the set `queries`. Never tune it on `unseen`, which shows what carries over. */
export function readRequests(set) {
  const lines = readFileSync(join(OPS_STORE, `../${set}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** Read without the product's parser, so that a fault in it cannot flatter the figures. */
export function readDecisions() {
  return readdirSync(join(OPS_STORE, 'decisions')).map((name) => {
    const [, keys, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFileSync(join(OPS_STORE, 'decisions', name), 'utf8'));
    return { id: /^D\d+/.exec(name)[0], ...parse(keys), body };
  });
}

/** `ask` gives the ids of an answer, best first. Always-on decisions are in every briefing, so they do not count. */
export async function play(ask, set = 'queries') {
  const decisions = new Map(readDecisions().map((decision) => [decision.id, decision]));
  const runs = [];
  for (const request of readRequests(set)) {
    const served = (await ask(request)).flatMap((id) => decisions.get(id) ?? []).filter(({ always }) => !always);
    runs.push({ ...request, served });
  }
  return runs;
}

function mean(values) {
  return values.length > 0 ? values.reduce((sum, value) => sum + Number(value), 0) / values.length : undefined;
}

export function score(runs) {
  const firstOf = (run) => run.served.slice(0, FIRST).map(({ id }) => id);
  const recallOf = (run) =>
    firstOf(run).filter((id) => run.relevant.includes(id)).length / Math.min(FIRST, run.relevant.length);
  const judge = (run) => firstOf(run).map((id) => run.relevant.includes(id) || run.acceptable.includes(id));
  const answerable = runs.filter((run) => run.relevant.length > 0);
  const isRetired = ({ status }) => status === 'superseded' || status === 'obsolete';
  return {
    recall: mean(answerable.map(recallOf)),
    precision: mean(answerable.flatMap(judge)),
    silent: mean(runs.filter((run) => run.relevant.length === 0).map((run) => run.served.length === 0)),
    retired: runs.filter((run) => run.served.slice(0, FIRST).some(isRetired)).length,
  };
}
