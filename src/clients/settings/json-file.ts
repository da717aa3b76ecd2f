import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { lineEndingOf, type PendingFiles, unreadableError } from '../pending-files.ts';

/**
 * A settings file in JSON with comments. Changes are spliced in at the parser's offsets, because its own `modify`
 * reformats neighbouring lines and drops the comments beside what it removes.
 */
export class JsonFile {
  readonly #pending: PendingFiles;
  readonly #path: string;

  constructor(pending: PendingFiles, path: string) {
    this.#pending = pending;
    this.#path = path;
  }

  get(keys: JSONPath): unknown {
    const node = findNodeAtLocation(this.#parse().root, keys);
    return node && getNodeValue(node);
  }

  /** Adds a key that is not there, with any objects above it. A last key of -1 appends to a list. */
  add(keys: JSONPath, value: unknown): void {
    const { text, root } = this.#parse();
    const [above, key] = [keys.slice(0, -1), keys.at(-1) ?? ''];
    const container = findNodeAtLocation(root, above);
    if (!container) {
      this.add(above, key === -1 ? [value] : { [key]: value });
    } else if (container.type === (key === -1 ? 'array' : 'object')) {
      const label = key === -1 ? '' : `${JSON.stringify(key)}: `;
      this.#pending.write(this.#path, withEntry(text, container, label, value));
    } else {
      throw unreadableError(this.#path, `"${above.join('.')}" should be ${key === -1 ? 'a list' : 'an object'}`);
    }
  }

  /** Changes a value that is there. */
  replace(keys: JSONPath, value: unknown): void {
    const { text, root } = this.#parse();
    const node = findNodeAtLocation(root, keys);
    if (node)
      this.#pending.write(this.#path, text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node)));
  }

  /** Removes a key or an item, then whatever that leaves empty, up to the file itself. */
  remove(keys: JSONPath): void {
    const { text, root } = this.#parse();
    const node = findNodeAtLocation(root, keys);
    const entry = node?.parent?.type === 'property' ? node.parent : node;
    if (!entry?.parent) return;
    const { offset, length } = entry.parent;
    const rest = withoutEntry(text, entry);
    const isEmptied = rest.slice(offset + 1, offset + length - 1 - (text.length - rest.length)).trim() === '';
    this.#pending.write(this.#path, /^\s*\{\s*\}\s*$/.test(rest) ? undefined : rest);
    if (isEmptied) this.remove(keys.slice(0, -1));
  }

  #parse(): { text: string; root: Node } {
    const written = this.#pending.read(this.#path) ?? '';
    const text = written.trim() === '' ? '{}\n' : written;
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) {
      const line = text.slice(0, error.offset).split('\n').length;
      const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
      throw unreadableError(`${this.#path}:${line}`, `not valid JSON (${cause.toLowerCase()})`);
    }
    if (root?.type !== 'object') throw unreadableError(this.#path, 'it should hold one JSON object');
    return { text, root };
  }
}

function withEntry(text: string, container: Node, label: string, value: unknown): string {
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const at = text.slice(0, close).trimEnd().length;
  const isMultiline = text.slice(container.offset, close).includes('\n');
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = lineEndingOf(text) + indentAt(text, container.offset);
  const entry =
    last && !isMultiline
      ? ` ${label}${JSON.stringify(value)}`
      : `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', newLine + unit);
  if (!last) return text.slice(0, at) + entry + (isMultiline ? '' : newLine) + text.slice(at);
  if (findComma(text, last) !== undefined) return `${text.slice(0, at)}${entry},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${entry}${text.slice(at)}`;
}

function withoutEntry(text: string, entry: Node): string {
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const comma = findComma(text, entry) ?? (previous && findComma(text, previous));
  const slice = (from: number, to: number): string =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);
  const [before, after] = [slice(0, entry.offset), slice(endOf(entry), text.length)];
  // The line break before the entry may be what ends a comment, so it goes only where another follows.
  const keepsBreak = before.slice(before.trimEnd().length).includes('\n') && !/^[ \t]*\r?\n/.test(after);
  return (keepsBreak ? before : before.trimEnd()) + after;
}

function findComma(text: string, after: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(after));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}
