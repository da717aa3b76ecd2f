import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { decisionIdOf } from './sets.js';

/** The ranking is tuned on its `queries.jsonl`. Never tune it on `unseen.jsonl`, which shows what carries over. */
export const OPS = fileURLToPath(new URL('../../fixtures/ops', import.meta.url));
export const OPS_STORE = `${OPS}/.workgraph`;
const FIRST = 5;

/** Read without the product's parser, so that a fault in it cannot flatter the figures. */
export function decisionsOf({ files }) {
  return [...files]
    .filter(([path]) => decisionIdOf(path))
    .map(([path, text]) => {
      const [, keys = '', body = text] = /^---\n(.*?)\n---\n(.*)$/s.exec(text) ?? [];
      return { ...parse(keys), id: decisionIdOf(path), body };
    });
}

/** `ask` gives the text of the answer to a request. Always-on decisions are in every briefing, so they do not count. */
export async function play(set, ask) {
  const decisions = new Map(decisionsOf(set).map((decision) => [decision.id, decision]));
  const counted = (ids) => ids.flatMap((id) => decisions.get(id) ?? []).filter(({ always }) => !always);
  const runs = [];
  for (const request of set.requests) {
    const text = await ask(request);
    const served = [...text.matchAll(/^\[([^\]\s]+)\]/gm)].map((match) => match[1]);
    const maybe = (/^Maybe: (.*)/m.exec(text)?.[1].split(' · ') ?? []).map((item) => item.split(' ')[0]);
    runs.push({ ...request, served: counted(served), maybe: counted(maybe) });
  }
  return runs;
}

function mean(values) {
  return values.length > 0 ? values.reduce((sum, value) => sum + Number(value), 0) / values.length : undefined;
}

export function score(runs) {
  const firstOf = (decisions) => decisions.slice(0, FIRST).map(({ id }) => id);
  const recallOf = ({ relevant }, decisions) =>
    firstOf(decisions).filter((id) => relevant.includes(id)).length / Math.min(FIRST, relevant.length);
  const judge = (run) => firstOf(run.served).map((id) => run.relevant.includes(id) || run.acceptable.includes(id));
  const answerable = runs.filter((run) => run.relevant.length > 0);
  const isRetired = ({ status }) => status === 'superseded' || status === 'obsolete';
  return {
    recall: mean(answerable.map((run) => recallOf(run, run.served))),
    seen: mean(answerable.map((run) => recallOf(run, [...run.served, ...run.maybe]))),
    precision: mean(answerable.flatMap(judge)),
    silent: mean(runs.filter((run) => run.relevant.length === 0).map((run) => run.served.length === 0)),
    retired: runs.filter((run) => run.served.slice(0, FIRST).some(isRetired)).length,
  };
}
