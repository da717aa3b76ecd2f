import { normaliseId } from '../model/ids.ts';
import { editRecord } from './editing.ts';
import { findLeadingId, findWikiLinks } from './links.ts';
import { proseOf, replaceSpans } from './prose.ts';
import { withoutComment } from './values.ts';

const REFERENCE_KEYS = new Set(['depends_on', 'supersedes', 'superseded_by', 'refines', 'from', 'refs']);
// In `refs`, what follows ": " is a uid, which may look like an id.
const ID = /(?<![\w.:/-]|: ["']?)(?:global:)?(?:T\d+(?:\.[A-Z0-9]+)*|D\d+)(?!\w)/gi;

/**
 * Renames ids in the reference keys, in `refs` and in `[[links]]`, all at once, so that two may swap. Ids are as the
 * file writes them, and whole: renaming T8 leaves T8.1 alone. `formerly` is history, and stays.
 */
export function renameReferences(text: string, renames: ReadonlyMap<string, string>): string {
  const renamed = (id: string): string => renames.get(normaliseId(id)) ?? id;
  const renameLine = (line: string): string => {
    const value = withoutComment(line, false);
    return line.replace(value, () => value.replace(ID, renamed));
  };
  return editRecord(text, ({ text: whole, block, bodyStart, entries, body }) => {
    const offset = block?.start ?? 0;
    const values = entries
      .filter(({ name }) => REFERENCE_KEYS.has(name))
      .map(({ start, end, head }) => ({ start: offset + start + head.length, end: offset + end }));
    const head = replaceSpans(whole.slice(0, bodyStart), values, ({ start, end }) =>
      whole.slice(start, end).split('\n').map(renameLine).join('\n'),
    );
    const linked = replaceSpans(body, findWikiLinks(proseOf(body)), ({ target }) => {
      const id = findLeadingId(target);
      return id === undefined ? target : renamed(id) + target.slice(id.length);
    });
    return head + linked;
  });
}
