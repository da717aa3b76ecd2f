import { matchAction } from '../../../triggers/actions.ts';
import { SCORING } from '../../constants.ts';
import { actionIn } from '../../query/mentions.ts';
import type { TriggerSignal } from './signal.ts';

/** `paths` and `commands`, matched against the request's own and those in its text. A longer pattern is stronger. */
export const actionTrigger: TriggerSignal = {
  name: 'action',
  find: ({ request, hosts }, { graph }) =>
    [request, { ...actionIn(request.query, graph), folders: request.folders }]
      .filter((action) => action.paths?.length || action.command)
      .flatMap((action) => matchAction(graph, action, hosts))
      .map((match) => ({
        key: match.decision.key,
        strength: 1 + match.specificity / (match.specificity + SCORING.halfSpecificPattern),
        reason: { kind: match.trigger, detail: match.pattern },
        hosts: match.hosts,
      })),
};
