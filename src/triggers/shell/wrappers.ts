import { findOption, readLeadingOptions, readOptions } from './options.ts';

/** What a program such as `sudo` or `ssh` goes on to run. */
export interface Inner {
  /** A command that is already split into words. */
  readonly words?: readonly string[];
  /** Text that a shell will parse. */
  readonly script?: string | undefined;
  readonly host?: string | undefined;
  readonly folder?: string | undefined;
}

/** `input` is the text that the program reads, where the command line shows it. */
type Unwrap = (args: readonly string[], input: string | undefined) => Inner[];

const SSH_VALUED = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w';
const SUDO_VALUED = '-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir';
const COMPOSE_VALUED = '-f -p --file --project-name --profile --env-file --project-directory --ansi --progress';
const CONTAINER_VALUED =
  '-e -u -w -v -p -l -h -m --env --env-file --user --workdir --index --volume --publish --label --name --network ' +
  '--entrypoint --mount --platform --restart --hostname --memory --cpus --add-host --cap-add --volumes-from';
const KUBECTL_VALUED = '-n -c --namespace --context --kubeconfig --container';

/** Runs the words after its options, and after `skipped` operands of its own. */
function prefix(valued = '', skipped = 0): Unwrap {
  return (args) => [{ words: readLeadingOptions(args, valued).operands.slice(skipped) }];
}

function withoutAssignments(words: readonly string[]): readonly string[] {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  return start < 0 ? [] : words.slice(start);
}

const sudo: Unwrap = (args, input) => {
  const read = readLeadingOptions(args, SUDO_VALUED);
  if (findOption(read, '-l', '--list') !== undefined) return [];
  if (findOption(read, '-e', '--edit') !== undefined) return [{ words: ['sudoedit', ...read.operands] }];
  const words = withoutAssignments(read.operands);
  return words.length > 0 ? [{ words, folder: findOption(read, '-D', '--chdir') }] : [{ script: input }];
};

const env: Unwrap = (args) => {
  const read = readLeadingOptions(args, '-u -C -S --unset --chdir --split-string');
  const script = findOption(read, '-S', '--split-string');
  return [{ script }, { words: withoutAssignments(read.operands), folder: findOption(read, '-C', '--chdir') }];
};

const shell: Unwrap = (args, input) => {
  const { options, operands } = readLeadingOptions(args, '-o -O --rcfile');
  // With -n a shell only checks the syntax.
  if (options.has('-n')) return [];
  if (options.has('-c')) return [{ script: operands[0] }];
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

const find: Unwrap = (args) =>
  args.flatMap((word, start) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(word)) return [];
    const end = args.findIndex((each, index) => index > start && (each === ';' || each === '+'));
    const words = args.slice(start + 1, end < 0 ? undefined : end);
    return [{ words: words.flatMap((each) => (each === '{}' ? foundPaths(args) : each)) }];
  });

/** What `find` is likely to print, as wildcards: its folders, narrowed by a `-name`. */
export function foundPaths(args: readonly string[]): string[] {
  const firstTest = args.findIndex((word) => /^[-(!]/.test(word));
  const folders = args.slice(0, firstTest < 0 ? undefined : firstTest);
  const name = args.includes('-name') ? args[args.indexOf('-name') + 1] : undefined;
  return (folders.length > 0 ? folders : ['.']).map((folder) => (name ? `${folder}/${name}` : folder));
}

const xargs: Unwrap = (args, input) => {
  const read = readLeadingOptions(args, '-I -n -P -d -a -E -L -s --max-args --max-procs --delimiter --arg-file');
  const items = input?.split(/\s+/).filter(Boolean) ?? [];
  const mark = read.options.get('-I');
  if (read.operands.length === 0) return [];
  if (!mark) return [{ words: read.operands.concat(items) }];
  return (items.length > 0 ? items : [mark]).map((item) => ({
    words: read.operands.map((word) => word.replaceAll(mark, () => item)),
  }));
};

/** `git -C site push` is also `git push`: options before a subcommand must not hide it from a pattern. */
function subcommands(name: string, valued: string, next: Unwrap = () => []): Unwrap {
  return (args, input) => {
    const read = readLeadingOptions(args, valued);
    if (read.options.size === 0) return next(read.operands, input);
    const host = findOption(read, '-H', '--host', '--context');
    return [{ words: [...name.split(' '), ...read.operands], folder: read.options.get('-C'), host }];
  };
}

const inContainer: Unwrap = ([verb, ...args]) => {
  if (verb !== 'exec' && verb !== 'run') return [];
  const read = readLeadingOptions(args, CONTAINER_VALUED);
  return [{ words: read.operands.slice(1), folder: findOption(read, '-w', '--workdir') }];
};

function containers(name: string): Unwrap {
  const compose = subcommands(`${name} compose`, COMPOSE_VALUED, inContainer);
  return subcommands(name, '-H -c -l --host --context --config --log-level', (args, input) => {
    if (args[0] === 'compose') return compose(args.slice(1), input);
    return inContainer(args[0] === 'container' ? args.slice(1) : args, input);
  });
}

/** `nginx.service` and `nginx` are one unit. */
const withoutUnitSuffixes: Unwrap = (args) => {
  const units = args.map((word) => word.replace(/\.service$/, ''));
  return units.some((unit, index) => unit !== args[index]) ? [{ words: ['systemctl', ...units] }] : [];
};

const WRAPPERS = new Map<string, Unwrap>(
  Object.entries({
    sudo,
    doas: sudo,
    env,
    su,
    runuser: su,
    ssh,
    find,
    xargs,
    sh: shell,
    bash: shell,
    zsh: shell,
    dash: shell,
    ash: shell,
    ksh: shell,
    eval: (args) => [{ script: args.join(' ') }],
    watch: (args) => [{ script: readLeadingOptions(args, '-n --interval').operands.join(' ') }],
    // `command -v nginx` only looks the program up.
    command: (args) => (/^-[vV]$/.test(args[0] ?? '') ? [] : prefix()(args, undefined)),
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
    npx: prefix('-p --package'),
    timeout: prefix('-s -k --signal --kill-after', 1),
    flock: prefix('-w -E --timeout', 1),
    chroot: prefix('', 1),
    docker: containers('docker'),
    podman: containers('podman'),
    'docker-compose': (args) => [{ words: ['docker', 'compose', ...args] }],
    git: subcommands('git', '-C -c --git-dir --work-tree'),
    systemctl: subcommands('systemctl', '-H -M -t --host --machine --type', withoutUnitSuffixes),
    kubectl: subcommands('kubectl', KUBECTL_VALUED, (args) =>
      args[0] === 'exec' && args.includes('--') ? [{ words: args.slice(args.indexOf('--') + 1) }] : [],
    ),
  } satisfies Record<string, Unwrap>),
);

/** The commands that this one runs in its turn. Most programs run none. */
export function unwrap(name: string, args: readonly string[], input: string | undefined): Inner[] {
  return WRAPPERS.get(name)?.(args, input) ?? [];
}
