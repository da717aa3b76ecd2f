import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hashBytes } from '../../fs/hash.ts';
import { decodeLossy } from '../../markdown/encoding.ts';
import { toStoreError } from '../../model/errors.ts';
import { taskFolder } from '../../model/layout.ts';
import { MAX_ATTACHMENT_BYTES } from '../../model/limits.ts';
import { attachmentKey } from '../../store/write/names.ts';
import type { DraftAttachment } from '../draft.ts';
import { findSecretInFile } from '../source.ts';
import { type ImportedItem, unlessMissing } from './imported-items.ts';

export type ImportAction = 'created' | 'updated' | 'unchanged';

export interface AttachmentStep extends DraftAttachment {
  readonly action: ImportAction;
  /** Of the source's bytes. They are read again when written, so that a large import holds none of them. */
  readonly hash: string;
  readonly mark: string;
}

/**
 * What to do with one attachment, or the reason to skip it. `folder` is its task's, if that exists, and
 * `history` what the list of imported items has under its mark.
 */
export function planAttachment(
  attachment: DraftAttachment,
  folder: string | undefined,
  { mark, history }: { mark: string; history: readonly ImportedItem[] },
): AttachmentStep | string {
  const { file } = attachment;
  if (file.size > MAX_ATTACHMENT_BYTES) return `larger than ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB`;
  try {
    // Any task would refuse a name that this one does.
    attachmentKey(taskFolder('T1'), attachment.name);
    const bytes = readFileSync(file.absolute);
    const secret = findSecretInFile(decodeLossy(bytes));
    if (secret) return secret;
    const hash = hashBytes(bytes);
    const step = (action: ImportAction): AttachmentStep => ({ ...attachment, action, hash, mark });
    if (folder === undefined) return step('created');
    const stored = join(folder, 'files', attachment.name);
    const storedHash = unlessMissing(() => hashBytes(readFileSync(stored)), undefined);
    if (storedHash === undefined) return history.length > 0 ? 'removed from its task after an import' : step('created');
    // Only a gained executable bit is brought in: one that the store's copy alone has may be the person's.
    if (storedHash === hash) return step(file.executable && !(statSync(stored).mode & 0o111) ? 'updated' : 'unchanged');
    if (history.some((entry) => entry.hash === storedHash)) return step('updated');
    if (history.some((entry) => entry.hash === hash)) return step('unchanged');
    return "its task's copy was edited since the import, so that one is kept";
  } catch (error) {
    return toStoreError(error).message.replace(file.absolute, 'it');
  }
}
