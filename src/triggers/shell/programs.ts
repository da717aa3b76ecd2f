// Reads a command's words in one standard spelling, so that `rm -fr`, `rm -r -f` and `rm --recursive --force` are equal.
// Patterns and commands are both read this way. A program that is not listed follows the usual conventions.

export const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ash', 'ksh'];

export interface CommandOption {
  readonly name: string;
  readonly value?: string | undefined;
}

export interface Operand {
  /** The word, and then other ways to write the same thing. */
  readonly forms: readonly string[];
  /** The option right before it, if the word may be that option's value instead. */
  readonly after?: string | undefined;
}

export interface StandardCommand {
  readonly program: string;
  readonly operands: readonly Operand[];
  readonly options: readonly CommandOption[];
  /** From this operand on, they are a list whose order has no meaning, as the files of `rm` are. */
  readonly listStart: number;
}

/** Stands among the operands before each statement that a database client is given. */
const STATEMENT = ';';
const STATEMENT_OPTION = '--statement';

/**
 * The options of a program or a subcommand. `-f|--force` are two names of one option, `=` marks one that takes a value,
 * and a final `...` says that the operands are a list.
 */
const OPTIONS: Readonly<Record<string, string>> = {
  rm: '-r|-R|--recursive -f|--force -d|--dir -v|--verbose ...',
  cp: '-r|-R|--recursive -f|--force -a|--archive',
  mv: '-f|--force',
  chmod: '-R|--recursive ...',
  chown: '-R|--recursive ...',
  sed: '-i|--in-place -e|--expression= -E|-r|--regexp-extended',
  kill: '-9|-KILL|-SIGKILL ...',
  pkill: '-9|-KILL|-SIGKILL -f|--full',
  killall: '-9|-KILL|-SIGKILL ...',
  crontab: '-r -l -e -u=',
  iptables: '-F|--flush -X|--delete-chain -P|--policy -D|--delete -A|--append -L|--list -t|--table= -j|--jump=',
  rsync: '--delete|--del|--delete-after|--delete-before|--delete-during|--delete-excluded -n|--dry-run -e|--rsh=',
  curl: '-X|--request= -k|--insecure -d|--data= -H|--header= -o|--output= -u|--user= -L|--location',
  tar: '-x|--extract -c|--create -f|--file= -C|--directory=',
  make: '-C|--directory= -f|--file= -n|--dry-run ...',
  rails: '-e|--environment= ...',
  nginx: '-s= -c= -p= -g=',
  systemctl: '-H|--host= -t|--type= --now --user -q|--quiet',
  ...each('systemctl', 'stop start restart reload disable enable mask kill', '...'),
  git: '-C= -c= --git-dir= --work-tree= -P|--no-pager',
  'git add': '-A|--all -f|--force -n|--dry-run ...',
  'git branch': '-d|--delete -f|--force -m|--move ...',
  'git checkout': '-f|--force -b= -B=',
  'git clean': '-f|--force -n|--dry-run -d -x -e|--exclude=',
  'git commit': '-n|--no-verify -a|--all -m|--message= -F|--file= -S|--gpg-sign --amend',
  'git push': '-f|--force -d|--delete -n|--dry-run -u|--set-upstream -o|--push-option= ...',
  'git rebase': '-i|--interactive',
  'git stash': '-m|--message= -u|--include-untracked -a|--all',
  'git tag': '-d|--delete -f|--force -m|--message=',
  docker: '-H|--host= -c|--context=',
  'docker compose': '-f|--file= -p|--project-name= --profile= --env-file= --project-directory=',
  'docker compose down': '-v|--volumes|--volume -t|--timeout= --rmi= --remove-orphans',
  'docker compose rm': '-v|--volumes -f|--force -s|--stop ...',
  'docker compose up': '-d|--detach -V|--renew-anon-volumes ...',
  ...each('docker compose', 'stop restart kill', '...'),
  ...each('docker', 'rm rmi stop kill restart', '-f|--force -v|--volumes ...'),
  'docker volume rm': '-f|--force ...',
  ...each('docker', 'system volume image container builder network', '-a|--all -f|--force'),
  kubectl: '-n|--namespace= -f|--filename= -l|--selector= -o|--output= -A|--all-namespaces --context= --kubeconfig=',
  'kubectl delete': '--all ...',
  helm: '-n|--namespace= -f|--values= --kube-context=',
  'helm uninstall': '...',
  npm: '-g|--global -f|--force -D|--save-dev -w|--workspace= --prefix=',
  ...each('npm', 'install uninstall', '...'),
  ...each('pnpm', 'add install', '-g|--global -D|--save-dev ...'),
  ...each('pip', 'install uninstall', '-U|--upgrade -r|--requirement= -y|--yes ...'),
  apt: '-y|--yes|--assume-yes',
  ...each('apt', 'install remove purge', '...'),
  prisma: '-f|--force --schema=',
  pulumi: '-y|--yes -s|--stack= -C|--cwd=',
  psql: `-c|--command|${STATEMENT_OPTION}= -d|--dbname= -h|--host= -p|--port= -U|--username= -f|--file=`,
  mysql: `-e|--execute|${STATEMENT_OPTION}= -D|--database= -h|--host= -P|--port= -u|--user=`,
  mongosh: `--eval|${STATEMENT_OPTION}=`,
  'redis-cli': '-h= -p= -n= -a= -u=',
};

/** Other names of a program or a subcommand, in the order in which they are applied. */
const ALIASES: readonly (readonly [typed: RegExp, standard: string])[] = [
  [/^(python|pip|php)[\d.]+ /, '$1 '],
  [/^docker-compose /, 'docker compose '],
  [/^apt-get /, 'apt '],
  [/^mariadb /, 'mysql '],
  [/^mongo /, 'mongosh '],
  [/^rake (?=db:)/, 'rails '],
  [/^wp-cli\.phar /, 'wp '],
  [/^django-admin /, 'manage.py '],
  [/^(docker (?:container|volume|image|network)) remove /, '$1 rm '],
  [/^docker container (?=rm |stop |kill |restart |run |exec )/, 'docker '],
  [/^docker image rm /, 'docker rmi '],
  [/^docker image push /, 'docker push '],
  [/^npm (?:i|add) /, 'npm install '],
  [/^npm (?:rm|remove|un|r) /, 'npm uninstall '],
  [/^npm run-script /, 'npm run '],
  [/^pnpm i /, 'pnpm install '],
  [/^helm (?:delete|del|un) /, 'helm uninstall '],
  [/^pulumi down /, 'pulumi destroy '],
  [/^(terraform|tofu) apply --?destroy /, '$1 destroy '],
  [/^service (\S+) (\w+) /, 'systemctl $2 $1 '],
  [/^systemctl (reboot|poweroff|halt) /, '$1 '],
  [/^(?:shutdown (?:-r|--reboot)|init 6) /, 'reboot '],
  [/^(kill|pkill|killall) (?:-s|--signal) (?:SIG)?(?:KILL|9) /, '$1 -9 '],
];

/** Their long options start with one dash, so `-delete` is no group of letters. */
const SINGLE_DASH = ['find', 'terraform', 'tofu', 'terragrunt', 'go', 'java', 'openssl', 'ffmpeg', 'sqlite3'];
/** Their commands are in any case. */
const DATABASE_CLIENTS = ['psql', 'mysql', 'sqlite3', 'mongosh', 'redis-cli'];
const KUBERNETES_KINDS = [
  'namespace ns',
  'pod po',
  'deployment deploy',
  'service svc',
  'statefulset sts',
  'persistentvolumeclaim pvc',
  'persistentvolume pv',
  'configmap cm',
  'secret',
  'node no',
].map((line) => line.split(' '));
/** Options that never take a value, whatever the program. */
const COMMON_FLAG = /^--(?:no-.*|force|yes|quiet|verbose|debug|dry-run)$/;

function each(program: string, subcommands: string, options: string): Record<string, string> {
  return Object.fromEntries(subcommands.split(' ').map((name) => [`${program} ${name}`, options]));
}

/** `/usr/sbin/nginx` and `nginx` are one program. */
export function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1);
}

/** `pip3` gives `pip`, and `service nginx stop` gives `systemctl`. */
export function standardProgram(words: readonly string[]): string {
  return withoutAliases(words)[0] ?? '';
}

/** Whether the program's options are listed here, so that their other names are known. */
export function hasKnownOptions({ program }: StandardCommand): boolean {
  return Object.hasOwn(OPTIONS, program) || SINGLE_DASH.includes(program);
}

/** `input` is the text on standard input, which a database client runs. */
export function standardCommand(typed: readonly string[], input = ''): StandardCommand {
  const [program = '', ...args] = withoutAliases(typed);
  const reader = new ArgumentReader(program);
  for (const word of args) reader.read(word);
  if (program === 'redis-cli') for (const word of input.match(/\S+/g) ?? []) reader.read(word);
  return reader.result(program !== 'redis-cli' && DATABASE_CLIENTS.includes(program) ? input : '');
}

function withoutAliases(words: readonly string[]): readonly string[] {
  const head = words.slice(0, 3);
  const length = [...head, ' '].findIndex((word) => /\s|^$/.test(word));
  const typed = `${head.slice(0, length).join(' ')} `;
  const standard = ALIASES.reduce((text, [alias, name]) => text.replace(alias, name), typed);
  return standard === typed ? words : [...standard.trimEnd().split(' '), ...words.slice(length)];
}

/** Reads arguments from left to right. Each subcommand brings its own options. */
class ArgumentReader {
  readonly #program: string;
  readonly #operands: Operand[] = [];
  readonly #options: CommandOption[] = [];
  readonly #statements: string[] = [];
  /** The rows of `OPTIONS` that apply, innermost first. */
  #known: string[] = [];
  #subcommand = '';
  #listStart = Number.POSITIVE_INFINITY;
  #last: { name: string; takesValue: boolean } | undefined;
  #hasOptions = true;

  constructor(program: string) {
    this.#program = program;
    this.#enter(program);
  }

  read(word: string): void {
    const last = this.#last;
    this.#last = undefined;
    if (last?.takesValue) this.#addOption(last.name, word);
    else if (word === '--' && this.#hasOptions) this.#hasOptions = false;
    else if (this.#hasOptions && /^--?[^\s=-][^\s=]*(?:=|$)|^-\w/.test(word)) this.#readOption(word);
    else this.#addOperand(word, last?.name);
  }

  result(statement: string): StandardCommand {
    if (this.#last?.takesValue) this.#addOption(this.#last.name);
    const statements = [...this.#statements, statement]
      .flatMap((text) => text.split(';'))
      .filter((text) => text.trim() !== '');
    const words = statements.flatMap((text) => [STATEMENT, ...text.toLowerCase().trim().split(/\s+/)]);
    const operands = [...this.#operands, ...words.map((word) => ({ forms: [word] }))];
    return { program: this.#program, operands, options: this.#options, listStart: this.#listStart };
  }

  #enter(subcommand: string): void {
    this.#subcommand = subcommand;
    const row = Object.hasOwn(OPTIONS, subcommand) ? (OPTIONS[subcommand] ?? '').split(' ') : [];
    this.#known = [...row, ...this.#known];
    if (row.includes('...')) this.#listStart = this.#operands.length;
  }

  #find(name: string): string | undefined {
    return this.#known.find((option) => option.replace('=', '').split('|').includes(name));
  }

  #readOption(word: string): void {
    const [name = '', ...value] = word.split('=');
    const isSingleDash = SINGLE_DASH.includes(this.#program);
    // In a program that is not known, `-verbose` is more likely one option than seven.
    const isGroup = this.#known.length > 0 || /^-[a-z\d]{2,4}$/i.test(word);
    if (isSingleDash || word.startsWith('--') || word.includes('*') || this.#find(name) || !isGroup) {
      this.#startOption(isSingleDash ? name.replace('--', '-') : name, value.length > 0 ? value.join('=') : undefined);
      return;
    }
    for (let at = 1; at < word.length; at++) {
      const letter = `-${word.charAt(at)}`;
      const rest = word.slice(at + 1).replace(/^=/, '');
      const hasValue = rest !== '' && this.#find(letter)?.endsWith('=');
      this.#startOption(letter, hasValue ? rest : undefined);
      if (hasValue) return;
    }
  }

  #startOption(typed: string, value: string | undefined): void {
    const known = this.#find(typed);
    const name = known?.replace('=', '').split('|').at(-1) ?? typed;
    const takesValue = value === undefined && known?.endsWith('=') === true;
    if (this.#subcommand.startsWith('git branch') && name === '-D')
      this.#options.push({ name: '--delete' }, { name: '--force' });
    else if (!takesValue) this.#addOption(name, value);
    const mayTakeValue = value === undefined && known === undefined && !COMMON_FLAG.test(name);
    this.#last = takesValue || mayTakeValue ? { name, takesValue } : undefined;
  }

  #addOption(name: string, value?: string): void {
    if (name === STATEMENT_OPTION) this.#statements.push(value ?? '*');
    else if (value !== 'false') this.#options.push({ name, value });
  }

  #addOperand(typed: string, after: string | undefined): void {
    const isDatabase = DATABASE_CLIENTS.includes(this.#program);
    if (isDatabase && /\s/.test(typed)) {
      this.#statements.push(typed);
      return;
    }
    const word = isDatabase ? typed.toLowerCase() : typed;
    const isPush = this.#subcommand.startsWith('git push');
    if (isPush && /^[+:]./.test(word)) this.#options.push({ name: word.startsWith('+') ? '--force' : '--delete' });
    const kind = this.#program === 'kubectl' ? findKubernetesKind(word) : undefined;
    if (kind) this.#operands.push(...kind.map((each) => ({ forms: [each] })));
    else this.#operands.push({ forms: formsOf(word, this.#program, isPush), after });
    if (this.#operands.length <= 3) this.#enter(`${this.#subcommand} ${word}`);
  }
}

/** `ns/prod` and `namespaces prod` are both `namespace prod`. */
function findKubernetesKind(word: string): string[] | undefined {
  const [typed = '', ...name] = word.split('/');
  const [kind] = KUBERNETES_KINDS.find((names) => names.includes(typed) || `${names[0]}s` === typed) ?? [];
  return kind === undefined ? undefined : [kind, ...name];
}

function formsOf(word: string, program: string, isPush: boolean): string[] {
  const path = word.replace(/^\.\/(?=.)/, '').replace(/(?<=.)\/$/, '');
  if (isPush) return [word, word.replace(/^\+?(?:[^:]*:)?(?:refs\/heads\/)?/, '')];
  if (program === 'rm') return [path, path === '/*' ? '/' : path.replace(/\/\*$/, '')];
  if (program === 'chmod') return [path.replace(/^0(?=\d{3}$)/, '').replace(/^(?:a|ugo)[+=]rwx$/, '777')];
  if (program === 'systemctl') return [word.replace(/\.service$/, '')];
  // A package is the same in any version: `lodash@4` and `requests==2.0`.
  return /^(?:p?npm|yarn|pip)$/.test(program) ? [word, word.replace(/(?<=.)(?:@|[=<>~]=).*/s, '')] : [path];
}
