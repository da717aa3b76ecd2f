export type ErrorCode =
  /** The call itself is wrong: the command line exits with 2 for this one, and with 1 for the others. */
  | 'usage'
  | 'no-store'
  | 'not-found'
  /** A rule of the store forbids it. */
  | 'refused'
  /** A file cannot be understood, so it is left as it is. */
  | 'broken-file'
  | 'limit'
  | 'io';

/** The one error that a request fails with. The message names the cause and the offending value. */
export class StoreError extends Error {
  readonly code: ErrorCode;
  /** What to do next, as a sentence. */
  readonly next: string;

  constructor(code: ErrorCode, message: string, next: string) {
    super(message);
    this.code = code;
    this.next = next;
  }
}

const SYSTEM_CAUSES: Record<string, [cause: string, next: string]> = {
  ENOSPC: ['the disk is full', 'Free some space, then try again.'],
  EDQUOT: ['the disk quota is used up', 'Free some space, then try again.'],
  EROFS: ['the file system is read-only', 'Mount it writable, then try again.'],
  EACCES: ['permission is denied', 'Check its owner and mode, then try again.'],
  EPERM: ['permission is denied', 'Check its owner and mode, then try again.'],
  ENOENT: ['it does not exist', 'Check the path, then try again.'],
  ENOTDIR: ['part of the path is a file, not a folder', 'Check the path, then try again.'],
  EISDIR: ['it is a folder, not a file', 'Check the path, then try again.'],
  ENAMETOOLONG: ['the name is too long', 'Choose a shorter one.'],
};

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'syscall' in error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Gives any thrown value a cause and a next step. */
export function toStoreError(error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  const known = SYSTEM_CAUSES[systemCode(error) ?? ''];
  if (known) {
    const { path } = error as NodeJS.ErrnoException;
    return new StoreError('io', `Cannot use ${path ?? 'a file'}: ${known[0]}.`, known[1]);
  }
  const message = error instanceof Error ? error.message : String(error);
  return new StoreError('io', `Unexpected failure: ${message}.`, 'Run `ctxstore doctor` to check the store.');
}
