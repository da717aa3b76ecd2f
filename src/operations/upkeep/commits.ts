import type { Task } from '../../model/records.ts';
import { git } from '../../store/git.ts';
import type { Place } from '../../store/place.ts';
import { matchesPath } from '../../triggers/globs.ts';

const MAX_COMMITS_READ = 2000;
const [RECORD_MARK, FIELD_MARK] = ['\u001E', '\u001F'];

export interface Commit {
  readonly hash: string;
  readonly day: string;
  readonly message: string;
  /** Relative to the checkout. */
  readonly files: readonly string[];
}

/** The checkout's latest commits, newest first. There are none outside a repository, or without git. */
export function readCommits(place: Place): Commit[] {
  const format = `--format=${RECORD_MARK}%h${FIELD_MARK}%cs${FIELD_MARK}%B${FIELD_MARK}`;
  const args = ['log', '--no-show-signature', `-${MAX_COMMITS_READ}`, '--name-only', '--relative', format];
  return git(place, args)
    .text.split(RECORD_MARK)
    .slice(1)
    .map((text) => {
      const [hash = '', day = '', message = '', files = ''] = text.split(FIELD_MARK);
      return { hash, day, message: message.trim(), files: files.split('\n').filter(Boolean) };
    });
}

/** Those that name the task, and those that touched its sources since it was last touched itself. */
export function commitsAbout(commits: readonly Commit[], task: Task, since: string): Commit[] {
  const named = new RegExp(`(?<![A-Za-z0-9.])${task.id.replaceAll('.', '\\.')}(?![A-Za-z0-9]|\\.[A-Za-z0-9])`, 'i');
  const touches = ({ files }: Commit): boolean =>
    files.some((file) => task.sources.some((source) => matchesPath(source, file)));
  return commits.filter((commit) => named.test(commit.message) || (commit.day >= since && touches(commit)));
}
