import type { Decision } from '../model/records.ts';
import type { Workgraph } from '../store/workgraph.ts';

/** Import writes this key on one line. A pattern reads it, since a hook has no time to load the YAML parser. */
const PROVENANCE = /^imported: *\{ *(format: (?:rules|instructions), folder: .*?, item: [^#,\n]*)/m;

/** A name for the rule file or instruction file that a decision was imported from. It reads the decision's file. */
export function findRuleFile(workgraph: Workgraph, { key }: Decision): string | undefined {
  return PROVENANCE.exec(workgraph.text(key))?.[1]?.replace(/["']/g, '');
}
