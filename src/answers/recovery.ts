import type { Graph } from '../graph/graph.ts';
import type { Decision } from '../model/records.ts';

/** Words for a machine or a service that went down as a whole, in English, Korean and Japanese. */
const OUTAGE =
  /\b(?:(?:after|since|following) (?:\w+ ){0,3}(?:reboot|restart|crash|power (?:cut|loss|failure))|rebooted|outage|disaster recovery|(?:everything|all (?:the )?\w+|(?:the )?(?:server|site|vps|host))(?:'s| is| are| went| has gone)? (?:down|dead|died)|(?:recover|restore|rebuild|bring back) (?:\w+ ){0,2}(?:server|services|site|vps|host|machine|everything))\b|(?:[리재]부팅|재시작|정전|reboot) ?(?:을 ?)?(?:했더니|하니|하고 ?나|한 ?[뒤후]|하면|[뒤후]|이후|됐|되고)|(?:다|전부|모두|서버가?|사이트가?) ?(?:죽었|내려갔|다운|먹통)|(?:서버|서비스|사이트|장애|전부|다)[을를]? ?복구|再起動(?:したら|後)|復旧/i;
/** Every match of `OUTAGE` has one of these. Compiling that pattern takes milliseconds, which most prompts are spared. */
const OUTAGE_HINT = /boot|restart|crash|power|outage|recover|down|dead|died|restore|rebuild|bring|[^\0-\x7f]/i;
/** In a decision's own triggers a single word is enough. */
const RECOVERY_WORD = /\b(?:reboot|recovery)|[리재]부팅|복구|再起動/i;

export function isAboutRecovery({ title, when, keywords }: Decision): boolean {
  return [title, ...when, ...keywords].some((text) => OUTAGE.test(text) || RECOVERY_WORD.test(text));
}

/** The way to the runbook, for a request that reports an outage. Nothing if the runbook would be empty. */
export function findRunbookPointer(graph: Graph, request: string): string | undefined {
  if (!OUTAGE_HINT.test(request) || !OUTAGE.test(request)) return undefined;
  const hasRunbook =
    graph.all('task').some(({ status }) => status === 'done' || status === 'active' || status === 'blocked') ||
    graph.all('decision').some((decision) => decision.status === 'active' && isAboutRecovery(decision));
  return hasRunbook
    ? 'To recover, read the runbook first: read_records with ids ["all"] and view "runbook", or `ctxstore runbook`.'
    : undefined;
}
