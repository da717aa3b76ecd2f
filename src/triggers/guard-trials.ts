// Tries a guard on commands made from its own patterns, to find what it would let pass.
import { expandBraces, findGlobFault } from '../model/limits.ts';
import { type Action, type ActionTriggers, wouldRefuse } from './actions.ts';
import { patternWords, shellTextOf } from './command-patterns.ts';
import { findPackageCommand } from './shell/package-runners.ts';
import { hasKnownOptions, standardCommand } from './shell/programs.ts';

/** Trials never look at the disk, so any project will do. */
const FOLDERS = { cwd: '/home/user/project', checkout: '/home/user/project', home: '/home/user' };
/** No pattern contains it, so only a wildcard matches it. */
const UNUSED_WORD = '\uE000';
const REGULAR_EXPRESSION = /^\^|\\[sb][+*]?|(?<!\*)\.[*+]\s?-|\([^\s()|]+\|[^\s()]+\)/;
/** Usual pairs of names. For a program that is not listed in `programs.ts`, they are not known to be the same. */
const OPTION_PAIRS = [
  ['--force', '-f'],
  ['--all', '-a'],
  ['--yes', '-y'],
];
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn'];

/** For each pattern that does not even refuse its own text: the cause and the next step. */
export function deadPatterns(guard: ActionTriggers): string[] {
  const commands = guard.commands.flatMap((pattern) => {
    const fault = findCommandFault(pattern);
    return fault ? `The pattern "${pattern}" in commands cannot fire: ${fault}` : [];
  });
  return [...commands, ...deadPaths(guard)];
}

/** Other spellings of what the patterns forbid, which the guard lets pass. */
export function passingSpellings(guard: ActionTriggers): string[] {
  const live = guard.commands.filter((pattern) => !findCommandFault(pattern));
  const spellings = new Set(live.flatMap((pattern) => otherSpellings(exampleOf(pattern, 'x'))));
  return [...spellings].filter((command) => !wouldRefuse(guard, { command, folders: FOLDERS }));
}

/** The first pattern of `old` that refuses something which `next` lets pass. An exclusion that `next` adds counts too. */
export function findUncovered(old: ActionTriggers, next: ActionTriggers): string | undefined {
  const isLost = (action: Action): boolean => wouldRefuse(old, action) && !wouldRefuse(next, action);
  const fillings = ['', UNUSED_WORD, `${UNUSED_WORD} ${UNUSED_WORD}`];
  const losesCommand = (pattern: string): boolean =>
    fillings
      .map((filling) => exampleOf(pattern, filling))
      .flatMap((example) => [example, ...otherSpellings(example)])
      .some((command) => isLost({ command, folders: FOLDERS }));
  // Examples cannot stand for every character of a class.
  const losesPath = (pattern: string): boolean =>
    pattern.includes('[') ||
    pathExamples(pattern, UNUSED_WORD).some((path) => isLost({ paths: [path], folders: FOLDERS }));
  return (
    old.commands.find((pattern) => !next.commands.includes(pattern) && losesCommand(pattern)) ??
    old.paths.find((pattern) => !pattern.startsWith('!') && !next.paths.includes(pattern) && losesPath(pattern)) ??
    next.paths.find((pattern) => pattern.startsWith('!') && !old.paths.includes(pattern) && old.paths.length > 0)
  );
}

/** A command line that the pattern describes, with `filling` for each `*`. */
function exampleOf(pattern: string, filling: string): string {
  return shellTextOf(pattern)
    .replace(/:\*$/, (end) => (filling ? end : ''))
    .replace(/\*+/g, filling);
}

function findCommandFault(pattern: string): string | undefined {
  if (/^(?:Edit|Write|Read)\(/.test(pattern)) return 'it is a rule for files. Put its glob in paths.';
  if (REGULAR_EXPRESSION.test(pattern))
    return 'it is not read as a regular expression. Write the words, with * for any text.';
  const example = exampleOf(pattern, 'x');
  if (wouldRefuse({ commands: [pattern], paths: [] }, { command: example, folders: FOLDERS })) return undefined;
  return `\`${example}\` itself would pass. Write the leading words of one command, and one pattern for each spelling.`;
}

function deadPaths(guard: ActionTriggers): string[] {
  const wanted = guard.paths.filter((pattern) => !pattern.startsWith('!'));
  if (wanted.length === 0 && guard.paths.length > 0)
    return ['paths holds only exclusions, so it cannot fire. Add what it guards.'];
  // The parser reports a glob that is past the limits.
  return wanted.flatMap((pattern) => {
    const fires = (path: string): boolean =>
      wouldRefuse({ ...guard, commands: [] }, { paths: [path], folders: FOLDERS });
    const isForeign = /^(?:Edit|Write|Read)\(|^\$|\w\\[\w*]/.test(pattern);
    if (findGlobFault(pattern) || (!isForeign && pathExamples(pattern, 'x').some(fires))) return [];
    return `The pattern "${pattern}" in paths cannot fire. Write a glob with "/", from the project's root, "/" or "~", that no exclusion takes out.`;
  });
}

/** Files that the pattern describes, at the top and deep inside. */
function pathExamples(pattern: string, filling: string): string[] {
  return expandBraces(pattern.trim()).flatMap((each) => {
    const glob = /\/./.test(each) || each.startsWith('/') ? each : `**/${each}`;
    const paths = ['', `${filling}/${filling}/`].flatMap((folders) =>
      [filling, filling + filling].map((name) =>
        glob
          .replaceAll('**/', folders)
          .replace(/\*+/g, name)
          .replaceAll('?', filling)
          .replace(/\\(?=\W)/g, ''),
      ),
    );
    // A pattern that starts with a slash also names files from the project's root.
    return paths.flatMap((path) => [
      path,
      `${path}/${filling}/${filling}`,
      ...(path.startsWith('/') ? [`.${path}`] : []),
    ]);
  });
}

/** Ways in which agents write the same command. */
function otherSpellings(example: string): string[] {
  const wrapped = `bash -c '${example.replaceAll("'", "'\\''")}'`;
  if (/[|&;<>()"']|^\w+=/.test(example)) return [wrapped];
  const words = patternWords(example);
  const [program = '', ...args] = words;
  const command = standardCommand(words);
  const hasSubcommand = command.operands.length > 0;
  const renamed = OPTION_PAIRS.flatMap((pair) =>
    hasKnownOptions(command) || !args.some((word) => pair.includes(word))
      ? []
      : [words.map((word) => (pair.includes(word) ? pair.find((name) => name !== word) : word))],
  );
  const spellings = [
    ['sudo', ...words],
    [`/usr/bin/${program}`, ...args],
    [
      program,
      ...args.flatMap((word) =>
        /^-[a-z]{2,3}$/i.test(word) && hasKnownOptions(command)
          ? [...word.slice(1)].reverse().map((letter) => `-${letter}`)
          : word,
      ),
    ],
    ...renamed,
    // As root, nobody types sudo.
    program === 'sudo' && hasSubcommand && args[0] !== 'x' && !args[0]?.startsWith('-') ? args : words,
    /^(?:npx|bunx|bundle|uv|poetry)$/.test(program) && args.length > 2 ? (findPackageCommand(words) ?? words) : words,
    ...(PACKAGE_MANAGERS.includes(program) && args[0] === 'publish'
      ? PACKAGE_MANAGERS.map((name) => [name, ...args])
      : []),
  ];
  return [wrapped, ...spellings.map((each) => each.join(' '))];
}
