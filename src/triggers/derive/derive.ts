// Derives a rule's triggers from what it says and where it stood. Import writes them, and `save_decision` suggests them.
import { posix } from 'node:path';
import { findRegions } from '../../markdown/prose.ts';
import { withoutComments } from '../../markdown/sections.ts';
import {
  ALWAYS_HEADING,
  ANY_FILE,
  ARCHITECTURE,
  BROAD_KINDS,
  COMMANDS,
  CONVENTIONS,
  CONVERSATION,
  LANGUAGES,
  NOT_MARKDOWN,
  OBLIGATION,
  PROHIBITION,
  RULE_KINDS,
  type RuleKind,
  SETUP,
  TEST_FILES,
} from './kinds.ts';
import { commandsNamedIn, type NamedCommand, pathsNamedIn, patternsFor, programFamily } from './names.ts';

const MAX_NAMED = 12;
const MAX_SENTENCE_CHARACTERS = 1000;
const MAX_RULE_CHARACTERS = 20_000;
/** A sentence that opens with its path is about those files: "In `api/`, …", "`dist/` is generated". */
const OPENS_WITH_PATH =
  /^\W*?(?:(?:(?:all )?files |code |everything )?(?:in|under|inside) `|`[^`]+` ?(?:is\b|are\b|holds|contains|[은는안]|아래|は|配下|内))/i;
const SUBHEADING = /^#{1,6} (.*)/;
const CHANGES_FILES = /\b(?:edit|modif|chang|touch|delet|writ|updat)|수정|편집|변경|삭제|건드|編集|変更|修正|削除|触/i;

export interface RuleText {
  /** The headings above it, outermost first. */
  readonly headings: readonly string[];
  readonly text: string;
  /** The folder of the project that it is limited to, if any. */
  readonly folder?: string;
  /** Whether the project has this file or folder. The path starts at the project's root. */
  readonly exists: (path: string) => boolean;
}

export interface DerivedTriggers {
  readonly keywords: string[];
  readonly paths: string[];
  readonly commands: string[];
}

interface RuleSentence {
  readonly text: string;
  readonly isCode: boolean;
  readonly forbids: boolean;
  readonly isRule: boolean;
  readonly commands: readonly NamedCommand[];
  /** As globs. */
  readonly paths: readonly string[];
}

/** The commands and paths that a short rule names. */
export function namedTriggers(rule: RuleText): DerivedTriggers {
  const sentences = sentencesOf(rule, [...rule.headings, rule.text].join('\n\n'));
  return {
    keywords: [],
    paths: firstFew(sentences.flatMap(({ paths }) => paths)),
    commands: firstFew(sentences.flatMap(({ commands }) => commands.flatMap(patternsFor))),
  };
}

/** The commands that a text says not to run. A long text names many others only as examples. */
export function forbiddenCommands(text: string): NamedCommand[] {
  if (!PROHIBITION.test(text)) return [];
  return sentencesOf({ headings: [], text, exists: () => false }, text).flatMap((sentence) => {
    const forbidden = forbiddenIn([sentence]);
    const allowed = sentence.commands.filter(({ line }) => !forbidden.some((each) => each.line === line));
    // In "use `rm -f`, never `rm`", a guard on the second would refuse the first too.
    return forbidden.filter(({ line }) => !allowed.some((each) => each.line.startsWith(`${line} `)));
  });
}

export function forbiddenPatterns(text: string): string[] {
  return firstFew(forbiddenCommands(text).flatMap(patternsFor));
}

/**
 * Triggers for a rule that has been in every conversation. `isSure` says that they bring it at every action that any of
 * its sentences is about. Without that, the rule has to stay always on.
 */
export function deriveTriggers(rule: RuleText): DerivedTriggers & { readonly isSure: boolean } {
  const sentences = sentencesOf(rule, rule.text);
  const forbidden = forbiddenIn(sentences, PROHIBITION.test(rule.headings.at(-1) ?? ''));
  const ofForbidden = firstFew(forbidden.flatMap(patternsFor));
  const headingPaths = rule.headings.flatMap((heading) => globsIn(heading, rule));
  const named = firstFew([...headingPaths, ...sentences.flatMap(({ paths }) => paths)]);
  if (rule.folder) {
    // The whole folder brings it. The narrower paths only put it first for the files that it is about.
    const narrower = [
      ...headingPaths,
      ...foldersNamedBy(rule),
      ...named.filter((path) => !/\/\*\*\/.*[^*]$/.test(path)),
    ].filter((path) => !/^[/~]/.test(path));
    const paths = [`${escapeGlob(rule.folder)}/**`, ...firstFew(narrower)];
    return { keywords: [], paths, commands: ofForbidden, isSure: true };
  }
  const stated = kindsOfHeadings(rule.headings);
  const languages = LANGUAGES.flatMap(([name, glob]) => (rule.headings.some((each) => name.test(each)) ? glob : []));
  const hasSubject = stated.length + languages.length + headingPaths.length > 0;
  const subheadings = sentences.flatMap(({ text }) => SUBHEADING.exec(text)?.[1] ?? []);
  // A hook's text reaches the agent with the command's result, which is too late for a command that destroys something.
  const mustStayOn =
    [...rule.headings, ...subheadings].some((heading) => ALWAYS_HEADING.test(heading)) ||
    sentences.some(({ text, isCode }) => !isCode && CONVERSATION.test(text)) ||
    forbidden.some(({ isDestructive }) => isDestructive);
  const prose = sentences.filter(({ isCode }) => !isCode);
  if (mustStayOn || !(hasSubject || (prose.length > 0 && prose.every(hasOwnTrigger)))) {
    const paths = firstFew(sentences.filter(forbidsChanges).flatMap((sentence) => sentence.paths));
    return { keywords: [], paths, commands: ofForbidden, isSure: false };
  }
  const rules = sentences.filter(({ isRule }) => isRule);
  const isRare = stated.length > 0 && stated.every((kind) => kind.isRare);
  const kinds = new Set([...stated, ...(isRare ? rules : sentences).flatMap(kindsOfSentence)]);
  // "Use pnpm" under "Setup" holds for every later command.
  if (kinds.has(SETUP) && rules.length > 0) kinds.add(COMMANDS);
  const isDescription = kinds.has(ARCHITECTURE) && rules.length === 0 && isAboutItsPaths(prose);
  if (isDescription) kinds.delete(ARCHITECTURE);
  const ofKinds = [...kinds].flatMap(({ paths = [] }) => paths);
  const paths = [
    ...ofKinds.filter((path) => languages.length === 0 || ![ANY_FILE, TEST_FILES].includes(path)),
    ...languages,
    ...(isDescription
      ? named.map(withFolder)
      : [...headingPaths, ...(hasSubject ? rules : sentences).flatMap((each) => each.paths)]),
  ];
  const commands = sentences.flatMap((sentence) => sentence.commands);
  const ownCommands = kinds.has(COMMANDS)
    ? commands.flatMap(({ program }) => programFamily(program))
    : commands.flatMap(patternsFor);
  return {
    keywords: unique([...kinds].flatMap(({ keywords = [] }) => keywords)),
    paths: withMarkdownExcluded(unique(paths)),
    commands: unique([...ownCommands, ...[...kinds].flatMap((kind) => kind.commands ?? [])]),
    isSure: true,
  };
}

/** One path among many sentences is only an example. So is one in a sentence about "every" model or request. */
function isAboutItsPaths(sentences: readonly RuleSentence[]): boolean {
  const naming = sentences.filter(({ paths }) => paths.length > 0);
  if (naming.length === 0 || sentences.some(({ text }) => /\b(?:all|every)\b|모든|すべて|全て/i.test(text)))
    return false;
  return naming[0] === sentences[0] || naming.length * 2 >= sentences.length;
}

/** The kinds of all the headings. A nearer heading's kind replaces a broad one, such as "Conventions". */
function kindsOfHeadings(headings: readonly string[]): RuleKind[] {
  let kinds: RuleKind[] = [];
  for (const heading of headings) {
    const words = heading.replace(/`[^`]*`|\b(?:claude|vs) code\b|\bcode review\b/gi, '');
    const found = RULE_KINDS.filter((kind) => kind.heading?.test(words));
    const isStyle =
      CONVENTIONS.heading?.test(words) &&
      [...kinds, ...found].every((kind) => kind === ARCHITECTURE || kind === CONVENTIONS);
    const own = isStyle ? [CONVENTIONS] : found;
    if (own.length > 0) kinds = [...kinds.filter((kind) => !BROAD_KINDS.includes(kind)), ...own];
  }
  return kinds;
}

function kindsOfSentence({ text, isCode }: RuleSentence): RuleKind[] {
  if (SUBHEADING.test(text)) return kindsOfHeadings([text]);
  // In a block of commands, only the comments are sentences.
  const words = isCode ? (text.match(/#.*/g) ?? []).join('\n') : text;
  return RULE_KINDS.filter((kind) => kind.sentence?.test(words));
}

/** "Use `make check`" has none: an agent that has not read it would never run that command. */
function hasOwnTrigger(sentence: RuleSentence): boolean {
  const isAboutFiles = sentence.paths.length > 0 && OPENS_WITH_PATH.test(sentence.text);
  const forbidsCommand = sentence.forbids && sentence.commands.length > 0;
  return isAboutFiles || forbidsCommand || forbidsChanges(sentence) || kindsOfSentence(sentence).length > 0;
}

function forbidsChanges({ forbids, paths, text }: RuleSentence): boolean {
  return forbids && paths.length > 0 && CHANGES_FILES.test(text);
}

/** In "use `a`, never `b`" only `b` is forbidden. Under a heading such as "Never", every command is. */
function forbiddenIn(sentences: readonly RuleSentence[], isAll = false): NamedCommand[] {
  return sentences.flatMap(({ text, forbids, commands }) => {
    if (!forbids || commands.length < 2) return forbids || isAll ? commands : [];
    const clauses = text.split(
      /[;—]|(?:, |[(（])(?=never|not|do|use|run|but)|\b(?=instead\b)|(?<=말고|대신|せず|ではなく)/i,
    );
    return clauses.filter((clause) => PROHIBITION.test(clause)).flatMap(commandsNamedIn);
  });
}

/** Each sentence of the prose, and each fenced block. */
function sentencesOf(rule: RuleText, whole: string): RuleSentence[] {
  const text = withoutComments(whole).slice(0, MAX_RULE_CHARACTERS);
  const fences = findRegions(text).filter(({ kind }) => kind === 'fence');
  return [...fences, undefined].flatMap((fence, at) => {
    const prose = text
      .slice(fences[at - 1]?.end, fence?.start)
      .split(/\n(?=\s*(?:[-*+|#>]|\d+[.)]|\n))|(?<=[.!?])\s+(?=[^a-z])|(?<=。)|(?<=^#.*)\n/m)
      .map((each) => each.replace(/\s+/g, ' ').trim().slice(0, MAX_SENTENCE_CHARACTERS))
      .filter((each) => /\p{L}/u.test(each));
    const sentences = prose.map((each) => readSentence(each, rule));
    if (!fence) return sentences;
    const code = text.slice(fence.start, fence.end);
    // "Never run this:" forbids the block below it.
    const forbids = /[:：]\**$/.test(prose.at(-1) ?? '') && PROHIBITION.test(prose.at(-1) ?? '');
    const commands = commandsNamedIn(code);
    const blocks = forbids ? commands.map((each) => [each]) : [commands];
    return [
      ...sentences,
      ...blocks.map((each) => ({ text: code, isCode: true, forbids, isRule: forbids, commands: each, paths: [] })),
    ];
  });
}

function readSentence(text: string, rule: RuleText): RuleSentence {
  const forbids = PROHIBITION.test(text);
  const [commands, paths] = [commandsNamedIn(text), globsIn(text, rule)];
  return { text, isCode: false, forbids, isRule: forbids || OBLIGATION.test(text), commands, paths };
}

/** A path that is not where the rule says may lie deeper, as `routes/` does in `src/routes/`. */
function globsIn(text: string, { folder = '', exists }: RuleText): string[] {
  const isThere = (path: string): boolean => exists(posix.join(folder, path.replace(/[^/]*[*{].*/, '')));
  return pathsNamedIn(text, (path) => path.includes('/') && !/[*{]/.test(path) && isThere(path)).map((path) => {
    const glob = path.replace(/\/\**$/, '/**');
    if (/^[/~]/.test(path) || (!folder && !path.includes('/'))) return glob;
    if (folder && path.startsWith(`${folder}/`)) return escapeGlob(folder) + glob.slice(folder.length);
    return posix.join(escapeGlob(folder), path.includes('/') && isThere(path) ? '' : '**', glob);
  });
}

/** The heading "Routes" is about the folder `routes`, if there is one. */
function foldersNamedBy({ headings, folder = '', exists }: RuleText): string[] {
  const words =
    headings
      .at(-1)
      ?.toLowerCase()
      .match(/[a-z][\w-]+/g) ?? [];
  const names = words.flatMap((word) => ['', 'src', 'app', 'lib'].map((parent) => posix.join(parent, word)));
  return names.filter((name) => exists(posix.join(folder, name))).map((name) => `${escapeGlob(folder)}/${name}/**`);
}

/** What is said of one file usually holds for those beside it. */
function withFolder(glob: string): string {
  const folder = posix.dirname(glob);
  return /\.\w+$/.test(glob) && /\p{L}/u.test(folder) && !glob.includes('*.') ? `${folder}/**` : glob;
}

/** Beside "any file", markdown is left out unless the rule is about some too. */
function withMarkdownExcluded(paths: readonly string[]): string[] {
  if (!paths.includes(ANY_FILE)) return [...paths];
  const others = firstFew(paths.filter((path) => path !== ANY_FILE));
  return others.some((path) => /\bmd\b/.test(path)) ? [ANY_FILE, ...others] : [ANY_FILE, NOT_MARKDOWN, ...others];
}

export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}()!]/g, '\\$&');
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}

function firstFew(items: readonly string[]): string[] {
  return unique(items).slice(0, MAX_NAMED);
}
