// Finds the shell commands and the paths that a sentence names.
import { findGlobFault } from '../../model/limits.ts';
import { programName } from '../command-patterns.ts';

/** An agent that has not read the rule may run any program of the family. */
const FAMILIES = [
  'npm npx pnpm yarn bun bunx',
  'python python3 pip pip3 uv poetry pytest',
  'gradle gradlew mvn mvnw',
  'docker docker-compose podman',
].map((family) => family.split(' '));
const SERVICES = 'nginx apachectl caddy haproxy sshd fail2ban-client postfix'.split(' ');
const PROGRAMS = new Set([
  ...FAMILIES.flat(),
  ...SERVICES,
  ...`git gh node deno tsc eslint prettier biome jest vitest playwright turbo nx prisma wrangler vercel ruff black mypy tox
  alembic conda cargo rustup go gofmt make just cmake bazel dotnet swift xcodebuild flutter dart php composer artisan wp
  bundle rails rake rspec rubocop mix kubectl helm terraform tofu pulumi ansible ansible-playbook aws gcloud az supabase
  systemctl service journalctl certbot acme.sh ufw iptables nft apt apt-get dnf yum brew crontab reboot shutdown ssh scp
  rsync curl wget mutagen psql mysql mysqldump redis-cli sqlite3 rm dd mkfs chmod chown kill pkill killall sed bash sh`.split(
    /\s+/,
  ),
]);
/** Programs that are also plain words, which only backticks show to be commands. */
const PLAIN_WORDS =
  /^(?:go|make|just|black|bundle|mix|service|node|swift|dart|python|php|rails|flutter|kill|shutdown|reboot|bash|aws|ssh|mysql)$/;
/** Steps around the command that matters. */
const TRIVIAL = /^(?:cd|ls|cat|echo|export|source|mkdir|cp|mv|touch|open|if|for|then|else|fi|do|done|set)$/;
const END_OF_COMMAND =
  /^(?:on|in|at|to|for|from|with|without|or|and|if|unless|when|before|after|because|as|is|are|the|a|an|here|directly|again|first|instead|it|since|while|by|ever|manually)$/;
const DESTRUCTIVE =
  /^(?:rm|dd|mkfs|reboot|shutdown|p?kill|killall)\b|\b(?:down|reset|clean|drop|delete|destroy|prune|purge|flush\w*|fresh|wipe|truncate|push|deploy|publish|apply|stop|restart|disable)\b|--(?:force|hard|no-verify|amend|delete)/i;

const CODE_SPAN = /`([^`\n]{1,200})`/g;
const SHELL_FENCE = /^\s*(?:```|~~~)(?:(?:ba|z)?sh|shell|console|terminal)\b/;
/** After "run", or between Korean or Japanese words, a program's name starts a command even without backticks. */
const BARE_COMMAND =
  /(?:\b(?:run|use|call|execute|running) |(?<=^|[^\p{ASCII}] ?|^[-*] |: )(?=[ -~]{1,200}[^\p{ASCII}]))((?:sudo )?[a-z][\w.-]*(?: [\w./:=@-]+){0,8})/giu;
const EXTENSION =
  /[\w*}]\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|swift|rb|php|cs|c|h|cpp|dart|sh|sql|s?css|html|mdx?|json|ya?ml|toml|ini|conf|cfg|lock|xml|gradle|proto|prisma|tf|service|rules|env|\{[\w,]+\})$/;
const WELL_KNOWN_FILE = /^(?:\.env[\w.*]*|\.gitignore|\.htaccess|Dockerfile|Makefile|Caddyfile|Gemfile)$/;
const BARE_PATH = /(?<![\w/:.`@~-])(?:~|\.{0,2})\/?[\w.*-]+(?:\/[\w.*-]*)+/g;
const SYSTEM_PATH = /^(?:~|\/(?:etc|var|usr|opt|srv|home|root|mnt|data))\//;

export interface NamedCommand {
  /** As the rule has it, with its options. */
  readonly line: string;
  readonly program: string;
  /** The program and its subcommands. It leaves out options, since they have several spellings. */
  readonly pattern: string;
  readonly isDestructive: boolean;
}

/** `text` is one sentence, or one fenced block. */
export function commandsNamedIn(text: string): NamedCommand[] {
  if (/^\s*(?:```|~~~)/.test(text)) {
    const lines = text.replaceAll('\\\n', ' ').split('\n').slice(1);
    return lines.flatMap((line) => readCommandLine(line, SHELL_FENCE.test(text)));
  }
  const quoted = [...text.matchAll(CODE_SPAN)].flatMap(([, code = '']) => readCommandLine(code, false));
  const bare = [...text.replace(CODE_SPAN, '``').matchAll(BARE_COMMAND)].flatMap(([, line = '']) => {
    const words = line.replace(/[.:]$/, '').split(' ');
    const end = words.findIndex((word) => END_OF_COMMAND.test(word));
    return PLAIN_WORDS.test(words[0] ?? '') ? [] : readCommandLine(words.slice(0, end < 0 ? 9 : end).join(' '), false);
  });
  return [...quoted, ...bare];
}

/** `isShell` says that the text is surely a command, so its program need not be a known one. */
function readCommandLine(text: string, isShell: boolean): NamedCommand[] {
  const parts = text.replace(/^\s*[$>] |(?:^|\s)#.*/g, '').split(/&&|\|\|?|;/);
  return parts.flatMap((part) => {
    const line = part.trim().replace(/^(?:sudo |\w+=\S* )+/, '');
    const [first = '', ...rest] = line.split(/\s+/);
    const program = programName(first);
    const isScript = /^(?:\.\/|(?:vendor\/)?bin\/)[\w./-]*\w$/.test(first) && !/\.(?!sh$|py$)\w+$/.test(first);
    const hasOption = rest.some((word) => /^--?[a-z]/i.test(word));
    const isProgram = PROGRAMS.has(first) || isScript || ((isShell || hasOption) && /^[a-z][\w.-]*$/.test(program));
    if (!isProgram || TRIVIAL.test(program)) return [];
    const end = rest.findIndex((word) => !/^[a-z][\w:./-]*$/.test(word));
    const subcommands = rest.slice(0, Math.min(end < 0 ? rest.length : end, 3));
    return { line, program, pattern: [program, ...subcommands].join(' '), isDestructive: DESTRUCTIVE.test(line) };
  });
}

export function programFamily(program: string): string[] {
  return FAMILIES.find((family) => family.includes(program)) ?? [program];
}

/** A rule about a server's program is also about restarting it. */
export function patternsFor({ program, pattern }: NamedCommand): string[] {
  return SERVICES.includes(program) ? [pattern, `systemctl * ${program}`] : [pattern];
}

/** As they are written. A word with a slash, such as `feature/login` or "and/or", counts only if `exists` knows it. */
export function pathsNamedIn(sentence: string, exists: (path: string) => boolean): string[] {
  const quoted = [...sentence.matchAll(CODE_SPAN)].map(([, code = '']) => code);
  const bare =
    sentence
      .replace(CODE_SPAN, '``')
      .replace(/\]\([^)]*\)/g, ']')
      .match(BARE_PATH) ?? [];
  return [...quoted, ...bare.map((path) => path.replace(/\.+$/, ''))]
    .map((path) => path.replace(/^\.\//, ''))
    .filter((path) => /^[\p{L}\p{N}_.*/{},~-]+$/u.test(path) && /\p{L}/u.test(path) && !path.includes('..'))
    .filter((path) =>
      path.startsWith('/') || path.startsWith('~') ? SYSTEM_PATH.test(path) : looksLikePath(path) || exists(path),
    )
    .filter((path) => findGlobFault(path) === undefined);
}

function looksLikePath(path: string): boolean {
  return /\/\**$/.test(path) || EXTENSION.test(path) || WELL_KNOWN_FILE.test(path);
}
