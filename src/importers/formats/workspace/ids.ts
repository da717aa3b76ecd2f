import { normaliseId } from '../../../model/ids.ts';
import { stemOf } from '../../text/titles.ts';

/** `T1`, `t01.b`, `T-1`, `T1-B` and `T1B`, but not the `.md` of `T1.md` or the `-nginx` of `T1-nginx`. */
const TYPED_ID =
  /^T-?(\d{1,9})((?:\.(?:\d{1,4}|(?!md\b)[A-Z]{1,2}\d{0,2})(?![A-Z\d]))+|(?:-?[A-Z]|-\d{1,2})(?=$|[\s:\])*]))?(?![\p{L}\p{N}])/iu;

/** The task id that a line of the list or a folder's name starts with, and what follows it. */
export function findLeadingId(text: string): { id: string; rest: string } | undefined {
  const [typed, number, turn = ''] = TYPED_ID.exec(text) ?? [];
  if (typed === undefined) return undefined;
  return { id: normaliseId(`T${number}${turn.replace(/^-|^(?=\w)/, '.')}`), rest: text.slice(typed.length) };
}

/** The task that a path in a Workspace belongs to. */
export interface OwningTask {
  readonly id: string;
  /** What follows the id in its folder's name. */
  readonly words: string;
  /** The path inside that folder. */
  readonly name: string;
}

interface WorkspaceLayout {
  /** Folders such as `archive`, in which tasks' folders lie as they do at the top. */
  readonly archives: ReadonlySet<string>;
  /** The ids in the list. Only the list can tell the turn `T1/2` from a folder of attachments. */
  readonly listed: ReadonlySet<string>;
}

/** A folder's path ends with a slash. A turn's folder may lie in its parent's, as `T1/T1.B` or `T1/B`. */
export function findOwner(path: string, layout?: WorkspaceLayout): OwningTask | undefined {
  const parts = path.split('/');
  if (layout?.archives.has(parts[0] ?? '')) parts.shift();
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
