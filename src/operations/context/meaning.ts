import type { Among } from '../../inference/semantic/vector-index.ts';
import type { Similarities } from '../../search/similarities.ts';
import type { Session } from '../session.ts';

/** Nothing if the user has no embedding model, or with a warning if it does not answer. */
export async function findSimilarities(
  session: Session,
  texts: readonly (string | undefined)[],
  among: Among,
): Promise<Similarities | undefined> {
  const text = texts.filter(Boolean).join('\n');
  const { similarities, problem } = await session.store.semantic.compare(text, { among });
  if (problem) session.warn(problem);
  return similarities;
}
