import { fold } from '../../../model/ids.ts';
import type { TriggerSignal } from './signal.ts';

/** A request that is one of a decision's `asks`, word for word, brings it: adding a missed request must end that miss. */
export const askTrigger: TriggerSignal = {
  name: 'ask',
  find({ request }, { graph }, { concepts }) {
    // Such an ask has every word of the request, so only those with its rarest word are compared.
    const [fewest] = concepts
      .map(({ inAsks }) => inAsks)
      .filter(({ size }) => size > 0)
      .sort((a, b) => a.size - b.size);
    const asked = fewest && lettersOf(request.query);
    return [...(fewest?.keys() ?? [])].flatMap((key) => {
      const decision = graph.atKey(key);
      const isAsked = decision?.kind === 'decision' && decision.asks.some((ask) => lettersOf(ask) === asked);
      return isAsked ? { key, strength: 1, reason: { kind: 'ask', detail: 'the whole request' } } : [];
    });
  },
};

function lettersOf(text: string): string {
  return fold(text).replace(/[^\p{L}\p{N}]/gu, '');
}
