/** Something wrong in a file. It is reported, and the other files go on being served. */
export interface Problem {
  /** The file's key: its path inside the store, with `global:` in front for the host-wide store. */
  readonly key: string;
  readonly line?: number;
  /** An `error` keeps the file from being served or rewritten; a `warning` does not. */
  readonly severity: 'error' | 'warning';
  readonly code: string;
  /** The cause, then what to do about it. */
  readonly message: string;
}

export function describeProblem({ key, line, message }: Problem): string {
  return `${key}${line === undefined ? '' : `:${line}`}: ${message}`;
}
