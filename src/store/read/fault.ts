import { StoreError, systemCode, toStoreError } from '../../model/errors.ts';
import { roleOf, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';

/** Why a file cannot be read. While a store is being read it becomes a problem, and in a request an error. */
export class Fault extends StoreError {
  readonly problemCode: string;

  constructor(problemCode: string, message: string, next: string) {
    super('broken-file', message, next);
    this.problemCode = problemCode;
  }
}

export function notRegularFault(): Fault {
  return new Fault('not-a-file', 'This is not a regular file, so it is not read.', 'Replace it, or remove it.');
}

export function toProblem(key: string, error: unknown): Problem {
  const severity = roleOf(key).role === 'attachment' ? 'warning' : 'error';
  const { message, next } = toStoreError(error);
  const code = error instanceof Fault ? error.problemCode : systemCode(error) ? 'unreadable' : 'undecodable';
  return { key: key || STORE_FOLDER, severity, code, message: `${message} ${next}` };
}
