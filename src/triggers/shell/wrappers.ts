// Programs that run other programs.
import { hasKnownFileUses } from './file-uses.ts';
import { executedBy, foundPaths, readFd } from './find.ts';
import { commandsInCode, inlineCodeOf } from './inline-code.ts';
import { findOption, readLeadingOptions, readOptions, valuesOf } from './options.ts';
import { findPackageCommand, isInterpreter, isPackageRunner } from './package-runners.ts';
import { programName, SHELLS } from './programs.ts';

/** What a program such as `sudo` or `ssh` goes on to run. */
export interface WrappedCommand {
  /** A command that is already split into words. */
  readonly words?: readonly string[];
  /** Text that a shell will parse. */
  readonly script?: string | undefined;
  readonly host?: string | undefined;
  readonly folder?: string | undefined;
  /** `NAME=value` for each variable that the wrapper sets. */
  readonly environment?: readonly string[];
  /** The words may be no command at all, as in `yarn build src/a.ts`. */
  readonly isGuess?: boolean;
}

/**
 * `input` is the text that the program reads, where the command line shows it. A wrapper that repeats its words tells
 * `spend` how much they grow.
 */
type Unwrap = (
  args: readonly string[],
  input: string | undefined,
  spend: (characters: number) => void,
) => WrappedCommand[];

const SSH_VALUED = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w';
const SUDO_VALUED = '-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir';
const COMPOSE_VALUED = '-f -p --file --project-name --profile --env-file --project-directory --ansi --progress';
const CONTAINER_VALUED =
  '-e -u -w -v -p -l -h -m --env --env-file --user --workdir --index --volume --publish --label --name --network ' +
  '--entrypoint --mount --platform --restart --hostname --memory --cpus --add-host --cap-add --volumes-from';
const MAX_GUESSED_STARTS = 4;
const KUBECTL_VALUED = '-n -c --namespace --context --kubeconfig --container';

/** Runs the words after its options, and after `skipped` operands of its own. */
function prefix(valued = '', skipped = 0): Unwrap {
  return (args) => [{ words: readLeadingOptions(args, valued).operands.slice(skipped) }];
}

/** Runs the words after `--`, as `aws-vault exec prod -- …` does. */
const afterDashes: Unwrap = (args) => (args.includes('--') ? [{ words: args.slice(args.indexOf('--') + 1) }] : []);

/** Runs the value of one of these options as a script. */
function scriptIn(...names: string[]): Unwrap {
  return (args) => [{ script: findOption(readOptions(args, names.join(' ')), ...names) }];
}

function splitAssignments(words: readonly string[]): { words: readonly string[]; environment: readonly string[] } {
  const start = [...words, ''].findIndex((word) => !/^\w+=/.test(word));
  return { words: words.slice(start), environment: words.slice(0, start) };
}

const sudo: Unwrap = (args, input) => {
  const read = readLeadingOptions(args, SUDO_VALUED);
  if (findOption(read, '-l', '--list') !== undefined) return [];
  if (findOption(read, '-e', '--edit') !== undefined) return [{ words: ['sudoedit', ...read.operands] }];
  const command = splitAssignments(read.operands);
  return command.words.length > 0 ? [{ ...command, folder: findOption(read, '-D', '--chdir') }] : [{ script: input }];
};

const env: Unwrap = (args) => {
  const read = readLeadingOptions(args, '-u -C -S --unset --chdir --split-string');
  const script = findOption(read, '-S', '--split-string');
  return [{ script }, { ...splitAssignments(read.operands), folder: findOption(read, '-C', '--chdir') }];
};

function spent(text: string, spend: (characters: number) => void): string {
  spend(text.length + 1);
  return text;
}

const shell: Unwrap = (args, input, spend) => {
  const { options, operands } = readLeadingOptions(args, '-o -O --rcfile');
  // With -n a shell only checks the syntax.
  if (options.has('-n')) return [];
  // `sh -c 'rm "$1"' _ file` is how `find` and `xargs` hand over a name.
  const parameter = (typed: string, digit: string): string =>
    operands[1 + (Number(digit) || Number(digit !== '0'))] ?? typed;
  const filled =
    operands.length > 1
      ? operands[0]?.replace(/\$([\d@*])/g, (typed, digit) => spent(parameter(typed, digit), spend))
      : undefined;
  if (options.has('-c')) return [...new Set([operands[0], filled])].map((script) => ({ script }));
  return operands.length === 0 || options.has('-s') ? [{ script: input }] : [{ words: operands }];
};

const su: Unwrap = (args, input) => {
  const read = readOptions(args, '-c -s -g -u --command --shell');
  return read.options.has('-u')
    ? [{ words: read.operands }]
    : [{ script: findOption(read, '-c', '--command') ?? input }];
};

const ssh: Unwrap = (args, input) => {
  const [host, ...rest] = readLeadingOptions(args, SSH_VALUED).operands;
  const { operands } = readLeadingOptions(rest, SSH_VALUED);
  // ssh joins its words with spaces and hands them to the remote shell, whatever the local quoting was.
  return [{ host, script: operands.length > 0 ? operands.join(' ') : input }];
};

const find: Unwrap = (args, _input, spend) => {
  const paths = foundPaths(args);
  const fill = (word: string): string[] =>
    word.includes('{}') ? paths.flatMap((path) => filledIn([word], '{}', path, spend)) : [word];
  return executedBy(args).flatMap((words) =>
    // Inside a longer word, such as a script, `{}` is one file at a time.
    words.some((word) => word !== '{}' && word.includes('{}')) || words.includes('-c')
      ? ['{}', ...paths].map((path) => ({ words: filledIn(words, '{}', path, spend) }))
      : { words: words.flatMap(fill) },
  );
};

const xargs: Unwrap = (args, input, spend) => {
  const read = readLeadingOptions(args, '-I -n -P -d -a -E -L -s --max-args --max-procs --delimiter --arg-file');
  const items = input?.split(/\s+/).filter(Boolean) ?? [];
  const mark = read.options.get('-I');
  if (read.operands.length === 0) return [];
  if (!mark) return [{ words: read.operands.concat(items) }];
  return (items.length > 0 ? items : [mark]).map((item) => ({ words: filledIn(read.operands, mark, item, spend) }));
};

function filledIn(words: readonly string[], mark: string, item: string, spend: (characters: number) => void): string[] {
  return words.map((word) => spent(word, spend).replaceAll(mark, () => spent(item, spend)));
}

/** `git -C site push` is also `git push`: options before a subcommand must not hide it from a pattern. */
function subcommands(name: string, valued: string, next: Unwrap = () => []): Unwrap {
  return (args, input, spend) => {
    const read = readLeadingOptions(args, valued);
    if (read.options.size === 0) return next(read.operands, input, spend);
    const host = findOption(read, '-H', '--host', '--context');
    return [{ words: [...name.split(' '), ...read.operands], folder: read.options.get('-C'), host }];
  };
}

/** A path under a mount, as this machine names it: with `-v ./db:/d`, `/d/x` is `./db/x`. */
function outsideContainer(path: string, mounts: readonly string[]): string {
  for (const mount of mounts) {
    const [, source, target = '', mode = ''] = /^([./~$`][^:]*):(\/[^:]*)(?::(.*))?$/.exec(mount) ?? [];
    const folder = target.replace(/\/$/, '');
    if (source && folder && !/\bro\b/.test(mode) && `${path}/`.startsWith(`${folder}/`))
      return source + path.slice(folder.length);
  }
  return path;
}

const inContainer: Unwrap = ([verb, ...args], _input, spend) => {
  if (verb !== 'exec' && verb !== 'run') return [];
  const read = readLeadingOptions(args, CONTAINER_VALUED);
  const [image = '', ...words] = read.operands;
  const environment = args.filter((word, at) => /^\w+=/.test(word) && ['-e', '--env'].includes(args[at - 1] ?? ''));
  const inner = { words, environment, folder: findOption(read, '-w', '--workdir') };
  // An image is often named after the program that it starts, as `hashicorp/terraform:1.9` is.
  const program = findOption(read, '--entrypoint') ?? programName(image).replace(/:.*/s, '');
  if (verb === 'exec') return [inner];
  const mounts = valuesOf(args.slice(0, args.length - read.operands.length), '-v', '--volume');
  const outside = (text: string): string =>
    text.replace(/(?<![^\s"'=>])\/[^\s"';]*/g, (path) => spent(outsideContainer(path, mounts), spend));
  const mounted = { ...inner, words: words.map(outside), folder: inner.folder && outside(inner.folder) };
  return [inner, { ...inner, words: [program, ...words], isGuess: true }, ...(mounts.length > 0 ? [mounted] : [])];
};

function containers(name: string): Unwrap {
  const compose = subcommands(`${name} compose`, COMPOSE_VALUED, inContainer);
  return subcommands(name, '-H -c -l --host --context --config --log-level', (args, input, spend) => {
    if (args[0] === 'compose') return compose(args.slice(1), input, spend);
    return inContainer(args[0] === 'container' ? args.slice(1) : args, input, spend);
  });
}

/** `nginx.service` and `nginx` are one unit. */
const withoutUnitSuffixes: Unwrap = (args) => {
  const units = args.map((word) => word.replace(/\.service$/, ''));
  return units.some((unit, index) => unit !== args[index]) ? [{ words: ['systemctl', ...units] }] : [];
};

const runByGit: Unwrap = ([verb, ...args], input, spend) => {
  if (verb === 'rebase') return scriptIn('-x', '--exec')(args, input, spend);
  const [action = '', ...rest] = readLeadingOptions(args).operands;
  const runs = ['submodule foreach', 'bisect run'].includes(`${verb} ${action}`);
  return runs ? [{ script: readLeadingOptions(rest).operands.join(' ') }] : [];
};

/** `tmux new -d 'cmd'` and `tmux send-keys 'cmd' Enter`. */
const tmux: Unwrap = ([verb = '', ...args]) => {
  const { operands } = readLeadingOptions(args, '-s -t -n -c -e');
  return /^(?:new|send|split)/.test(verb)
    ? [{ script: operands.filter((word) => !/^(?:Enter|C-m)$/.test(word)).join(' ') }]
    : [];
};

const fd: Unwrap = (args, _input, spend) => {
  const { paths, command } = readFd(args);
  const words = command.includes('{}') ? command : [...command, '{}'];
  return command.length > 0 ? paths.map((path) => ({ words: filledIn(words, '{}', path, spend) })) : [];
};

/** `-chdir=infra` does what `cd infra` would. */
function withChdir(name: string): Unwrap {
  return ([first = '', ...args]) =>
    first.startsWith('-chdir=') ? [{ words: [name, ...args], folder: first.slice('-chdir='.length) }] : [];
}

/** The command starts at one of the first few operands. Those before it may be a version, a name or an option's value. */
const afterOwnWords: Unwrap = (args, input, spend) => {
  const own = args.includes('--') ? [] : args.slice(0, 2 * MAX_GUESSED_STARTS);
  const starts = own.flatMap((word, at) => (word.startsWith('-') ? [] : at));
  // Nothing after such a word is a command: `railway run echo reboot` only prints.
  const last = starts.findIndex((at) => isKnownProgram(args[at] ?? ''));
  const guesses = starts
    .slice(0, last < 0 ? MAX_GUESSED_STARTS : last + 1)
    .map((at): WrappedCommand => ({ words: args.slice(at) }));
  return [...guesses, ...afterDashes(args, input, spend)].map((each) => ({ ...each, isGuess: true }));
};

/** Their `run` and `--` are followed by a name or by a program's arguments, and not by a command. */
const RUNS_NO_COMMAND = /^(?:ctxstore|cargo|go|dotnet|swift|flutter|gh|glab|turbo|nx|make|just|man|tldr|help)$/;

function isKnownProgram(name: string): boolean {
  return WRAPPERS.has(name) || hasKnownFileUses(name) || isPackageRunner(name) || RUNS_NO_COMMAND.test(name);
}

/** No list holds every launcher, but they keep a convention: `TOOL run COMMAND`, `TOOL exec COMMAND`, `TOOL … -- COMMAND`. */
function unlistedLauncher(name: string, ...[args, input, spend]: Parameters<Unwrap>): WrappedCommand[] {
  if (isKnownProgram(name) || isInterpreter(name)) return [];
  const [verb, ...rest] = readLeadingOptions(args).operands;
  if (verb === 'run' || verb === 'exec') return afterOwnWords(rest, input, spend);
  return afterDashes(args, input, spend).map((each) => ({ ...each, isGuess: true }));
}

const WRAPPERS: ReadonlyMap<string, Unwrap> = new Map<string, Unwrap>(
  Object.entries({
    sudo,
    doas: sudo,
    env,
    su,
    runuser: su,
    pkexec: prefix('--user'),
    ssh,
    mosh: ssh,
    autossh: (args, input, spend) => ssh(args[0] === '-M' ? args.slice(2) : args, input, spend),
    tailscale: ([verb, ...args], input, spend) => (verb === 'ssh' ? ssh(args, input, spend) : []),
    find,
    gfind: find,
    fd,
    fdfind: fd,
    xargs,
    ...Object.fromEntries(SHELLS.map((name) => [name, shell])),
    fish: shell,
    pwsh: ([option = '', ...args]) => (/^-c(?:ommand)?$/i.test(option) ? [{ script: args.join(' ') }] : []),
    at: (_args, input) => [{ script: input }],
    nix: (args) => [
      { words: args.slice(1 + args.findIndex((word) => /^(?:-c|--command)$/.test(word)) || args.length) },
    ],
    ...Object.fromEntries(
      'strace ltrace taskset chrt xvfb-run chronic arch wsl env-cmd dotenv-cli shx proxychains proxychains4 torsocks fakeroot unshare'
        .split(' ')
        .map((name) => [name, afterOwnWords]),
    ),
    sail: (args) => [{ words: args, isGuess: true }],
    terraform: withChdir('terraform'),
    tofu: withChdir('tofu'),
    tmux,
    trap: ([script]) => [{ script }],
    script: scriptIn('-c', '--command'),
    'nix-shell': scriptIn('--run', '--command'),
    vagrant: scriptIn('-c', '--command'),
    gcloud: scriptIn('--command'),
    fly: scriptIn('-C', '--command'),
    ansible: scriptIn('-a', '--args'),
    heroku: ([verb, ...args]) =>
      verb === 'run' ? [{ script: readLeadingOptions(args, '-a --app -r').operands.join(' ') }] : [],
    ...Object.fromEntries(
      'aws-vault op doppler infisical mise dotenvx lxc lerna'.split(' ').map((name) => [name, afterDashes]),
    ),
    direnv: ([verb, , ...words]) => (verb === 'exec' ? [{ words }] : []),
    'cross-env': env,
    dotenv: prefix('-e -v -c'),
    screen: prefix('-S'),
    caffeinate: prefix('-t -w'),
    unbuffer: prefix(),
    entr: prefix(),
    concurrently: (args) => readOptions(args, '-n -c --names').operands.map((script) => ({ script })),
    'systemd-run': prefix('-u -p --unit --property'),
    nsenter: prefix('-t --target'),
    gosu: prefix('', 1),
    parallel: (args, input, spend) => xargs(args.includes('{}') ? ['-I{}', ...args] : args, input, spend),
    eval: (args) => [{ script: args.join(' ') }],
    watch: (args) => [{ script: readLeadingOptions(args, '-n --interval').operands.join(' ') }],
    // `command -v nginx` only looks the program up.
    command: (args) => (/^-[vV]$/.test(args[0] ?? '') ? [] : [{ words: readLeadingOptions(args).operands }]),
    exec: prefix('-a'),
    builtin: prefix(),
    nohup: prefix(),
    setsid: prefix(),
    busybox: prefix(),
    time: prefix('-f -o'),
    nice: prefix('-n'),
    ionice: prefix('-c -n'),
    stdbuf: prefix('-i -o -e'),
    sshpass: prefix('-p -f -d'),
    npx: (args) => {
      const read = readLeadingOptions(args, '-p -c --package --call');
      return [{ words: read.operands, script: findOption(read, '-c', '--call') }];
    },
    timeout: prefix('-s -k --signal --kill-after', 1),
    gtimeout: prefix('-s -k --signal --kill-after', 1),
    flock: (args) => {
      const [, ...words] = readLeadingOptions(args, '-w -E --timeout').operands;
      return [{ words, script: words[0] === '-c' ? words[1] : undefined }];
    },
    chroot: prefix('', 1),
    docker: containers('docker'),
    podman: containers('podman'),
    nerdctl: containers('nerdctl'),
    'podman-compose': (args) => [{ words: ['podman', 'compose', ...args] }],
    'docker-compose': (args) => [{ words: ['docker', 'compose', ...args] }],
    git: subcommands('git', '-C -c --git-dir --work-tree', runByGit),
    systemctl: subcommands('systemctl', '-H -M -t --host --machine --type', withoutUnitSuffixes),
    kubectl: subcommands('kubectl', KUBECTL_VALUED, (args, input, spend) =>
      args[0] === 'exec' || args[0] === 'run' ? afterDashes(args, input, spend) : [],
    ),
  } satisfies Record<string, Unwrap>),
);

/** The commands that this one runs in its turn. Most programs run none. */
export function unwrap(name: string, ...[args, input, spend]: Parameters<Unwrap>): WrappedCommand[] {
  const packaged = findPackageCommand([name, ...args]);
  const code = inlineCodeOf(name, args, input);
  return [
    ...(WRAPPERS.get(name)?.(args, input, spend) ?? unlistedLauncher(name, args, input, spend)),
    // npx is in both tables, and most often they agree.
    ...(packaged && (name !== 'npx' || packaged.join(' ') !== args.join(' '))
      ? [{ words: packaged, isGuess: true }]
      : []),
    ...commandsInCode(code).map((script) => ({ script })),
  ];
}
