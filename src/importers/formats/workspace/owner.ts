import { normaliseId } from '../../../model/ids.ts';
import { stemOf } from '../../text/titles.ts';
import { findLeadingId } from './typed-id.ts';

/** The task that a path in a Workspace belongs to. */
export interface Owner {
  readonly id: string;
  /** What follows the id in its folder's name. */
  readonly words: string;
  /** The path inside that folder. */
  readonly name: string;
}

interface Layout {
  /** Folders such as `archive`, in which tasks' folders lie as they do at the top. */
  readonly shelves: ReadonlySet<string>;
  /** The ids in the list. Only the list can tell the turn `T1/2` from a folder of attachments. */
  readonly listed: ReadonlySet<string>;
}

/** A folder's path ends with a slash. A turn's folder may lie in its parent's, as `T1/T1.B` or `T1/B`. */
export function findOwner(path: string, layout?: Layout): Owner | undefined {
  const parts = path.split('/');
  if (layout?.shelves.has(parts[0] ?? '')) parts.shift();
  const [first = ''] = parts;
  const isLoose = parts.length === 1;
  let owner = findLeadingId(isLoose ? stemOf(first) : first);
  if (!owner) return undefined;
  let depth = Number(!isLoose);
  for (const part of parts.slice(1, -1)) {
    const short = normaliseId(`${owner.id}.${part}`);
    const turn: typeof owner | undefined = layout?.listed.has(short) ? { id: short, rest: '' } : findLeadingId(part);
    if (!turn?.id.startsWith(`${owner.id}.`)) break;
    owner = turn;
    depth++;
  }
  return { id: owner.id, words: owner.rest.replace(/^[\s._-]+/, ''), name: parts.slice(depth).join('/') };
}
