import { posix } from 'node:path';
import { patchedPaths } from '../patches.ts';
import { findOption, readOptions } from './options.ts';
import { foundPaths } from './wrappers.ts';

export interface FileUse {
  readonly path: string;
  readonly isEdit: boolean;
  /** Everything under the path goes with it, as with `rm -r`. */
  readonly isTree?: boolean;
  /** The machine that the file is on, from `host:path`. */
  readonly host?: string;
}

type FindUses = (args: readonly string[], input: string | undefined) => FileUse[];

const REMOTE_PATH = /^((?:[^@/:]+@)?[\w.-]+):(?!\/\/)(.*)$/;
const FILE_NAME = /[^/.]\.(?!d$)\w+$/;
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
    return [...sources(from), ...edits([target, ...inside])].map(withHost);
  };
}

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
  const { operands, options } = readOptions(args, '-m -b -B -s --message --source');
  if (verb === 'apply') return options.has('--check') ? [] : patch([], input);
  if (verb === 'rm' || verb === 'mv') return options.has('--cached') ? reads(operands) : edits(operands, true);
  if (verb === 'restore' && !options.has('--staged')) return edits(operands);
  if (verb === 'checkout' && args.includes('--')) return edits(args.slice(args.indexOf('--') + 1));
  return unknown(operands, input);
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
  ['rsync', copier('-e -f --rsh --exclude --include --filter --exclude-from --chown --chmod')],
  ['dd', (args) => edits(args.filter((word) => word.startsWith('of=')).map((word) => word.slice('of='.length)))],
  ['find', (args) => (args.includes('-delete') ? edits(foundPaths(args)) : reads(foundPaths(args)))],
  ['curl', downloader('-o', '--output')],
  ['wget', downloader('-O', '--output-document')],
  ['apply_patch applypatch', patch],
  ['patch', (args, input) => [...patch([], input), ...edits(readOptions(args, '-p -i -d').operands.slice(0, 1))]],
  ['git', git],
];

/** The files that one simple command reads or changes, as its words spell them. */
export function fileUses(name: string, args: readonly string[], input: string | undefined): FileUse[] {
  const findUses = PROGRAMS.find(([names]) => names.split(' ').includes(name))?.[1] ?? unknown;
  return findUses(args, input);
}
