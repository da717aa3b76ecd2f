// Asks Mutagen how its sessions stand. A conflict or a halt leaves no trace in the synced folder.
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { exists, findStats, followLinks, quietly } from '../../fs/disk.ts';
import { MUTAGEN_FILE, roleOf, STORE_FOLDER } from '../../model/layout.ts';
import type { Problem } from '../../model/problems.ts';
import { shellWord } from '../../model/shell-word.ts';
import { isInside, type Place, storeFolder } from '../place.ts';
import { sharedNameAdvice } from './disagreements.ts';
import { LOCK_FILE, warning } from './mutagen.ts';

const LIST_LIMIT_MS = 3000;
const NO_DAEMON = "Mutagen's daemon does not answer, so nothing is synced. Run `mutagen daemon start`.";

/** The parts that we use of what `mutagen sync list` prints as JSON. */
interface MutagenSession {
  readonly identifier: string;
  readonly name?: string;
  readonly mode?: string;
  readonly paused: boolean;
  readonly status?: string;
  readonly lastError?: string;
  readonly alpha: MutagenEndpoint;
  readonly beta: MutagenEndpoint;
  readonly conflicts?: readonly MutagenConflict[];
  readonly excludedConflicts?: number;
}

interface MutagenEndpoint {
  readonly protocol?: string;
  readonly host?: string;
  readonly path: string;
  readonly scanProblems?: readonly { path: string; error: string }[];
  readonly transitionProblems?: readonly { path: string; error: string }[];
}

interface MutagenConflict {
  readonly root: string;
  readonly alphaChanges?: readonly { new?: { kind: string } | null }[];
  readonly betaChanges?: readonly { new?: { kind: string } | null }[];
}

/**
 * What is wrong with the sessions that sync this store and its linked ones. Only the machine that started a session can
 * know. With `isQuick`, Mutagen is not asked where it seems to be unused: with no daemon, it takes half a second to say so.
 */
export function findMutagenSessionProblems(place: Place, { isQuick = false } = {}): Problem[] {
  const roots = [place.root, ...[...place.links.values()].map(({ path }) => dirname(path))];
  const hasAny = (file: string): boolean => roots.some((root) => quietly(() => exists(join(root, file))));
  const data = place.env.MUTAGEN_DATA_DIRECTORY || join(place.env.HOME ?? '', '.mutagen');
  const isInUse = hasAny(MUTAGEN_FILE) || quietly(() => exists(join(data, 'daemon', 'daemon.sock')));
  const sessions = !place.hasStore || (isQuick && !isInUse) ? undefined : listSessions(place);
  if (sessions === 'no daemon') return hasAny(LOCK_FILE) ? [warning(STORE_FOLDER, 'mutagen-stopped', NO_DAEMON)] : [];
  const own = sessionsOf(storeFolder(place, 'project'), sessions);
  const others = sessions?.filter((session) => !own.includes(session));
  return [
    ...own.flatMap((session) => problemsOf(place, session)),
    ...[...place.links].flatMap(([link, { path }]) =>
      sessionsOf(path, others).flatMap((session) => findLinkedProblem(link, session) ?? []),
    ),
  ];
}

/** Whether Mutagen has this file in conflict. Nothing, if no session on this machine covers the store. */
export function hasMutagenConflict(place: Place, key: string): boolean | undefined {
  const listed = listSessions(place);
  const sessions = listed === 'no daemon' ? [] : sessionsOf(storeFolder(place, 'project'), listed);
  if (sessions.length === 0) return undefined;
  const problems = sessions.flatMap((session) => problemsOf(place, session));
  return (
    problems.some((each) => each.code === 'mutagen-conflict' && each.key === key) ||
    (sessions.some((each) => each.excludedConflicts) ? undefined : false)
  );
}

/** It never starts the daemon. Nothing, if Mutagen is not installed. */
function listSessions(place: Place): MutagenSession[] | 'no daemon' | undefined {
  // A relative entry of PATH would run a program that came with the project.
  const folders = (place.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const program = folders
    .map((folder) => join(folder, 'mutagen'))
    .find((path) => quietly(() => findStats(path)?.isFile()));
  if (!program) return undefined;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync(program, ['sync', 'list', '--template', '{{json .}}'], {
    env: { ...place.env, MUTAGEN_DISABLE_AUTOSTART: '1' },
    encoding: 'utf8',
    timeout: LIST_LIMIT_MS,
    maxBuffer: 64 * 1024 * 1024,
  });
  if (status !== 0) return 'no daemon';
  return quietly(() => withoutSharedNames(JSON.parse(stdout)));
}

/** A command acts on every session of the name that it is given, and `init` gives all projects the same one. */
function withoutSharedNames(sessions: readonly MutagenSession[]): MutagenSession[] {
  return sessions.map((session) =>
    sessions.some((other) => other !== session && other.name === session.name) ? { ...session, name: '' } : session,
  );
}

function nameOf({ name, identifier }: MutagenSession): string {
  return shellWord(name || identifier);
}

function sessionsOf(store: string, sessions: readonly MutagenSession[] = []): MutagenSession[] {
  return sessions.filter((session) => quietly(() => findLocalRoot(store, session)));
}

/** The session's folder on this machine, if it is the store or holds it. */
function findLocalRoot(folder: string, { alpha, beta }: MutagenSession): string | undefined {
  const store = followLinks(folder);
  const local = [alpha, beta].filter(({ protocol = 'local' }) => protocol === 'local');
  return local.flatMap(({ path }) => quietly(() => followLinks(path)) ?? []).find((root) => isInside(root, store));
}

function problemsOf(place: Place, session: MutagenSession): Problem[] {
  const name = nameOf(session);
  const store = followLinks(storeFolder(place, 'project'));
  const root = findLocalRoot(store, session) as string;
  const keyOf = (path: string): string[] =>
    isInside(store, join(root, path)) ? [relative(store, join(root, path))] : [];
  const trouble = describeStatus(session, name);
  const conflicts = (session.conflicts ?? []).flatMap((conflict) =>
    keyOf(conflict.root).map((key) =>
      warning(key || STORE_FOLDER, 'mutagen-conflict', describeConflict(conflict, key, name)),
    ),
  );
  const files = [session.alpha, session.beta].flatMap((side) =>
    [...(side.scanProblems ?? []), ...(side.transitionProblems ?? [])].flatMap(({ path, error }) =>
      keyOf(path).map((key) => {
        const message = `Mutagen cannot sync this at ${side.host ? `${side.host}:` : ''}${side.path}: ${error}. Repair it there, then run \`mutagen sync flush ${name}\`.`;
        return warning(key || STORE_FOLDER, 'mutagen-file', message);
      }),
    ),
  );
  const more =
    session.excludedConflicts &&
    `Mutagen has ${session.excludedConflicts} more conflicts. They are listed as these are settled.`;
  const general = [trouble, more].flatMap((message) =>
    message ? warning(STORE_FOLDER, 'mutagen-session', message) : [],
  );
  return [...general, ...conflicts, ...files];
}

/** Its files cannot be mended from here, so one line is enough. */
function findLinkedProblem(link: string, session: MutagenSession): Problem | undefined {
  const name = nameOf(session);
  const conflicts =
    session.conflicts?.length && `Both hosts changed a file: \`mutagen sync list -l ${name}\` names it.`;
  const cause = describeStatus(session, name) ?? conflicts;
  return cause
    ? warning('config.yaml', 'mutagen-session', `The linked store "${link}" may be out of date. ${cause}`)
    : undefined;
}

function describeStatus({ paused, status = '', lastError }: MutagenSession, name: string): string | undefined {
  const session = `The Mutagen session ${name}`;
  if (paused) return `${session} is paused, so nothing is synced. Run \`mutagen sync resume ${name}\`.`;
  if (status.startsWith('halted'))
    return `${session} is ${status.replaceAll('-', ' ')}, so nothing is synced. \`mutagen sync reset ${name}\` refills the empty side from the other.`;
  if (!lastError && status !== 'disconnected' && !status.startsWith('connecting')) return undefined;
  return `${session} is not syncing (${lastError || status.replace('-', ' to ')}). Check the other machine, then run \`mutagen sync resume ${name}\`.`;
}

function describeConflict({ alphaChanges = [], betaChanges = [] }: MutagenConflict, key: string, name: string): string {
  if (key === '')
    return `The store was deleted on one side, and Mutagen has stopped at that. \`mutagen sync reset ${name}\` refills it.`;
  const file = roleOf(key);
  if (file.role === 'claims')
    return `${sharedNameAdvice(file.host)} Then run \`ctxstore resolve ${shellWord(key)}\` here.`;
  if ([...alphaChanges, ...betaChanges].some((change) => change.new?.kind === 'untracked'))
    return 'This folder was removed on one host, and an ignored file such as .DS_Store keeps it on the other. Delete that file there.';
  return (
    'Both hosts changed this, and Mutagen has stopped syncing it. ' +
    `Put what you need into the other host's copy, then run \`ctxstore resolve ${shellWord(key)}\` here to take that one.`
  );
}
