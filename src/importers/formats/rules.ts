import { readFrontMatter } from '../../markdown/front-matter.ts';
import { toList } from '../../markdown/lists.ts';
import { findGlobFault } from '../../triggers/globs.ts';
import type { Collection, Draft } from '../draft.ts';
import type { SourceFile } from '../listing.ts';
import { byFolder, isMarkdown } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import {
  asComment,
  type FrontMatterValues,
  findString,
  joinParagraphs,
  otherValues,
  parseDocument,
} from '../text/document.ts';
import { titleFromName } from '../text/titles.ts';

interface RuleActivation {
  readonly always: boolean;
  readonly paths: readonly string[];
  readonly keywords?: readonly string[];
}

/** One tool's rule files: where they lie, the keys that only it uses, and what its keys mean. */
interface Dialect {
  readonly path: RegExp;
  readonly keys: readonly string[];
  activation(values: FrontMatterValues): RuleActivation;
}

const isTrue = (value: unknown): boolean => /^true$/i.test(String(value));

const CLAUDE: Dialect = {
  path: /\/\.claude\/rules\/.*\.md$/i,
  keys: ['paths'],
  activation(values) {
    const paths = toList(values.paths ?? values.globs);
    return { always: paths.length === 0, paths };
  },
};

const DIALECTS: readonly Dialect[] = [
  {
    path: /\.mdc$|\/\.cursor\/rules\/.*\.md$/i,
    keys: ['alwaysapply', 'globs'],
    activation: (values) => ({ always: isTrue(values.alwaysapply), paths: toList(values.globs) }),
  },
  {
    path: /\.instructions\.md$/i,
    keys: ['applyto'],
    activation(values) {
      const paths = toList(values.applyto);
      return { always: paths.some((glob) => glob === '**' || glob === '**/*'), paths };
    },
  },
  {
    path: /\/\.kiro\/steering\/.*\.md$/i,
    keys: ['inclusion', 'filematchpattern'],
    activation(values) {
      const inclusion = findString(values, 'inclusion')?.toLowerCase() ?? 'always';
      return {
        always: inclusion === 'always',
        paths: inclusion === 'filematch' ? toList(values.filematchpattern) : [],
      };
    },
  },
  {
    // A skill's own folder holds scripts and references that a decision cannot carry, so only lone files count.
    path: /\/(?:\.agents\/skills|\.openhands\/(?:microagents|skills))\/[^/]+\.md$/i,
    keys: ['triggers'],
    activation(values) {
      const [keywords, paths] = [toList(values.triggers), toList(values.paths)];
      return { always: keywords.length + paths.length === 0, paths, keywords };
    },
  },
  CLAUDE,
];

const RULES_HEADING = /^# .*(?:\b(?:rules|conventions|guidelines)|규칙|ルール|規約)\s*$/im;

/** Rule files of Cursor, Copilot, Kiro, OpenHands and Claude Code, known by their names and folders. */
export function readRules(source: ImportSource): Collection[] {
  const dialectOf = (file: SourceFile): Dialect | undefined =>
    DIALECTS.find(({ path }) => path.test(source.fullPath(file.path)));
  return collect(
    source,
    source.take((file) => dialectOf(file) !== undefined && !isReadme(file)),
    dialectOf,
  );
}

/** Rule files that were copied out of their tool's folder. `evidence` is the least that tells one from other markdown. */
export function readLooseRules(source: ImportSource, evidence: 'keys' | 'title' | 'any'): Collection[] {
  const isAsked = evidence === 'any';
  const isRulesFolder = /\/(?:rules|steering|instructions)$/i.test(source.root);
  const dialectOf = (file: SourceFile): Dialect | undefined => {
    const { values } = readFrontMatter(source.peek(file));
    return DIALECTS.find(({ keys }) => keys.some((key) => key in values));
  };
  // Deeper in a project, a page with such a key or heading is more likely documentation than a rule.
  const files = source.take((file) => {
    if (!isMarkdown(file) || isReadme(file) || !(isAsked || isRulesFolder || file.folder === '')) return false;
    return isAsked || dialectOf(file) !== undefined || (evidence === 'title' && RULES_HEADING.test(source.peek(file)));
  });
  return collect(source, files, dialectOf);
}

function isReadme({ name }: SourceFile): boolean {
  return /^readme\./i.test(name);
}

function collect(
  source: ImportSource,
  files: SourceFile[],
  dialectOf: (file: SourceFile) => Dialect | undefined,
): Collection[] {
  return [...byFolder(files)].map(([folder, each]) => ({
    format: 'rules',
    folder,
    drafts: each.flatMap((file) => findDraft(source, file, dialectOf(file) ?? CLAUDE) ?? []),
  }));
}

function findDraft(source: ImportSource, file: SourceFile, dialect: Dialect): Draft | undefined {
  const text = source.findText(file);
  if (text === undefined) return undefined;
  const { values, heading, body } = parseDocument(text);
  const description = findString(values, 'description');
  if (body.trim() === '' && !heading && !description) return source.skip(file.path, 'it holds no rule');
  const activation = dialect.activation(values);
  const title = findString(values, 'name', 'title') ?? heading ?? titleFromName(file.name);
  const used = ['name', 'title', 'description', 'paths', 'globs', ...dialect.keys];
  return {
    kind: 'decision',
    item: file.name,
    sources: [file.path],
    title: [title],
    keys: { ...activation, always: activation.always || undefined, when: description ? [description] : [] },
    body: [
      joinParagraphs([heading && heading !== title ? `# ${heading}` : '', body, asComment(otherValues(values, used))]),
    ],
    note: findNote(activation, description),
  };
}

function findNote(
  { always, paths, keywords = [] }: RuleActivation,
  description: string | undefined,
): string | undefined {
  const unusable = paths.find((glob) => glob.includes('${') || findGlobFault(glob) !== undefined);
  if (unusable) return `its glob ${unusable} matches no file here`;
  if (always) return 'always on';
  const hasTrigger = description !== undefined || paths.length + keywords.length > 0;
  return hasTrigger ? undefined : 'a manual rule: it has no trigger, and is found by its words';
}
