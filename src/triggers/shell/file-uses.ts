// The files that common programs read, change and print.
import { posix } from 'node:path';
import { patchedPaths } from '../patches.ts';
import { foundPaths, readFd, searchedPaths } from './find.ts';
import { filesEditedInCode, inlineCodeOf } from './inline-code.ts';
import { findOption, type ParsedArguments, readOptions, valuesOf } from './options.ts';

export interface FileUse {
  readonly path: string;
  readonly isEdit: boolean;
  /** Everything under the path goes with it, as with `rm -r`. */
  readonly isTree?: boolean;
  /** Patterns for what is left out of that tree, as with `rsync --exclude`. */
  readonly except?: readonly string[];
  /** The machine that the file is on, from `host:path`. */
  readonly host?: string;
}

type FindUses = (args: readonly string[], input: string | undefined) => FileUse[];

const REMOTE_PATH = /^((?:[^@/:]+@)?[\w.-]+):(?!\/\/)(.*)$/;
const FILE_NAME = /[^/.]\.(?!d$)\w+$/;
/** Homebrew installs GNU's tools under these names. */
const GNU_ON_MACOS = /^g(rm|mv|cp|ln|find|tar|chmod|chown|truncate|shred|dd|tee)$/;
const COPY_VALUED = '-t -S -m -o -g --target-directory --suffix --mode --owner --group';

const reads = (paths: readonly string[]): FileUse[] => paths.map((path) => ({ path, isEdit: false }));
const edits = (paths: readonly string[], isTree = false): FileUse[] =>
  paths.map((path) => ({ path, isEdit: true, isTree }));

function reader(valued = ''): FindUses {
  return (args) => reads(readOptions(args, valued).operands);
}

/** Changes every operand but the first `skipped`, which are a mode or an owner. */
function editor(skipped: number): FindUses {
  return (args) => {
    const read = readOptions(args);
    // In `chmod -x file` the mode looks like an option.
    const paths = read.operands.length > skipped ? read.operands.slice(skipped) : read.operands;
    return edits(paths, findOption(read, '-r', '-R', '--recursive') !== undefined);
  };
}

/** Its first operand is a program or a pattern, unless an option gives that. */
function filter(valued: string, isInPlace: (args: readonly string[]) => boolean = () => false): FindUses {
  return (args) => {
    const read = readOptions(args, `-e -f --expression --regexp --file ${valued}`);
    const isGiven = findOption(read, '-e', '-f', '--expression', '--regexp', '--file') !== undefined;
    // The empty word is the suffix in macOS's `sed -i ''`.
    const paths = read.operands.filter(Boolean).slice(isGiven ? 0 : 1);
    return isInPlace(args) ? edits(paths) : reads(paths);
  };
}

const hasInPlaceOption = (args: readonly string[]): boolean =>
  args.some((word) => /^(?:-[Ernszuplaw0-9]*i|--in-?place)/.test(word));

function copier(valued: string, sources: (paths: readonly string[]) => FileUse[] = reads): FindUses {
  return (args) => {
    const read = readOptions(args, valued);
    const folder = valued === COPY_VALUED ? findOption(read, '-t', '--target-directory') : undefined;
    const target = folder ?? read.operands.at(-1);
    const from = folder ? read.operands : read.operands.slice(0, -1);
    if (target === undefined || from.length === 0) return reads(read.operands);
    // The line does not show whether the target is a folder, so both readings count unless it is named like a file.
    const mayBeFolder = folder !== undefined || from.length > 1 || !FILE_NAME.test(target);
    const separator = target.endsWith(':') ? '' : '/';
    const inside = mayBeFolder ? from.map((path) => target + separator + posix.basename(path)) : [];
    const isRecursive = findOption(read, '-r', '-R', '-a', '--recursive', '--archive') !== undefined;
    // A folder that is copied lands on the folder of its name.
    const trees = isRecursive ? inside.filter((_, at) => !/[/.*]$/.test(from[at] ?? '')) : [];
    return [...sources(from), ...edits([target, ...inside]), ...edits(trees, true)].map(withHost);
  };
}

const RSYNC_VALUED = '-e -f --rsh --exclude --include --filter --exclude-from --chown --chmod';

/** With `--delete`, whatever the source lacks is removed from the target. */
const rsync: FindUses = (args, input) => {
  const read = readOptions(args, RSYNC_VALUED);
  const uses = copier(RSYNC_VALUED)(args, input);
  if (findOption(read, '-n', '--dry-run') !== undefined) return uses.filter((use) => !use.isTree);
  const from = read.operands.slice(0, -1);
  const deletes = args.some((word) => word.startsWith('--del')) && from.some((path) => /(?:^|\/)\.?$/.test(path));
  const emptied = [
    ...(deletes ? read.operands.slice(-1) : []),
    ...(read.options.has('--remove-source-files') ? from : []),
  ];
  const except = valuesOf(args, '--exclude');
  return [...uses, ...edits(emptied, true).map(withHost)].map((use) => ({ ...use, except }));
};

/** `rclone`, `aws s3` and `gsutil`. A word with a colon names a bucket, and the others are local. */
const cloudCopier: FindUses = (args, input) => {
  const read = readOptions(args, '--exclude --include --profile --region --endpoint-url --config --transfers');
  const [verb = '', ...paths] = read.operands.slice(read.operands[0] === 's3' ? 1 : 0);
  const isPreview = findOption(read, '-n', '--dry-run', '--dryrun') !== undefined;
  const isMove = /^(?:mv|move|moveto)$/.test(verb);
  const changes = isMove || /^(?:cp|copy|copyto|r?sync|purge|delete)$/.test(verb);
  const changed = isPreview || !changes ? [] : paths.slice(isMove ? 0 : -1).filter((path) => !path.includes(':'));
  const except = valuesOf(args, '--exclude');
  // `aws s3 sync` only adds files, unless it is told to delete.
  const deletes = read.operands[0] === 's3' ? read.options.has('--delete') : /^(?:sync|purge|delete)$/.test(verb);
  return [...unknown(args, input), ...edits(changed, deletes).map((use) => ({ ...use, except }))];
};

function withHost(use: FileUse): FileUse {
  const [, host, path = ''] = REMOTE_PATH.exec(use.path) ?? [];
  return host ? { ...use, host, path } : use;
}

/** A program that is not known here: only words that look like paths count, so `restart nginx` names no folder. */
const unknown: FindUses = (args) => {
  const words = args.map((word) => word.replace(/^--?[\w-]+=/, ''));
  return reads(words.filter((word) => /[./]|^[A-Z]\w*file$/.test(word) && !/^-|\s|:\/\//.test(word)));
};

const patch: FindUses = (args, input) => edits(patchedPaths([...args, input ?? ''].join('\n')));

function downloader(...outputs: string[]): FindUses {
  return (args) => {
    const output = findOption(readOptions(args, outputs.join(' ')), ...outputs);
    return output ? edits([output]) : [];
  };
}

const git: FindUses = ([verb = '', ...args], input) => {
  const read = readOptions(args, '-m -b -B -s -e --message --source --exclude');
  const has = (...names: string[]): boolean => findOption(read, ...names) !== undefined;
  if (verb === 'apply') return has('--check') ? [] : patch([], input);
  if (verb === 'rm' || verb === 'mv') return has('--cached') ? reads(read.operands) : edits(read.operands, true);
  const except = valuesOf(args, '-e', '--exclude');
  // To git, `:/` is the top of the checkout.
  const paths = discardedByGit(verb, args, read.operands, has).map((path) => path.replace(/^:\//, '$$REPO_ROOT/'));
  const discarded = edits(paths, true).map((use) => ({ ...use, except }));
  if (verb === 'restore' && !has('--staged')) return [...edits(read.operands), ...discarded];
  return [...unknown(read.operands, input), ...discarded];
};

/** The files and folders whose uncommitted content this subcommand throws away. */
function discardedByGit(
  verb: string,
  args: readonly string[],
  operands: readonly string[],
  has: (...options: string[]) => boolean,
): readonly string[] {
  const afterDashes = args.includes('--') ? args.slice(args.indexOf('--') + 1) : undefined;
  switch (verb) {
    case 'restore':
      return has('--staged', '-S') && !has('--worktree', '-W') ? [] : operands;
    case 'stash':
      return operands[0] === 'show' ? [] : (afterDashes ?? []);
    case 'checkout':
      // The first operand is a branch, unless it is written like a path.
      return (
        afterDashes ?? operands.filter((word, at) => !has('-b', '-B') && (at > 0 || /^[.:]|\/$|\.[a-z]\w*$/.test(word)))
      );
    case 'clean':
      if (!has('-f', '--force') || has('-n', '--dry-run')) return [];
      return operands.length > 0 ? operands : ['.'];
    default:
      return [];
  }
}

/** A program that is read like an unknown one, except that it also changes what `edited` finds. */
function alsoEdits(valued: string, edited: (read: ParsedArguments) => FileUse[]): FindUses {
  return (args, input) => [...unknown(args, input), ...edited(readOptions(args, valued))];
}

function givenValue(read: ParsedArguments, ...names: string[]): string[] {
  const value = findOption(read, ...names);
  return value ? [value] : [];
}

const tar: FindUses = ([first = '', ...args], input) =>
  alsoEdits('-f -C --file --directory --exclude', (read) => {
    if (findOption(read, '-x', '--extract') !== undefined) {
      const [folder = '.'] = givenValue(read, '-C', '--directory');
      return [
        ...edits([folder]),
        ...edits(
          read.operands.map((path) => `${folder}/${path}`),
          true,
        ),
      ];
    }
    if (findOption(read, '-c', '--create') === undefined) return [];
    return [
      ...edits(givenValue(read, '-f', '--file')),
      ...edits(read.options.has('--remove-files') ? read.operands : [], true),
    ];
  })([/^[a-z]+$/i.test(first) ? `-${first}` : first, ...args], input);

/** These replace a file by its packed or unpacked form, unless told to keep it. */
const packer = alsoEdits('-S', (read) => {
  const keeps = findOption(read, '-c', '-k', '-t', '-l', '--stdout', '--keep', '--test', '--list') !== undefined;
  return keeps ? [] : edits(read.operands, read.options.has('-r'));
});

const formatter = alsoEdits('-c --config', (read) =>
  findOption(read, '--write', '-w', '--fix') === undefined ? [] : edits(read.operands),
);

const sqlite: FindUses = (args, input) => {
  const [file, ...statements] = args.filter((word) => !word.startsWith('-'));
  const writes = /(?:^|;)\s{0,9}(?:drop|delete|update|insert|alter|create|replace|\.restore|\.import)\b/im;
  return [...unknown(args, input), ...edits(file && writes.test([...statements, input].join(';')) ? [file] : [])];
};

const PROGRAMS: [names: string, uses: FindUses][] = [
  ['echo printf export cd pushd popd ssh eval which type', () => []],
  ['cat less more bat nl wc ls tree stat file diff cmp source . view du', reader()],
  ['head tail', reader('-n -c')],
  ['grep egrep fgrep rg ag', filter('-A -B -C -m -g -t --include --exclude --glob --type')],
  ['awk gawk', filter('-F -v -i', (args) => args.includes('inplace'))],
  ['sed gsed perl ruby yq', filter('', hasInPlaceOption)],
  ['jq', filter('')],
  ['rm rmdir unlink shred trash tee sponge vi vim nvim nano emacs ed sudoedit', editor(0)],
  ['touch truncate mkdir', (args) => edits(readOptions(args, '-s -d -t -r -m').operands)],
  ['chmod chown chgrp chattr', editor(1)],
  ['cp install ln', copier(COPY_VALUED)],
  ['mv', copier(COPY_VALUED, (paths) => edits(paths, true))],
  ['scp', copier('-P -i -o -F -J -l -c -S')],
  ['rsync', rsync],
  ['rclone aws gsutil', cloudCopier],
  ['dd', (args) => edits(args.filter((word) => word.startsWith('of=')).map((word) => word.slice('of='.length)))],
  ['find', (args) => (args.includes('-delete') ? edits(foundPaths(args)) : reads(foundPaths(args)))],
  ['curl', downloader('-o', '--output')],
  ['wget', downloader('-O', '--output-document')],
  ['apply_patch applypatch', patch],
  ['patch', (args, input) => [...patch([], input), ...edits(readOptions(args, '-p -i -d').operands.slice(0, 1))]],
  ['git', git],
  ['rimraf trash-put del-cli', (args) => edits(readOptions(args).operands, true)],
  ['tar', tar],
  ['unzip', alsoEdits('-d', (read) => edits(givenValue(read, '-d')))],
  ['gzip gunzip bzip2 bunzip2 xz unxz', packer],
  ['sort', alsoEdits('-o --output', (read) => edits(givenValue(read, '-o', '--output')))],
  ['prettier eslint biome ruff gofmt', formatter],
  ['sqlite3', sqlite],
];

const USES = new Map(PROGRAMS.flatMap(([names, uses]) => names.split(' ').map((name) => [name, uses] as const)));

export function hasKnownFileUses(name: string): boolean {
  return USES.has(name);
}

/** The files that one simple command reads or changes, as its words spell them. */
export function fileUses(name: string, args: readonly string[], input: string | undefined): FileUse[] {
  const inCode = filesEditedInCode(inlineCodeOf(name, args, input));
  const uses = USES.get(name) ?? USES.get(GNU_ON_MACOS.exec(name)?.[1] ?? '') ?? unknown;
  return [...uses(args, input), ...edits(inCode, true)];
}

/** What a command prints, where that is plain from its words. */
export function outputOf(name: string, args: readonly string[], input: string | undefined): string | undefined {
  if (name === 'echo' || name === 'printf') {
    const isOption = /^(?:-[neE]+|%s\\[n0])$/.test(args[0] ?? '');
    return args.slice(Number(isOption)).join(' ').replaceAll('\\n', '\n');
  }
  const paths = printedPaths(name, args);
  if (paths) return paths.join('\n') || undefined;
  const isFilter = ['cat', 'sort', 'uniq', 'head', 'tail'].includes(name);
  return name === 'tee' || (isFilter && readOptions(args, '-n').operands.length === 0) ? input : undefined;
}

/** Nothing, if the program is not one that prints names of files. */
function printedPaths(name: string, args: readonly string[]): readonly string[] | undefined {
  if (name === 'find') return foundPaths(args);
  if (name === 'fd' || name === 'fdfind') return readFd(args).paths;
  if (name === 'grep' || name === 'rg') return searchedPaths(args);
  const { options, operands } = readOptions(args, '-n');
  if (['which', 'realpath', 'readlink'].includes(name) || (name === 'command' && args[0] === '-v')) return operands;
  if (name === 'dirname') return operands.filter((path) => !/[$`]/.test(path)).map((path) => posix.dirname(path));
  if (name === 'ls') return operands.filter((path) => options.has('-d') || path.includes('*'));
  return name === 'git' && operands[0] === 'ls-files' ? operands.slice(1) : undefined;
}

/** The files whose content a command prints whole. */
export function filesPrintedBy(name: string, args: readonly string[]): readonly string[] {
  return /^(?:cat|pv|g?zcat|bzcat|xzcat|zstdcat|gunzip|gzip|zstd|xz)$/.test(name) ? readOptions(args).operands : [];
}
