import { findClientProblems } from '../../clients/report.ts';
import { compareText } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import { findSyncProblems } from '../../store/sync/problems.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { checkExamples } from '../context/examples.ts';
import { findDeadGuards } from '../decisions/guard-reports.ts';
import { findRecordProblems } from './record-checks.ts';

/** Everything that `doctor` reports, errors first. It reads the whole store, so it is not for every call. */
export async function findProblems(workgraph: Workgraph): Promise<Problem[]> {
  await workgraph.refresh();
  const problems = [
    ...workgraph.problems(),
    ...findSyncProblems(workgraph),
    ...findRecordProblems(workgraph),
    ...checkExamples(workgraph),
    ...findDeadGuards(workgraph.graph),
    ...findClientProblems(workgraph),
  ];
  return problems.sort((a, b) => compareText(a.severity, b.severity) || compareText(a.key, b.key));
}
