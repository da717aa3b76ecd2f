// What `find` and its like find and run. The disk is not searched, so files are given as wildcards.
import { SUBFOLDERS } from '../globs.ts';
import { findOption, readOptions, valuesOf } from './options.ts';

const NAME_TESTS = ['-name', '-iname'];
const PATH_TESTS = ['-path', '-ipath', '-wholename'];
/** With one of these and no name, nothing is known of the files. */
const OTHER_FILTERS = [...PATH_TESTS, '-regex', '-iregex', '-empty', '-prune'];
const MAX_NAMES = 8;

/** What it is likely to print: `find db -name '*.log'` gives those names in `db`, and at any depth below it. */
export function foundPaths(typed: readonly string[]): string[] {
  const args = /^-[HLP]$/.test(typed[0] ?? '') ? typed.slice(1) : typed;
  const firstTest = args.findIndex((word) => /^[-(!]/.test(word));
  const given = args.slice(0, firstTest < 0 ? undefined : firstTest);
  const folders = given.length > 0 ? given : ['.'];
  const firstName = args.includes('-name') ? args[args.indexOf('-name') + 1] : undefined;
  const names = wantedBy(args, NAME_TESTS);
  if (names.length === 0 && !args.some((word) => OTHER_FILTERS.includes(word))) names.push('*');
  const depth = args[args.indexOf('-maxdepth') + 1] === '1' ? '' : `${SUBFOLDERS}/`;
  return [
    ...folders.map((folder) => (firstName ? `${folder}/${firstName}` : folder)),
    ...folders.flatMap((folder) => names.map((name) => `${folder}/${depth}${name}`)),
    ...wantedBy(args, PATH_TESTS).map((path) => path.replace(/^\*\//, '')),
  ];
}

/** The commands after `-exec` and its like, with `{}` still in them. */
export function executedBy(args: readonly string[]): string[][] {
  const commands: string[][] = [];
  let current: string[] | undefined;
  for (const word of args) {
    if (word === ';' || word === '+') current = undefined;
    else if (current) current.push(word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      current = [];
      commands.push(current);
    }
  }
  return commands;
}

/** What `fd` is likely to print, and the command that it runs on each. */
export function readFd(args: readonly string[]): { paths: string[]; command: readonly string[] } {
  const end = [...args, '-x'].findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const own = args.slice(0, end);
  const [pattern = '', ...folders] = readOptions(own, '-e -t -d -E --extension --type --max-depth --exclude').operands;
  const [extension] = valuesOf(own, '-e', '--extension');
  // Any other pattern is a regular expression, and says nothing sure of the names.
  const name = extension ? `*.${extension}` : /^\.?\*?$/.test(pattern) ? '*' : undefined;
  const paths = (folders.length > 0 ? folders : ['.']).map((each) => (name ? `${each}/${SUBFOLDERS}/${name}` : each));
  return { paths, command: args.slice(end + 1) };
}

/** Where `grep -l` looks. Which files hold the text is not known, so only a guard on such a place itself can tell. */
export function searchedPaths(args: readonly string[]): readonly string[] {
  const read = readOptions(args, '-e -f -g -t -m --regexp --glob --type --include --exclude --exclude-dir');
  if (findOption(read, '-l', '-L', '--files', '--files-with-matches') === undefined) return [];
  return read.operands.slice(findOption(read, '-e', '-f', '--regexp', '--files') === undefined ? 1 : 0);
}

/** The values of these tests, except where they leave files out. */
function wantedBy(args: readonly string[], tests: readonly string[]): string[] {
  const isWanted = (at: number): boolean =>
    tests.includes(args[at - 1] ?? '') && !['!', '-not'].includes(args[at - 2] ?? '') && args[at + 1] !== '-prune';
  return args.filter((_, at) => isWanted(at)).slice(0, MAX_NAMES);
}
