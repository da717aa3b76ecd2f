import type { Problem } from '../../model/problems.ts';
import type { WorkRecord } from '../../model/records.ts';

/** A warning on each file but the first of those that hold one id. All of them are served. */
export function sharedIdProblems([first, ...others]: readonly WorkRecord[]): Problem[] {
  if (!first) return [];
  return others.map((record) => ({
    key: record.key,
    severity: 'warning',
    code: 'duplicate-id',
    message: explain(first, record),
  }));
}

function explain(first: WorkRecord, second: WorkRecord): string {
  if (first.kind === 'topic' && second.kind === 'topic') {
    return `This and ${first.key} are one topic, "${first.id}": names that differ only in case, spacing or Unicode form are one name. Merge the two files.`;
  }
  if (first.uid !== undefined && first.uid === second.uid) {
    return `This and ${first.key} are copies of one record, ${first.id} (they have the same uid), and both are served. Merge them, or give one a free id and delete its uid line.`;
  }
  return `This and ${first.key} both have the id ${first.id}, and both are served. Rename one, or see what \`ctxstore doctor --fix\` offers.`;
}
