import type { SyntaxNode } from './ast-grep.ts';
import { findLogCall, findThrownMessage, type LogCall } from './log-calls.ts';
import {
  argumentListOf,
  BLOCK,
  type Branch,
  branchesAround,
  CALL,
  CASE,
  CATCH,
  calleeOf,
  codeOf,
  FUNCTION,
  functionNameOf,
  IF,
  is,
  isSame,
  negated,
  partsOf,
} from './syntax.ts';

const JUMP = /^(return|continue|break|throw|raise|exit)_(?:statement|expression)$/;
const ENDING_CALL =
  /^(?:die|exit|wp_die|wp_send_json_error|(?:sys|process)\.exit|[\w:]*process::exit|(?:\w+::)?(?:bail|panic|ensure)!)$/;
const LOOP = /^(?:for|for_in|foreach|while|do|loop)_(?:statement|expression)$/;

/** A place where the code leaves work undone. */
export interface Gate {
  readonly function: string;
  readonly line: number;
  readonly condition: string;
  /** `return`, `continue`, `throw` and the like, or `skip` where the work is passed over with no jump. */
  readonly exit: string;
  readonly logs: readonly LogCall[];
}

/** A node, and the branches that lead to it. */
interface Reached {
  readonly node: SyntaxNode;
  readonly branches: readonly Branch[];
}

type Exit = Reached & { readonly name: string };
type Logged = Reached & { readonly call: LogCall };

/** In the order of the file. `nodes` is its whole tree. */
export function findGates(nodes: readonly SyntaxNode[]): Gate[] {
  const logs = nodes.flatMap((node): Logged[] => {
    const call = is(node, CALL) ? findLogCall(node) : undefined;
    return call ? [{ node, call, branches: branchesAround(node) }] : [];
  });
  const jumps = nodes.flatMap((node) => findJump(node) ?? []);
  const left = new Set(jumps.flatMap(({ branches }) => branches.at(-1)?.node.id() ?? []));
  const logIds = new Set(logs.map(({ node }) => node.id()));
  const skips = nodes.flatMap((node) => findSkip(node, logIds) ?? []);
  return [...jumps.filter(isEarly), ...skips]
    .sort((a, b) => a.node.range().start.index - b.node.range().start.index)
    .map((exit) => ({
      function: functionNameOf(exit.node),
      line: exit.node.range().start.line + 1,
      condition: conditionOf(exit),
      exit: exit.name,
      logs: logsOf(exit, logs, left),
    }));
}

function findJump(node: SyntaxNode): Exit | undefined {
  const kind = node.kind();
  const withOwn = (condition: string): Branch[] => [...branchesAround(node), { node, conditions: [condition] }];
  if (kind === 'try_expression') return { node, name: '?', branches: withOwn(`${codeOf(partsOf(node)[0])} fails`) };
  const isBareEnd =
    kind === 'name' && /^(?:die|exit)$/.test(node.text()) && !is(node.parent(), /call|access|variable|declaration/);
  const name = isBareEnd ? node.text() : CALL.test(kind) ? ENDING_CALL.exec(calleeOf(node))?.[0] : JUMP.exec(kind)?.[1];
  if (!name) return undefined;
  if (!name.endsWith('ensure!')) return { node, name, branches: branchesAround(node) };
  const tokens = argumentListOf(node)?.children().slice(1, -1) ?? [];
  const comma = tokens.findIndex((token) => token.kind() === ',');
  // A macro's arguments are only tokens, with no node for the condition as a whole.
  const condition = tokens.slice(0, comma < 0 ? undefined : comma).map((token, at) => {
    const isJoined = tokens[at - 1]?.range().end.index === token.range().start.index;
    return (isJoined ? '' : ' ') + codeOf(token);
  });
  return { node, name, branches: withOwn(negated(condition.join('').trim())) };
}

/** The `break` that ends a case, and the `return` of a last `else`, leave nothing undone. */
function isEarly({ node, name, branches }: Exit): boolean {
  const branch = branches.at(-1);
  if (!branch) return false;
  if (name === 'break')
    return !is(branch.node, CASE) || branch.node.kind() === 'match_arm' || branch.node.kind() === 'case_clause';
  if (name !== 'return' || !branch.isFallback) return true;
  let child = node;
  for (const parent of node.ancestors()) {
    if (is(parent, FUNCTION)) break;
    if (is(parent, LOOP) || (is(parent, BLOCK) && !isSame(partsOf(parent).at(-1), child))) return true;
    child = parent;
  }
  // A last branch that logs, or gives nothing back, is the one in which the work was not done.
  return partsOf(node).length === 0 || partsOf(node.parent()).length > 1;
}

/** A block that at most logs, where another branch works or an error was caught; or an `if` around a whole body. */
function findSkip(node: SyntaxNode, logIds: ReadonlySet<number>): Exit | undefined {
  if (!is(node, BLOCK)) return undefined;
  const isIdle = (block: SyntaxNode): boolean =>
    partsOf(block).every((part) => part.kind() === 'pass_statement' || isLogging(part, logIds));
  const holder = node.parent();
  const [only, ...others] = partsOf(node);
  const wrapper = only?.kind() === 'expression_statement' ? partsOf(only)[0] : only;
  if (wrapper && others.length === 0 && is(wrapper, IF) && (is(holder, FUNCTION) || is(holder, LOOP))) {
    const work = wrapper.field('consequence') ?? wrapper.field('body');
    if (!work || wrapper.field('alternative') || !is(work, BLOCK) || isIdle(work)) return undefined;
    if (partsOf(work).some((part) => findJump(part) ?? partsOf(part).some(findJump))) return undefined;
    const own = { node, conditions: [negated(codeOf(wrapper.field('condition')))] };
    return { node: wrapper, name: 'skip', branches: [...branchesAround(wrapper), own] };
  }
  if (!holder || !isIdle(node)) return undefined;
  const isPassedOver = is(holder, CATCH) || is(holder, CASE) || blocksOfChoice(holder).some((block) => !isIdle(block));
  return isPassedOver ? { node, name: 'skip', branches: branchesAround(node) } : undefined;
}

function isLogging(statement: SyntaxNode, logIds: ReadonlySet<number>): boolean {
  const call = statement.kind() === 'expression_statement' ? partsOf(statement)[0] : statement;
  return call !== undefined && logIds.has(call.id());
}

/** The blocks of the whole `if … else if … else` that this is a part of. */
function blocksOfChoice(part: SyntaxNode): SyntaxNode[] {
  const isPart = (node: SyntaxNode | null): node is SyntaxNode =>
    is(node, IF) || is(node, /^(?:else|else_if|elif)_clause$/);
  const blocksIn = (node: SyntaxNode): SyntaxNode[] =>
    partsOf(node).flatMap((child) => (is(child, BLOCK) ? child : isPart(child) ? blocksIn(child) : []));
  let whole = part;
  for (let parent = whole.parent(); isPart(parent); parent = parent.parent()) whole = parent;
  return is(whole, IF) ? blocksIn(whole) : [];
}

function conditionOf({ branches }: Exit): string {
  const all = branches.flatMap(({ conditions }) => conditions);
  const needsBrackets = (each: string): boolean =>
    all.length > 1 && /\|\|| or /.test(each) && !each.startsWith('not (');
  return all.map((each) => (needsBrackets(each) ? `(${each})` : each)).join(' and ');
}

/** What its branch logs on the way to it. `left` holds the branches that end in a jump, whose logs are their own. */
function logsOf({ node, name, branches }: Exit, logs: readonly Logged[], left: ReadonlySet<number>): LogCall[] {
  const own = branches.at(-1)?.node.id();
  const end = node.range().end.index;
  const found = logs.filter((log) => {
    const at = log.branches.findIndex((branch) => branch.node.id() === own);
    const deeper = log.branches.slice(at + 1);
    return at >= 0 && log.node.range().start.index < end && !deeper.some((branch) => left.has(branch.node.id()));
  });
  const thrown = /^(?:return|continue|break|skip|\?)$/.test(name) ? undefined : findThrownMessage(node);
  return [...found.map(({ call }) => call), ...(thrown ? [{ level: 'thrown', message: thrown }] : [])];
}
