import type { Graph } from '../graph/graph.ts';
import { appliesOn, type Hosts, isInForce, standingOf } from '../graph/standing.ts';
import { compareIds, compareText } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import { matchesCommand, patternWords } from './command-patterns.ts';
import { coversGlob, isLiteral, matchesNames, namesOf, parseGlobs } from './globs.ts';
import { type Effects, effectsOf, type Run } from './shell/effects.ts';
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

export interface ActionEffects {
  readonly runs: readonly Run[];
  readonly files: readonly File[];
}

type File = Effects['files'][number] & Spellings;
type Hit = Pick<ActionMatch, 'decision' | 'trigger' | 'pattern' | 'isRead'> & { readonly targets: readonly string[] };

/** Decisions of any status whose `paths` or `commands` match and whose `hosts` apply: each once, most specific first. */
export function matchAction(graph: Graph, action: Action, hosts: Hosts): ActionMatch[] {
  const { runs, files } = effectsOfAction(action);
  const hits = [...runs.flatMap((run) => matchRun(graph, run)), ...files.flatMap((file) => matchFile(graph, file))];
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

/** The simple commands that an action runs, and the files that it reads or changes. */
export function effectsOfAction({ paths = [], isRead = false, command, folders }: Action): ActionEffects {
  const { runs, files } = command ? effectsOf(command) : { runs: [], files: [] };
  const named = [...paths.map((path) => ({ path, isEdit: !isRead, hosts: [] })), ...files];
  const spelled = named.flatMap((file) => spellingsOf(file.path, folders).map((each): File => ({ ...file, ...each })));
  return {
    runs,
    files: spelled.map((file) => (folders && takesInCheckout(file, folders) ? { ...file, local: '' } : file)),
  };
}

/** As `rm -r ..` and `rm -r ~/*` do, which relative patterns would otherwise take for files outside the project. */
function takesInCheckout({ isTree, hosts, absolute }: File, { checkout }: Folders): boolean {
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

function matchRun(graph: Graph, run: Run): Hit[] {
  return [...triggerIndexOf(graph).forProgram(run.words[0] ?? '')].flatMap((decision) =>
    decision.commands
      .filter((pattern) => {
        const words = patternWords(pattern);
        return words.includes('|') === Boolean(run.isPipeline) && matchesCommand(words, run.words);
      })
      .map((pattern): Hit => ({ decision, trigger: 'command', pattern, isRead: false, targets: run.hosts })),
  );
}

function matchFile(graph: Graph, file: File): Hit[] {
  const local = namesOf(file.local);
  const absolute = file.absolute.map(namesOf);
  const isWide = file.isEdit && (file.isTree || !isLiteral(file.path));
  const names = (pattern: string, mayCover: boolean): boolean =>
    parseGlobs(pattern).some((glob) => {
      // `/deploy/**` may be absolute, or start at the project's root as it would in .gitignore.
      const paths = glob[0] === '' || glob[0] === '~' ? [...absolute, ['', ...local]] : [local];
      const covers = (path: string[]): boolean => mayCover && coversGlob(path, glob, Boolean(file.isTree));
      return paths.some((path) => matchesNames(glob, path)) || (glob[0] === '' ? absolute : paths).some(covers);
    });
  const index = triggerIndexOf(graph);
  const candidates = isWide ? index.withPaths() : index.forPath([local, ...absolute].flat());
  return [...candidates].flatMap((decision) => {
    if (decision.paths.some((pattern) => pattern.startsWith('!') && names(pattern, false))) return [];
    return decision.paths
      .filter((pattern) => !pattern.startsWith('!') && names(pattern, isWide))
      .map((pattern): Hit => ({ decision, trigger: 'path', pattern, isRead: !file.isEdit, targets: file.hosts }));
  });
}
