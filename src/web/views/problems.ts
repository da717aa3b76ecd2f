import type { Problem } from '../../model/problems.ts';
import { findProblems } from '../../operations/doctor/problems.ts';
import type { Session } from '../../operations/session.ts';
import type { ProblemList } from '../shapes.ts';
import { Items, shownPath } from './items.ts';
import { offsetOf, sliceOf } from './slices.ts';

const ROWS_A_PAGE = 100;

export async function problems(session: Session, query: URLSearchParams): Promise<ProblemList> {
  const found = await findProblems(session.workgraph);
  const items = new Items(session);
  const rowOf = (problem: Problem): ProblemList['rows'][number] => {
    const record = session.graph.atKey(problem.key);
    // Some problems are about a file outside the store, such as AGENTS.md, and their key is its path already.
    const path = session.workgraph.findFile(problem.key) ? shownPath(session.place, problem.key) : problem.key;
    return { ...problem, path, item: record && items.of(record) };
  };
  const errors = found.filter((problem) => problem.severity === 'error').length;
  return { ...sliceOf(found, ROWS_A_PAGE, rowOf, offsetOf(query)), errors };
}
