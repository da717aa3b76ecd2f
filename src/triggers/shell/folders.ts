// Follows `cd`, and finds where a path leads when it starts with a value that the line does not show.
import { posix } from 'node:path';

const LEADING_EXPANSION = /^(?:\$\([^)]*\)+|`[^`]*`|\$\{[^}]*\}|\$\w+)(?=\/|$)/;
const PROJECT_ROOT = /rev-parse --show-toplevel|PROJECT_(?:DIR|ROOT)|REPO_ROOT|CTXSTORE_ROOT|GITHUB_WORKSPACE/;
const SCRATCH_FOLDER = /te?mp|backup|cache|build|dist|out|dest|scratch|sandbox/i;
/** Stands for any other unknown folder, as in `cd "$DIR"`. */
const UNKNOWN = '\0';

/** A path with unknown values left as they are typed, and where it likely leads. */
interface ShellPath {
  readonly typed: string;
  readonly likely: string;
}

export interface WorkingFolders {
  /** The project's root. */
  readonly root: string;
  readonly current: ShellPath;
  /** Where `cd -` and `popd` go back to. */
  readonly previous: ShellPath;
  readonly pushed: readonly ShellPath[];
}

export function startingFolders(root: string): WorkingFolders {
  const start = { typed: '.', likely: '.' };
  return { root, current: start, previous: start, pushed: [] };
}

export function changeFolder(
  folders: WorkingFolders,
  command: 'cd' | 'pushd' | 'popd',
  target: ShellPath,
): WorkingFolders {
  const { root, current, previous, pushed } = folders;
  if (command === 'popd')
    return { root, current: pushed.at(-1) ?? current, previous: current, pushed: pushed.slice(0, -1) };
  const next = target.typed === '-' ? previous : resolve(folders, target);
  return { root, current: next, previous: current, pushed: command === 'pushd' ? [...pushed, current] : pushed };
}

/** For an option such as `git -C`. */
export function enterFolder(folders: WorkingFolders, path: string): WorkingFolders {
  return { ...folders, current: resolve(folders, { typed: path, likely: path }) };
}

export function likelyFolderOf({ current, root }: WorkingFolders): string {
  return current.likely.replace(UNKNOWN, () => root);
}

/** An unknown folder may be the project's root. `$DIR/db/data` names a file there, but `$DIR/*` could be anything. */
export function locationsOf(folders: WorkingFolders, path: string): string[] {
  const { typed, likely } = resolve(folders, { typed: path, likely: path });
  const isVague = likely.startsWith(UNKNOWN) && !/^.\/[^*?[/…]+(?:\/|$)/.test(likely);
  return likely === typed || isVague ? [typed] : [typed, likely.replace(UNKNOWN, () => folders.root)];
}

function resolve(folders: WorkingFolders, { typed, likely }: ShellPath): ShellPath {
  const [expansion] = LEADING_EXPANSION.exec(likely) ?? [];
  return {
    typed: resolveIn(folders.current.typed, typed),
    likely:
      expansion === undefined
        ? resolveIn(folders.current.likely, likely)
        : posix.join(likelyValueOf(expansion, folders), likely.slice(expansion.length)),
  };
}

function likelyValueOf(expansion: string, { root, current, previous }: WorkingFolders): string {
  if (expansion.includes('OLDPWD')) return previous.likely;
  if (/\bpwd\b/i.test(expansion)) return current.likely;
  if (PROJECT_ROOT.test(expansion)) return root;
  return SCRATCH_FOLDER.test(expansion) ? '/tmp/unknown' : UNKNOWN;
}

function resolveIn(folder: string, path: string): string {
  const local = path.replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, '.');
  return /^(?:\/|~(?:\/|$))/.test(local) ? posix.normalize(local) : posix.join(folder, local);
}
