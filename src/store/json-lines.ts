import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Place } from './place.ts';
import { stateFolder } from './state-folder.ts';

/**
 * A file of JSON values, one a line, in the project's part of the user's folder. Several processes may append at once.
 * Nothing here throws: what such a file holds is never worth failing a call for, and a damaged line costs only itself.
 */
export class JsonLines<Row> {
  readonly #path: string;
  readonly #isRow: (value: Partial<Row>) => boolean;

  constructor(place: Place, name: string, isRow: (value: Partial<Row>) => boolean) {
    this.#path = join(stateFolder(place, 'project'), `${name}.jsonl`);
    this.#isRow = isRow;
  }

  read(): Row[] {
    const lines = attempt(() => readFileSync(this.#path, 'utf8').split('\n')) ?? [];
    return lines.filter(Boolean).flatMap((line) => {
      const value = attempt(() => JSON.parse(line));
      return value && this.#isRow(value) ? [value as Row] : [];
    });
  }

  bytes(): number {
    return attempt(() => statSync(this.#path, { throwIfNoEntry: false })?.size) ?? 0;
  }

  append(rows: readonly Row[]): void {
    if (rows.length > 0) this.#write(() => appendFileSync(this.#path, textOf(rows), { mode: 0o600 }));
  }

  replace(rows: readonly Row[]): void {
    const temporary = `${this.#path}.${process.pid}.tmp`;
    this.#write(() => {
      writeFileSync(temporary, textOf(rows), { mode: 0o600 });
      renameSync(temporary, this.#path);
    });
  }

  #write(write: () => void): void {
    try {
      write();
    } catch {
      // The folder is nearly always there, and every request writes.
      attempt(() => {
        mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
        write();
      });
    }
  }
}

/** It starts with a line break too, so that a line that a crash cut short does not spoil the next. */
function textOf(rows: readonly unknown[]): string {
  return `\n${rows.map((row) => JSON.stringify(row)).join('\n')}`;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
