import type { Reason } from './context.ts';
import { type Evidence, firmness, type Match, type Scores } from './scores.ts';

function reasonOf({ concept }: Evidence, { wording, presence }: Match): Reason {
  const where = `in ${presence.fields.toSorted().join(', ')}`;
  const said = concept.typo ?? concept.text;
  if (wording.source) return { kind: 'synonym', detail: `${said} → ${wording.text} (${wording.source}) ${where}` };
  return concept.typo
    ? { kind: 'typo', detail: `${said} → ${concept.text} ${where}` }
    : { kind: 'word', detail: `${said} ${where}` };
}

/** The words that a record shares with the request, weightiest first. */
export function wordReasons(scores: Scores, key: string): Reason[] {
  const found: { reason: Reason; earned: number }[] = [];
  for (const evidence of scores.evidence) {
    const match = evidence.matches.get(key);
    if (match) found.push({ reason: reasonOf(evidence, match), earned: evidence.worth * firmness(match) });
  }
  return found.sort((a, b) => b.earned - a.earned).map(({ reason }) => reason);
}
