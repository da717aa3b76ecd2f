import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { decodeLossy } from '../../markdown/encoding.ts';
import { findCredential } from '../../markdown/secrets.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { MAX_ATTACHMENT_BYTES, MAX_INDEXED_CHARACTERS } from '../../model/limits.ts';
import type { Task } from '../../model/records.ts';
import { isInside } from '../../store/place.ts';
import type { Writer } from '../../store/write/writer.ts';
import type { Session } from '../session.ts';

export interface FileToAttach {
  readonly name: string;
  readonly bytes: Buffer;
  readonly executable: boolean;
  readonly mode?: number;
}

/** Reads a file to attach. A tool may take only the project's own files, since the store is committed and synced. */
export function readAttachment(session: Session, typed: string): FileToAttach {
  const { checkout, cwd } = session.place;
  const path = realpathSync.native(resolve(session.caller === 'agent' ? checkout : cwd, typed));
  if (session.caller === 'agent' && !isInside(checkout, path)) {
    throw new StoreError(
      'refused',
      `${typed} is outside the project.`,
      'The command `ctxstore task set --attach` can take it.',
    );
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw new StoreError('usage', `${typed} is not a file.`, 'Name each file to attach.');
  if (stats.size > MAX_ATTACHMENT_BYTES) {
    throw new StoreError(
      'limit',
      `${typed} is larger than ${MAX_ATTACHMENT_BYTES} bytes.`,
      'Name it in `sources` instead.',
    );
  }
  return { name: basename(typed), bytes: readFileSync(path), executable: (stats.mode & 0o100) !== 0, mode: stats.mode };
}

export function attach(
  session: Session,
  writer: Writer,
  task: Task,
  { name, bytes, ...permissions }: FileToAttach,
): void {
  if (session.workgraph.attachmentsOf(task).some((file) => fold(file.name) === fold(name)))
    session.warn(`${name} replaced the attachment of that name. To keep both, give one another name.`);
  writer.attach(task, name, bytes, permissions);
  const found = findCredential(decodeLossy(bytes.subarray(0, MAX_INDEXED_CHARACTERS)));
  if (found) session.warn(`${name} seems to hold ${found}. The store is committed and synced: delete the copy if so.`);
}
