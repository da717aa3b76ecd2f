import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeAtomically } from '../../fs/atomic.ts';
import { findBytes, quietly } from '../../fs/disk.ts';
import { isLinkName } from '../../model/config.ts';
import { compareText, fold } from '../../model/ids.ts';
import { asObject } from '../../model/json.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { isSameFolder } from '../../store/links.ts';
import { isFolder, type Place } from '../../store/place.ts';
import { openedRoots } from '../../store/sync/moved-project.ts';

/** The user's choices about `--all`. They are in the user's folder, so that no project can make them. */
export interface ProjectChoices {
  readonly allowAgents: boolean;
  /** Roots. */
  readonly hidden: readonly string[];
}

export interface KnownProject {
  /** What its ids start with, in an answer about every project. */
  readonly name: string;
  readonly root: string;
  readonly isGone: boolean;
}

const choicesFile = (place: Place): string => join(place.home, 'projects.json');

export function readChoices(place: Place): ProjectChoices {
  const { allowAgents, hidden } = asObject(quietly(() => findBytes(choicesFile(place))?.toString()));
  return { allowAgents: allowAgents === true, hidden: Array.isArray(hidden) ? hidden.map(String) : [] };
}

export function saveChoices(place: Place, choices: ProjectChoices): void {
  mkdirSync(place.home, { recursive: true, mode: 0o700 });
  writeAtomically(choicesFile(place), `${JSON.stringify(choices, undefined, 2)}\n`);
}

/** The current project first. One that is linked here keeps its link's name, and the others take their folder's. */
export function knownProjects(place: Place): KnownProject[] {
  const { hidden } = readChoices(place);
  const others = openedRoots(place.home).filter((root) => !hidden.includes(root));
  const taken = new Set(place.links.keys());
  return [...new Set([...(place.hasStore ? [place.root] : []), ...others.sort(compareText)])].map((root) => {
    const store = join(root, STORE_FOLDER);
    const linked = [...place.links].find(([, { path }]) => isSameFolder(path, store));
    const name = linked?.[0] ?? freeName(basename(root), taken);
    taken.add(name);
    return { name, root, isGone: !isFolder(store) };
  });
}

function freeName(folder: string, taken: ReadonlySet<string>): string {
  const word = fold(folder)
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .slice(0, 30);
  const stem = isLinkName(word) ? word : `p-${word}`;
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}
