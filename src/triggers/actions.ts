import type { Graph } from '../graph/graph.ts';
import { appliesOn, type Hosts, isInForce, standingOf } from '../graph/standing.ts';
import { compareIds, compareText } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import { type FolderTest, matchPattern } from './command-patterns.ts';
import {
  coversGlob,
  type Glob,
  isLiteral,
  matchesNames,
  matchesPath,
  namesOf,
  parseGlobs,
  SUBFOLDERS,
} from './globs.ts';
import { type Effects, effectsOf } from './shell/effects.ts';
import { standardProgram } from './shell/programs.ts';
import { type Folders, type Spellings, spellingsOf } from './spellings.ts';
import { triggerIndexOf } from './trigger-index.ts';

/** Something that an agent is about to do. */
export interface Action {
  /** Files to be edited, or only read with `isRead`. */
  readonly paths?: readonly string[] | undefined;
  readonly isRead?: boolean;
  /** A shell command line. Its file arguments count as paths. */
  readonly command?: string | undefined;
  /** Without these, relative paths start from the checkout, and absolute ones match only absolute patterns. */
  readonly folders?: Folders;
}

export interface ActionMatch {
  readonly decision: Decision;
  readonly trigger: 'path' | 'command';
  readonly pattern: string;
  /** How many plain characters the pattern has: `nginx/ssl.conf` says more than `*.conf`. */
  readonly specificity: number;
  /** The hosts given, and the ssh targets of the command that matched. */
  readonly hosts: Hosts;
  /** The action only reads the files that matched, which no guard refuses. */
  readonly isRead: boolean;
}

export interface ActionEffects extends Omit<Effects, 'files'> {
  readonly files: readonly TouchedFile[];
}

/** The triggers of a decision, saved or not. */
export type ActionTriggers = Pick<Decision, 'paths' | 'commands'>;

type TouchedFile = Effects['files'][number] & Spellings;
type PatternHit = Pick<ActionMatch, 'trigger' | 'pattern' | 'isRead'> & { readonly targets: readonly string[] };

/** Each one costs system calls, and a line may name a hundred thousand files. */
const MAX_FOLLOWED_LINKS = 5000;
const NO_EFFECTS: Effects = { runs: [], pipelines: [], files: [] };

/** A hook asks several questions about one action. */
const effectsByAction = new WeakMap<Action, ActionEffects>();

/** Decisions of any status whose `paths` or `commands` match and whose `hosts` apply: each once, most specific first. */
export function matchAction(graph: Graph, action: Action, hosts: Hosts): ActionMatch[] {
  const { runs, files } = effectsOfAction(action);
  const index = triggerIndexOf(graph);
  const programs = new Set(runs.flatMap(({ words }) => [words[0] ?? '', standardProgram(words)]));
  const commanding = new Set([...programs].flatMap((program) => [...index.forProgram(program)]));
  const candidatesFor = (file: TouchedFile): Iterable<Decision> =>
    isWide(file) ? index.withPaths() : index.forPath([file.local, ...file.absolute].flatMap(namesOf));
  const hits = [
    ...[...commanding].flatMap((decision) => commandHits(decision, action).map((hit) => ({ ...hit, decision }))),
    ...files.flatMap((file) =>
      [...candidatesFor(file)].flatMap((decision) => pathHits(decision, file).map((hit) => ({ ...hit, decision }))),
    ),
  ];
  const best = new Map<Decision, ActionMatch>();
  for (const { targets, ...hit } of hits) {
    const specificity = hit.pattern.replace(/[*?/\s]|\{.*\}/g, '').length;
    const match = { ...hit, specificity, hosts: targets.length > 0 ? new Set([...hosts, ...targets]) : hosts };
    const rival = best.get(hit.decision);
    if (appliesOn(hit.decision, match.hosts) && (!rival || outranks(graph, match, rival)))
      best.set(hit.decision, match);
  }
  return [...best.values()].sort(
    (a, b) =>
      b.specificity - a.specificity ||
      compareIds(a.decision.id, b.decision.id) ||
      compareText(a.decision.key, b.decision.key),
  );
}

/** Whether a guard with these triggers would refuse the action. */
export function wouldRefuse(triggers: ActionTriggers, action: Action): boolean {
  const edited = effectsOfAction(action).files.filter((file) => file.isEdit);
  return commandHits(triggers, action).length > 0 || edited.some((file) => pathHits(triggers, file).length > 0);
}

/** The simple commands that an action runs, and the files that it reads or changes. */
export function effectsOfAction(action: Action): ActionEffects {
  const known = effectsByAction.get(action);
  if (known) return known;
  const { paths = [], isRead = false, command, folders } = action;
  const line = command ? effectsOf(command, folders?.checkout) : NO_EFFECTS;
  const named = [...paths.map((path) => ({ path, isEdit: !isRead, hosts: [] })), ...line.files];
  const distinct = [...new Map(named.map((file) => [JSON.stringify(file), file])).values()];
  const spelled = distinct.flatMap((file, index) => {
    const where = folders && index >= MAX_FOLLOWED_LINKS ? { ...folders, followLinks: String } : folders;
    return spellingsOf(file.path, where).map((each): TouchedFile => ({ ...file, ...each }));
  });
  const files = spelled.map((file) => (folders && takesInCheckout(file, folders) ? { ...file, local: '' } : file));
  const effects = { ...line, files };
  effectsByAction.set(action, effects);
  return effects;
}

/** As `rm -r ..` and `rm -r ~/*` do, which relative patterns would otherwise take for files outside the project. */
function takesInCheckout({ isTree, hosts, absolute }: TouchedFile, { checkout }: Folders): boolean {
  if (!isTree || hosts.length > 0) return false;
  const [names, root] = [namesOf(absolute[0] ?? ''), namesOf(checkout)];
  return names.length <= root.length && coversGlob(names, root, true);
}

/** Of one decision's matches, one that a guard could refuse is kept: nothing else in the line may hide it. */
function outranks(graph: Graph, match: ActionMatch, rival: ActionMatch): boolean {
  const weightOf = ({ decision, hosts, isRead }: ActionMatch): number =>
    (isInForce(standingOf(graph, decision, hosts)) ? 2 : 0) + (isRead ? 0 : 1);
  return (weightOf(match) - weightOf(rival) || match.specificity - rival.specificity) > 0;
}

function commandHits({ commands }: ActionTriggers, action: Action): PatternHit[] {
  const isIn: FolderTest = (folder, pattern) =>
    spellingsOf(folder, action.folders).some(({ local, absolute }) =>
      /^[/~]/.test(pattern)
        ? absolute.some((path) => matchesPath(`${pattern}/.`, path))
        : matchesPath(`**/${pattern}`, local),
    );
  return commands.flatMap((pattern) => {
    const places = matchPattern(pattern, effectsOfAction(action), isIn);
    const distinct = new Map(places.map((targets) => [targets.join(' '), targets])).values();
    return [...distinct].map((targets): PatternHit => ({ trigger: 'command', pattern, isRead: false, targets }));
  });
}

/** Whether an edit reaches more files than the one that it names. */
function isWide({ isEdit, isTree, path }: TouchedFile): boolean {
  return isEdit && (isTree || !isLiteral(path) || path.includes(SUBFOLDERS));
}

function pathHits({ paths: patterns }: ActionTriggers, file: TouchedFile): PatternHit[] {
  const local = namesOf(file.local);
  const absolute = file.absolute.map(namesOf);
  const names = (pattern: string, mayCover: boolean): boolean =>
    parseGlobs(pattern).some((glob) => {
      // `/deploy/**` may be absolute, or start at the project's root as it would in .gitignore.
      const paths = glob[0] === '' || glob[0] === '~' ? [...absolute, ['', ...local]] : [local];
      if (paths.some((path) => matchesNames(glob, path))) return true;
      if (!mayCover || isSpared(glob, file)) return false;
      return (glob[0] === '' ? absolute : paths).some((path) => coversGlob(path, glob, Boolean(file.isTree)));
    });
  if (patterns.some((pattern) => pattern.startsWith('!') && names(pattern, false))) return [];
  return patterns
    .filter((pattern) => !pattern.startsWith('!') && names(pattern, isWide(file)))
    .map((pattern): PatternHit => ({ trigger: 'path', pattern, isRead: !file.isEdit, targets: file.hosts }));
}

/** Whether the command leaves out all that the glob names, as `rsync --delete --exclude data` does. */
function isSpared(glob: Glob, { except = [] }: TouchedFile): boolean {
  return except.some((pattern) => matchesPath(`**/${pattern}`, glob.join('/')));
}
