// What the five languages' syntax trees have in common. Their grammars name like things alike, so one set of names
// serves them all.
import type { SyntaxNode } from './ast-grep.ts';

export const FUNCTION =
  /^(?:(?:generator_)?function_(?:declaration|definition|expression|item)|generator_function|method_(?:declaration|definition)|(?:arrow|anonymous)_function|closure_expression|lambda)$/;
export const CALL = /^(?:call|\w*call_expression|macro_invocation)$/;
export const IF = /^if_(?:statement|expression)$/;
export const CATCH = /^(?:catch|except)_clause$/;
export const CASE =
  /^(?:switch_(?:case|default)|(?:case|default)_statement|case_clause|match_(?:arm|(?:conditional|default)_expression))$/;
export const BLOCK = /^(?:statement_block|compound_statement|colon_block|block)$/;
const ELSE_IF = /^(?:else_if|elif)_clause$/;
const COMMENT = /comment$/;
const CLASS = /^(?:(?:abstract_)?class(?:_declaration|_definition)?|(?:trait|enum)_declaration|(?:impl|trait)_item)$/;

/** A part of a function that runs only under a condition. */
export interface Branch {
  readonly node: SyntaxNode;
  /** All of them hold. */
  readonly conditions: readonly string[];
  /** An `else` or a `default`. */
  readonly isFallback?: boolean;
}

export function is(node: SyntaxNode | null | undefined, kinds: RegExp): boolean {
  return node ? kinds.test(node.kind()) : false;
}

export function isSame(a: SyntaxNode | null | undefined, b: SyntaxNode): boolean {
  return a?.id() === b.id();
}

export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return node?.namedChildren().filter((child) => !is(child, COMMENT)) ?? [];
}

/** On one line, with no comments and no outer parentheses. */
export function codeOf(node: SyntaxNode | null | undefined): string {
  if (!node) return '';
  if (node.kind() === 'parenthesized_expression') return codeOf(partsOf(node)[0]);
  let code = node.text();
  const inside = /\/[/*]|#/.test(code) ? descendantsOf(node) : [];
  for (const comment of inside.filter((each) => is(each, COMMENT))) code = code.replace(comment.text(), ' ');
  return code.replace(/\s+/g, ' ').trim();
}

/** The node and all below it, in the order of the text. */
export function descendantsOf(root: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    found.push(node);
    for (const child of node.namedChildren().reverse()) waiting.push(child);
  }
  return found;
}

/** The branches of its own function that the node stands in, outermost first. */
export function branchesAround(node: SyntaxNode): Branch[] {
  const branches: Branch[] = [];
  let child = node;
  for (const parent of node.ancestors()) {
    if (is(parent, FUNCTION)) break;
    const branch = findBranch(parent, child);
    if (branch) branches.unshift(branch);
    child = parent;
  }
  return branches;
}

export function negated(condition: string): string {
  const [, term] = /^(?:!|not ) ?([\w$.:>-]+(?:\([^()]*\))?)$/.exec(condition) ?? [];
  return term && !/[^-]>/.test(term) ? term : `not (${condition})`;
}

function findBranch(parent: SyntaxNode, node: SyntaxNode): Branch | undefined {
  const condition = parent.field('condition');
  if (is(parent, IF) || is(parent, ELSE_IF) || is(parent, /^(?:ternary|conditional)_expression$/)) {
    if (!condition || isSame(condition, node)) return undefined;
    if (isSame(parent.field('consequence') ?? parent.field('body'), node))
      return { node, conditions: [codeOf(condition)] };
    const parts = partsOf(parent);
    const earlier = parts.slice(0, indexIn(parts, node)).filter((part) => is(part, ELSE_IF));
    const conditions = [parent, ...earlier].map((each) => negated(codeOf(each.field('condition'))));
    return { node, conditions, isFallback: true };
  }
  if (is(node, CASE)) return caseBranch(parent, node);
  if (is(node, CATCH)) {
    const caught = node.field('type') ?? node.field('value');
    return { node, conditions: [`catch ${codeOf(caught).replace(/ as \w+$/, '')}`.trim()] };
  }
  if (parent.kind() === 'let_declaration' && isSame(parent.field('alternative'), node))
    return { node, conditions: [negated(`let ${codeOf(parent.field('pattern'))} = ${codeOf(parent.field('value'))}`)] };
  if (is(parent, /^(?:binary_expression|boolean_operator)$/) && isSame(parent.field('right'), node))
    return findShortCircuit(parent, node);
  return undefined;
}

/** As in `$file or die()` and `$user ?? throw new Missing()`. */
function findShortCircuit(parent: SyntaxNode, node: SyntaxNode): Branch | undefined {
  const operator = codeOf(parent.field('operator')).toLowerCase();
  if (!['&&', 'and', '||', 'or', '??'].includes(operator)) return undefined;
  const left = codeOf(parent.field('left'));
  if (operator === '??') return { node, conditions: [`${left} is null`] };
  return { node, conditions: [operator === '&&' || operator === 'and' ? left : negated(left)] };
}

function caseBranch(list: SyntaxNode, node: SyntaxNode): Branch {
  const statement = list.parent();
  const subject = codeOf(statement?.field('value') ?? statement?.field('condition') ?? statement?.field('subject'));
  const cases = partsOf(list);
  const labels = [labelOf(node)];
  // A case with no statement falls through to the next.
  for (let at = indexIn(cases, node) - 1; at >= 0 && cases[at] && /:$/.test(codeOf(cases[at])); at--)
    labels.unshift(labelOf(cases[at] as SyntaxNode));
  const isFallback = labels.some((label) => label === '' || label === '_');
  return { node, conditions: [`${subject} is ${isFallback ? 'anything else' : labels.join(' or ')}`], isFallback };
}

function labelOf(node: SyntaxNode): string {
  if (is(node, /default/)) return '';
  if (node.kind() !== 'case_clause') return codeOf(partsOf(node)[0]);
  return partsOf(node).slice(0, -1).map(codeOf).join(' ');
}

function indexIn(nodes: readonly SyntaxNode[], node: SyntaxNode): number {
  return nodes.findIndex((each) => isSame(each, node));
}

/** `Cart.total`, or `start > get("/cart")` for a function inside another. */
export function functionNameOf(node: SyntaxNode): string {
  const names = node.ancestors().flatMap((each) => {
    if (is(each, CLASS)) return `${codeOf(each.field('name') ?? each.field('type')) || 'class'}.`;
    return is(each, FUNCTION) ? `${ownNameOf(each)} > ` : [];
  });
  const name = names.reverse().join('');
  return name.replace(/ > $|\.$/, '') || '(top level)';
}

/** A function with no name goes by what it is assigned to, or by the call that it is given to. */
function ownNameOf(node: SyntaxNode): string {
  const holder = node.parent();
  const name =
    node.field('name') ?? ['name', 'property', 'key', 'left', 'pattern'].map((f) => holder?.field(f)).find(Boolean);
  if (name) return codeOf(name);
  const [list, call] = node.ancestors().filter((each) => each.kind() !== 'argument');
  if (!call || !is(call, CALL) || !is(list, /^argument/)) return '(anonymous)';
  const first = codeOf(partsOf(list)[0]);
  return `${/[\w$]*$/.exec(calleeOf(call))?.[0]}(${/^['"][^'"]{1,60}['"]$/.test(first) ? first : '…'})`;
}

/** What stands before the arguments. */
export function calleeOf(call: SyntaxNode): string {
  const text = call.text();
  return text.slice(0, text.length - (argumentListOf(call)?.text().length ?? 0)).trim();
}

export function argumentListOf(call: SyntaxNode): SyntaxNode | undefined {
  return call.field('arguments') ?? partsOf(call).at(-1);
}
