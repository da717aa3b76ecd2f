// Tells whether a decision holds a rule that the person stated. The agent words a decision its own way, and often in
// another language, so the two are compared as concepts.
import type { Decision } from '../model/records.ts';
import { conceptReader } from '../search/analysis/concepts.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { subjectOfRule } from '../triggers/lasting-rules.ts';
import { bodyText } from './decisions.ts';

/** Of a rule's concepts, for a decision that was saved after the rule's own turn. */
const MIN_LATER_SHARE = 0.5;
const MIN_LATER_CONCEPTS = 2;

/** For what was saved in the rule's own turn, one shared concept is enough. "Never do that again" has none to share. */
export function savedInTurnHolds(workgraph: Workgraph, saved: readonly Decision[], rule: string): boolean {
  const compare = comparer(workgraph);
  return saved.map((decision) => compare(decision, rule)).some(({ shared, all }) => shared > 0 || all === 0);
}

/** The rules of earlier turns that this decision holds. A wrong match would lose one, so more must be shared. */
export function rulesHeldBy(workgraph: Workgraph, decision: Decision, rules: readonly string[]): string[] {
  if (rules.length === 0) return [];
  const compare = comparer(workgraph);
  return rules.filter((rule) => {
    const { shared, all } = compare(decision, rule);
    return shared >= Math.max(MIN_LATER_CONCEPTS, all * MIN_LATER_SHARE);
  });
}

function comparer(workgraph: Workgraph): (decision: Decision, rule: string) => { shared: number; all: number } {
  const read = conceptReader(workgraph);
  return (decision, rule) => {
    const { title, when, asks, keywords, commands, paths } = decision;
    const held = read([title, when, asks, keywords, commands, paths, bodyText(workgraph, decision)].flat().join('\n'));
    const stated = [...read(subjectOfRule(rule))];
    return { shared: stated.filter((each) => held.has(each)).length, all: stated.length };
  };
}
