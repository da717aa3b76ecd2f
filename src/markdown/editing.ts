import { StoreError } from '../model/errors.ts';
import { findConflictMarker } from './damage.ts';
import { splitRecord } from './front-matter.ts';
import { isError } from './lines.ts';

export type EditableRecord = ReturnType<typeof splitRecord> & {
  readonly text: string;
  /** Gives new text the file's own line endings. */
  readonly native: (added: string) => string;
};

/** Runs an edit on a file that is understood, and refuses any other: an edit there could lose text. */
export function editRecord(text: string, edit: (parts: EditableRecord) => string): string {
  if (text.includes('\r') && !text.includes('\n')) {
    return editRecord(text.replaceAll('\r', '\n'), edit).replaceAll('\n', '\r');
  }
  const parts = splitRecord(text);
  const fault = findConflictMarker(text) ?? parts.faults.find(isError);
  if (fault) throw cannotEdit(`Line ${fault.line}: ${fault.message}`);
  const usesCrlf = text.charAt(text.indexOf('\n') - 1) === '\r';
  return edit({ ...parts, text, native: (added) => (usesCrlf ? added.replaceAll('\n', '\r\n') : added) });
}

export function cannotEdit(cause: string): StoreError {
  return new StoreError('broken-file', cause, 'The file was left as it is. Mend it by hand, then try again.');
}
