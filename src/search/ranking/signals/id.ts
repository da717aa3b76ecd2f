import type { TriggerSignal } from './signal.ts';

/** A decision's id in the request brings that decision. */
export const idTrigger: TriggerSignal = {
  name: 'id',
  find: ({ named }) =>
    named
      .filter((record) => record.kind === 'decision')
      .map(({ key, id }) => ({ key, strength: 1, reason: { kind: 'id', detail: id } })),
};
