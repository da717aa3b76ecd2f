import type { Graph } from '../../graph/graph.ts';
import { bare, fold, normaliseId, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Action } from '../../triggers/actions.ts';
import { matchesCommand, patternWords } from '../../triggers/command-patterns.ts';
import { namesOf } from '../../triggers/globs.ts';
import { triggerIndexOf } from '../../triggers/trigger-index.ts';
import { memoize } from '../analysis/memoize.ts';
import { LIMITS } from '../constants.ts';
import type { AnalyzedText } from './concepts.ts';

const ID = /(?<![\w.-])(?:[\w-]{1,40}:)?[DT]\d+(?:\.[A-Z0-9]+)*(?!\w)|\[\[[^\]\n]{1,100}\]\]/gi;
const ASCII_WORD = /[\w.~/@+-]{3,300}/g;
const ANY_WORD = /[\w.~/@+\u00c0-\u1fff\u3040-\ud7a3-]{3,300}/g;

/** Korean and Japanese may be part of a name (문서/a.md) or only stand next to it (a.md를), so both readings are taken. */
function pathsIn(text: string): string[] {
  const prose = text.replace(/\bhttps?:\/\/\S+/g, ' ');
  const wide = (prose.match(ANY_WORD) ?? []).map((word) => word.replace(/(?<=\w)[^ -~]+\.*$/, ''));
  const written = [...new Set([...(prose.match(ASCII_WORD) ?? []), ...wide])]
    .map((word) => word.replace(/\.+$/, ''))
    .filter((word) => /\/|\.[a-z]/i.test(word))
    // Agents' prompts mention a file as @src/a.ts.
    .flatMap((path) => (path.startsWith('@') ? [path, path.slice(1)] : path));
  return [...new Set([...written, ...written.filter((path) => path.startsWith('/')).flatMap(tailsOf)])];
}

/** Of too many paths, those that share a name with the most patterns. */
function likeliest(paths: string[], graph: Graph): string[] {
  if (paths.length <= LIMITS.pathsInText) return paths;
  const index = triggerIndexOf(graph);
  return paths
    .map((path) => ({ path, patterns: index.forPath(namesOf(path)).size }))
    .sort((a, b) => b.patterns - a.patterns)
    .slice(0, LIMITS.pathsInText)
    .map(({ path }) => path);
}

/** The paths of a log are from another machine's root, so their tails are tried as well. */
function tailsOf(path: string): string[] {
  const names = path.split('/');
  return names.slice(1, -1).map((_, at) => names.slice(at + 1).join('/'));
}

/** The commands that start at some word of the text and that some decision's pattern matches. */
function commandsIn(text: string, graph: Graph): string[] {
  const index = triggerIndexOf(graph);
  const patternsFor = memoize((word) =>
    [...index.forFirstWord(word)].flatMap((each) => each.commands.map(patternWords)),
  );
  const commands = new Set<string>();
  for (const { 0: word, index: at } of text.matchAll(/\d?[a-z][\w.-]*/g)) {
    if (commands.size >= LIMITS.commandsInText) break;
    const patterns = patternsFor(word);
    if (patterns.length === 0) continue;
    const line = /^[\w ./:=@*|~+-]+/.exec(text.slice(at, at + LIMITS.commandCharacters))?.[0] ?? word;
    const words = line.replace(/[ .:|]+$/, '').split(/ +/);
    if (patterns.some((pattern) => matchesCommand(pattern, words))) commands.add(words.join(' '));
  }
  return [...commands];
}

/** The files and commands that a request names in its text. */
export function actionIn(text: string, graph: Graph): Action {
  return { paths: likeliest(pathsIn(text), graph), command: commandsIn(text, graph).join('\n') };
}

/** The records whose ids a request holds, exactly: `T7.1` is neither T7 nor T7.10. */
export function recordsIn(text: string, graph: Graph): WorkRecord[] {
  // The word before a colon need not name a store, as in `see:D3`.
  const meant = (id: string): string => (scopeOf(id) === 'global' || graph.find(id) ? id : bare(id));
  return [...new Set([...new Set(text.match(ID))].flatMap((id) => graph.withId(meant(normaliseId(id)))))];
}

/** Every name by which a request may mean a host: its words as they are written, and their synonyms in the vocabulary. */
export function hostNamesIn(text: string, analyzed: AnalyzedText): string[] {
  const names: string[] = fold(text).match(/\w(?:[\w.-]{0,100}\w)?/g) ?? [];
  for (const concept of analyzed.concepts) {
    if (concept.text.charCodeAt(0) > 0x7f) names.push(concept.text);
    for (const variant of concept.variants) if (variant.source === 'vocabulary') names.push(fold(variant.text ?? ''));
  }
  return names;
}
