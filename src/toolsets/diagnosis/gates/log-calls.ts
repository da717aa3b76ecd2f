// Tells a call that logs by its name, since every project has a logger of its own.
import type { SyntaxNode } from './ast-grep.ts';
import { argumentListOf, calleeOf, codeOf, descendantsOf, is, partsOf } from './syntax.ts';

const LEVEL = /^(?:trace|debug|verbose|info|notice|warn|warning|err|error|exception|critical|alert|emergency|fatal)$/;
const LOGGER = /^(?:log|logs|logger|logging|console|tracing|warnings|cli)$/;
const ARITHMETIC = /^(?:math|cmath|np|numpy|torch)$/;
/** Built-in functions, with the level or the stream that they write to. */
const BUILT_IN = new Map([
  ['print', 'stdout'],
  ['println!', 'stdout'],
  ['eprintln!', 'stderr'],
  ['process.stdout.write', 'stdout'],
  ['process.stderr.write', 'stderr'],
  ['sys.stderr.write', 'stderr'],
  ['trigger_error', 'notice'],
  ['syslog', 'log'],
]);
const QUOTED = /^\w{0,2}#*("""|'''|["'`])(.*)\1#*$/;
const MAX_CALLEE_CHARACTERS = 200;

export interface LogCall {
  readonly level: string;
  readonly message: string;
}

export function findLogCall(call: SyntaxNode): LogCall | undefined {
  const callee = calleeOf(call).replace(/^\\/, '').slice(-MAX_CALLEE_CHARACTERS);
  const level = BUILT_IN.get(callee) ?? findLevel(callee);
  if (!level) return undefined;
  const given = partsOf(argumentListOf(call));
  if (LEVEL.test(level) && !BUILT_IN.has(callee)) return { level, message: messageIn(given) };
  // As in `log(LOG_DEBUG, …)`, `log('debug', …)` and `print(…, file=sys.stderr)`.
  const named = given.map((each) => /^['"]?(?:[\w\\:.=]*[_:.])?([a-z]+)['"]?$/i.exec(each.text())?.[1] ?? '');
  const at = given.length < 2 ? -1 : named.findIndex((word, n) => namesLevel(word, given[n]?.text()));
  return { level: named[at]?.toLowerCase() ?? level, message: messageIn(given.filter((_, n) => n !== at)) };
}

/** A variable that is called `error` is no level. */
function namesLevel(word: string, argument = ''): boolean {
  return word === 'stderr' || (LEVEL.test(word.toLowerCase()) && argument !== word.toLowerCase());
}

function findLevel(callee: string): string | undefined {
  const [name = ''] = /\w*!?$/.exec(callee) ?? [];
  const words = wordsOf(name);
  const receiver = wordsOf(callee.slice(0, callee.length - name.length));
  if (/^(?:get|set|is|has|read|open|add|enable|create|new)$/.test(words[0] ?? '')) return undefined;
  const level = words.find((word) => LEVEL.test(word));
  if (words[0] === 'log' || words.at(-1) === 'log')
    return receiver.some((word) => ARITHMETIC.test(word)) ? undefined : (level ?? 'log');
  if (receiver.some((word) => LOGGER.test(word))) return level;
  // `Err(…)` and `Error(…)` make a value, and `response.error(…)` answers a request.
  const isBare = receiver.every((word) => word === 'this' || word === 'self') && /^[a-z_]/.test(name);
  return isBare && (words.length === 1 || /^(?:debug|warn|warning)$/.test(words.at(-1) ?? '')) ? level : undefined;
}

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

/** The argument that reads most like a message: a channel's name or an object may stand before it. */
function messageIn(given: readonly SyntaxNode[]): string {
  const codes = given.map(codeOf);
  const texts = codes.filter((code) => /^\w{0,2}#*["'`]/.test(code));
  const code =
    texts.find((text) => text.includes(' ')) ??
    codes.find((each) => /^[^[{].*["'`]/.test(each)) ??
    texts[0] ??
    codes.join(', ');
  const [, mark, text] = QUOTED.exec(code) ?? [];
  return mark && text && !text.includes(mark) ? text : code;
}

/** The words that a `throw`, a `die` or a `panic!` carries. */
export function findThrownMessage(exit: SyntaxNode): string | undefined {
  const list = descendantsOf(exit).find((node) => is(node, /^(?:arguments|argument_list|token_tree)$/));
  const given = partsOf(list ?? exit);
  return given.some((each) => /["'`]/.test(each.text())) ? messageIn(given) : undefined;
}
