import type { DecisionStatus, TaskStatus } from './records.ts';

const TASK_SPELLINGS: Record<TaskStatus, string> = {
  todo: 'todo|open|new|planned|pending|backlog|notstarted|할일|예정|대기|대기중|계획|미착수|미완료|시작전|未着手|未完了|予定|⬜|☐|📝|🆕',
  active:
    'active|inprogress|doing|wip|started|ongoing|working|진행|진행중|작업중|進行中|作業中|対応中|着手|🚧|🔄|▶|⏳|🏃',
  blocked: 'blocked|stuck|waiting|막힘|차단됨|블로킹|ブロック|ブロック中|⛔|🛑',
  done: 'done|complete|completed|finished|closed|resolved|완료|완료됨|끝|종료|해결|完了|済|済み|終了|✅|✔|✓|☑',
  postponed: 'postponed|deferred|onhold|hold|paused|later|someday|보류|보류중|연기|나중에|保留|延期|⏸|💤',
  obsolete: 'obsolete|cancelled|canceled|dropped|abandoned|wontdo|wontfix|폐기|취소|취소됨|중단|廃止|中止|❌|🚫|🗑',
};

const DECISION_SPELLINGS: Record<DecisionStatus, string> = {
  active: 'active|accepted|approved|adopted|inforce|decided|유효|적용|적용중|승인|채택|확정|有効|承認|採用|✅',
  proposed: 'proposed|draft|pending|제안|제안됨|초안|검토중|提案|提案中|下書き',
  rejected: 'rejected|declined|거부|기각|반려|却下',
  superseded: 'superseded|superceded|replaced|대체|대체됨|교체됨|置換|置換済み',
  obsolete: 'obsolete|deprecated|retired|withdrawn|inactive|폐기|폐기됨|철회|廃止|撤回',
};

function reader<Status extends string>(spellings: Record<Status, string>): (typed: string) => Status | undefined {
  const statuses = new Map<string, Status>();
  for (const status of Object.keys(spellings) as Status[]) {
    for (const spelling of spellings[status].split('|')) statuses.set(spelling, status);
  }
  return (typed) =>
    statuses.get(
      typed
        .normalize('NFKC')
        .toLowerCase()
        .replace(/[\s_'’-]|\uFE0F/g, ''),
    );
}

/** Reads `Done`, `in progress`, `완료` or `✅`. A word that it does not know gives nothing, never a guess. */
export const findTaskStatus: (typed: string) => TaskStatus | undefined = reader(TASK_SPELLINGS);
export const findDecisionStatus: (typed: string) => DecisionStatus | undefined = reader(DECISION_SPELLINGS);
