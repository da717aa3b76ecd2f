// Package managers and interpreters, which start a program by the name of its package or script.
import { readLeadingOptions } from './options.ts';

/** The options of package managers that take a value. */
const RUNNER_OPTIONS =
  '-p -w -F -C -n -e -X -W -r --package --workspace --filter --dir --cwd --prefix --with --from --python --project ' +
  '--directory --env-file --extra --group --name --spec --require --import --app';

/** For each package manager, the subcommands that run a program. With '', a program may follow it directly. */
const PACKAGE_RUNNERS: Readonly<Record<string, readonly string[]>> = {
  npx: [''],
  pnpx: [''],
  bunx: [''],
  uvx: [''],
  corepack: [''],
  npm: ['exec', 'x'],
  pnpm: ['exec', 'dlx', ''],
  yarn: ['exec', 'dlx', 'run', ''],
  bun: ['x', 'run', ''],
  deno: ['run'],
  uv: ['run', 'tool run'],
  ...Object.fromEntries(
    'poetry pipenv pipx pdm hatch rye conda mamba micromamba volta'.split(' ').map((name) => [name, ['run']]),
  ),
  ...Object.fromEntries('bundle composer asdf rbenv pyenv'.split(' ').map((name) => [name, ['exec']])),
};
/** A package manager's own subcommands, where they have the name of a program: `pnpm rm` is not `rm`. */
const OWN_SUBCOMMAND = /^(?:add|install|i|rm|remove|unlink|link|ls|patch|env|test|run|why|info|view|update|deploy)$/;
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ts-node|php[\d.]*|ruby)$/;

export function isPackageRunner(name: string): boolean {
  return Object.hasOwn(PACKAGE_RUNNERS, name);
}

export function isInterpreter(name: string): boolean {
  return INTERPRETER.test(name);
}

/** The command that a package manager or an interpreter starts: `prisma db push` in `pnpm dlx prisma@6 db push`. */
export function findPackageCommand([name = '', ...args]: readonly string[]): readonly string[] | undefined {
  const words = isInterpreter(name) ? findScript(args) : findRunBy(name, args);
  const [program, ...rest] = words ?? [];
  if (!program) return undefined;
  // A package's entry script stands for the package: `node_modules/prisma/build/index.js`.
  const [, owner] =
    /node_modules\/(?:@[^/]+\/)?([^./][^/]*)\/(?:[^/]+\/){0,3}(?:index|cli|bin)\.[cm]?js$/.exec(program) ?? [];
  return [owner ?? program.replace(/^npm:/, '').replace(/(?<=[^/])(?:@|==)[^/@=]*$/, ''), ...rest];
}

function findScript(args: readonly string[]): readonly string[] | undefined {
  const module = args.slice(0, 4).findIndex((word) => /^-m/.test(word));
  if (module >= 0) return [args[module]?.slice(2) ?? '', ...args.slice(module + 1)].filter(Boolean);
  const { options, operands } = readLeadingOptions(args, '-c -e -p -r -X -W -d --require --import --eval');
  return ['-c', '-e', '-p', '--eval', '-l', '--check'].some((name) => options.has(name)) ? undefined : operands;
}

function findRunBy(name: string, args: readonly string[]): readonly string[] | undefined {
  if (!isPackageRunner(name)) return undefined;
  // `-w` and `-r` take no value in pnpm.
  const valued = name === 'pnpm' ? RUNNER_OPTIONS.replace(/-[wr] /g, '') : RUNNER_OPTIONS;
  const { operands } = readLeadingOptions(args, valued);
  const words = name === 'yarn' && operands[0] === 'workspace' ? operands.slice(2) : operands;
  const verb = PACKAGE_RUNNERS[name]?.find(
    (each) => each === '' || `${words.slice(0, 2).join(' ')} `.startsWith(`${each} `),
  );
  const isOwn = verb === '' && /^(?:pnpm|yarn|bun)$/.test(name) && OWN_SUBCOMMAND.test(words[0] ?? '');
  if (verb === undefined || isOwn) return undefined;
  const command = readLeadingOptions(words.slice(verb ? verb.split(' ').length : 0), valued).operands;
  // npm takes the options before `--` for itself.
  return name === 'npm' && command[1] === '--' ? command.toSpliced(1, 1) : command;
}
