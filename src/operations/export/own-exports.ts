// What an import needs to know about this project's exports, so that a new note can refer to the exported ones.
import { join } from 'node:path';
import type { OwnExports } from '../../importers/source.ts';
import { fold } from '../../model/ids.ts';
import { isInside } from '../../store/place.ts';
import type { Session } from '../session.ts';

type NoteProperties = Record<string, unknown>;

export interface ExportFolder {
  readonly folder: string;
  readonly notes: readonly (readonly [name: string, values: NoteProperties])[];
}

const KIND_FOLDERS = [
  ['task', 'Tasks'],
  ['decision', 'Decisions'],
] as const;

export function ownExports(session: Session, exports: readonly ExportFolder[]): OwnExports {
  const notes = exports.flatMap((each) => each.notes);
  const labelOf = ({ id, title }: NoteProperties): string => `${id} ${title}`;
  const labels = new Set(notes.map(([, values]) => labelOf(values)));
  // People also type a bare id, such as D12 for the note D12-no-root.
  const byName = new Map([...notes.map(([, values]) => [fold(String(values.id)), values] as const), ...notes]);
  /** By its uid, or for a record written by hand, which has none, by its id and kind, and its title unless it is ours. */
  const findCopied = (values: NoteProperties): string | undefined => {
    const { graph } = session;
    const { uid, id, kind, title } = values;
    if (kind === 'topic' && typeof id === 'string' && graph.hasTopic(id)) return id;
    const isOwn = labels.has(labelOf(values));
    const namesake = graph.withId(String(id)).find((each) => each.kind === kind && (isOwn || each.title === title));
    return (graph.findByUid(String(uid)) ?? namesake)?.id;
  };
  return {
    findCopied,
    areLinkable: true,
    findId: (name) => findCopied(byName.get(name) ?? {}),
    holds: (path) => exports.some(({ folder }) => isInside(folder, path)),
    findKind: (path) =>
      KIND_FOLDERS.find(([, name]) => exports.some(({ folder }) => isInside(join(folder, name), path)))?.[0],
  };
}
