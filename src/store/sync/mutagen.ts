import { StoreError } from '../../model/errors.ts';
import { LOCAL_FOLDER, STORE_FOLDER } from '../../model/layout.ts';

export const MUTAGEN_FILE = 'mutagen.yml';

/** `[user@]host[:port]:path`, as Mutagen spells an SSH endpoint. */
const REMOTE = /^(?!-)[^\s:/]+(?::\d+)?:(?!\/\/)[^\p{Cc}]+$/u;
const IGNORED = [`/${LOCAL_FOLDER}/`, '*.tmp', '*~', '.*.sw?', '.#*', '.DS_Store'];

/** A Mutagen project that syncs the store alone. `remote` is the project's root on the other machine, or its store. */
export function mutagenProject(remote: string): string {
  if (!REMOTE.test(remote)) {
    const next = "Give the project's root on the other machine, as in `--mutagen me@vps:~/blog`.";
    throw new StoreError('usage', `${JSON.stringify(remote)} is not of the form HOST:PATH.`, next);
  }
  const root = remote.replace(/\/+$/, '');
  const beta =
    root.endsWith(`/${STORE_FOLDER}`) || root.endsWith(`:${STORE_FOLDER}`) ? root : `${root}/${STORE_FOLDER}`;
  return `sync:
  workgraph:
    alpha: "./${STORE_FOLDER}"
    beta: ${JSON.stringify(beta)}
    mode: "two-way-safe"
    ignore:
      vcs: true
      paths: [${IGNORED.map((pattern) => JSON.stringify(pattern)).join(', ')}]
    # Mutagen's own modes, 0600 and 0700, would hide the files from every other user.
    permissions:
      defaultFileMode: "0644"
      defaultDirectoryMode: "0755"
    # On Linux, Mutagen otherwise looks for changes every 10 seconds.
    configurationBeta:
      watch:
        pollingInterval: 2
`;
}
