import { z } from 'zod';
import { bodyText, type Served, servedText } from '../../answers/decisions.ts';
import { Doubts } from '../../answers/doubts.ts';
import { counted, listed, oneLine } from '../../answers/lines.ts';
import { userHome } from '../../clients/client.ts';
import { applicableDecisions } from '../../graph/applicable.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { StoreError } from '../../model/errors.ts';
import type { Decision } from '../../model/records.ts';
import { fieldsOf, git } from '../../store/git.ts';
import type { Place } from '../../store/place.ts';
import { matchAction } from '../../triggers/actions.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';

const MAX_LISTED_FILES = 10;

interface TouchedDecision extends Served {
  /** The changed files that bring it. */
  readonly files: readonly string[];
  /** True for a `deny` guard whose own paths were touched. */
  readonly denied: boolean;
}

interface CheckResult {
  readonly files: readonly string[];
  readonly decisions: readonly TouchedDecision[];
  readonly format: 'text' | 'markdown' | 'json';
}

export const check = defineOperation({
  name: 'check',
  effect: 'read',
  heals: false,
  input: z.object({
    base: text('Also what was committed since the branch left this ref, such as origin/main'),
    staged: flag('Only what is staged, for a pre-commit hook'),
    format: z.enum(['text', 'markdown', 'json']).optional().describe('Markdown suits a pull request'),
  }),
  commands: [
    {
      name: 'check',
      summary:
        "List the decisions that apply to the uncommitted change, and exit with 1 if it touches a deny guard's path",
      rawOutput: true,
      examples: ['check', 'check --staged', 'check --base origin/main --format markdown'],
    },
  ],
  run({ base, staged = false, format = 'text' }, session): CheckResult {
    const files = changedFiles(session.place, base, staged);
    // A decision that cannot be read may be the guard that applies.
    session.warnOfProblems({ repeatErrors: true });
    return { files, decisions: decisionsFor(session, files), format };
  },
  render(result) {
    if (result.format === 'json') return JSON.stringify(result, undefined, 2);
    const blocks = result.decisions.map(result.format === 'markdown' ? markdownBlock : textBlock);
    return [...(result.format === 'markdown' ? [`### ${verdictOf(result)}`] : [verdictOf(result)]), ...blocks].join(
      '\n\n',
    );
  },
  foundProblems: ({ decisions }) => decisions.some(({ denied }) => denied),
});

/** A renamed file counts under both of its names. */
function changedFiles(place: Place, base: string | undefined, isStaged: boolean): string[] {
  const run = (...args: string[]): string[] => {
    const output = git(place, args);
    if (output.failure === undefined) return fieldsOf(output);
    throw new StoreError(
      'refused',
      `check needs git and a repository, and git said "${oneLine(output.failure, 200)}".`,
      'Run it in a git checkout.',
    );
  };
  run('rev-parse', '--git-dir');
  const diff = ['diff', '--name-only', '-z', '--no-renames', '--relative', '--no-ext-diff'];
  // The index is compared on its own, which also works before the first commit.
  const staged = run(...diff, '--cached', ...(base === undefined ? [] : [mergeBase(place, base)]), '--');
  const others = isStaged ? [] : [...run(...diff, '--'), ...run('ls-files', '-z', '--others', '--exclude-standard')];
  return [...new Set([...staged, ...others])].sort();
}

function mergeBase(place: Place, base: string): string {
  const { text: commit, failure } = git(place, ['merge-base', '--end-of-options', base, 'HEAD']);
  if (failure === undefined) return commit.trim();
  const next = 'Name a branch or a commit. A shallow clone, as in CI, must first fetch the history of both.';
  throw new StoreError('usage', `git finds no commit that HEAD shares with "${oneLine(base, 80)}".`, next);
}

/** The guards that were broken come first. */
function decisionsFor(session: Session, files: readonly string[]): TouchedDecision[] {
  const { workgraph, graph, place } = session;
  const hosts = session.hosts();
  const folders = { cwd: place.checkout, checkout: place.checkout, home: userHome(place) };
  const filesOf = new Map<Decision, string[]>();
  const denied = new Set<Decision>();
  for (const path of files) {
    const matched = matchAction(graph, { paths: [path], folders }, hosts).map((match) => match.decision);
    for (const each of matched)
      if (each.enforce === 'deny' && isInForce(standingOf(graph, each, hosts))) denied.add(each);
    for (const each of applicableDecisions(graph, matched, hosts)) {
      if (!filesOf.get(each)?.push(path)) filesOf.set(each, [path]);
    }
  }
  const doubts = new Doubts(workgraph, hosts);
  return [...filesOf]
    .map(([decision, files]) => {
      const body = bodyText(workgraph, decision);
      return { ...doubts.summarise(decision), body, files, denied: denied.has(decision) };
    })
    .sort((a, b) => Number(b.denied) - Number(a.denied));
}

function verdictOf({ files, decisions }: CheckResult): string {
  if (files.length === 0) return 'Nothing has changed.';
  const denied = decisions.filter((each) => each.denied).map(({ id }) => id);
  const applying = decisions.length === 1 ? '1 decision applies' : `${decisions.length || 'No'} decisions apply`;
  const refusal = denied.length > 0 ? ` Refused by ${listed(denied)}: undo the change to the guarded files.` : '';
  return `${applying} to ${counted(files.length, 'changed file')}.${refusal}`;
}

function textBlock(decision: TouchedDecision): string {
  const label = decision.denied ? 'Guarded files' : 'Files';
  return `${servedText(decision)}\n${oneLine(`${label}: ${listed(decision.files, MAX_LISTED_FILES)}`)}`;
}

/** A title or a file name stays text. The body is markdown already, and is quoted so that it ends with its block. */
function markdownBlock({ id, title, notes = [], body, files, denied }: TouchedDecision): string {
  const escaped = (line: string): string => oneLine(line).replace(/[\\`*_[\]<>&@#|~]/g, '\\$&');
  const marks = notes.length > 0 ? ` (${escaped(notes.join('; '))})` : '';
  return [
    `**${escaped(`${id} ${title}`)}**${marks}`,
    ...(body ? [body.replace(/^/gm, '> ')] : []),
    `${denied ? '**Guarded files:**' : 'Files:'} ${escaped(listed(files, MAX_LISTED_FILES))}`,
  ].join('\n\n');
}
