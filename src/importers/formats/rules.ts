import { posix } from 'node:path';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import { toList } from '../../markdown/lists.ts';
import { deriveTriggers, escapeGlob, forbiddenPatterns } from '../../triggers/derive/derive.ts';
import { findGlobFault } from '../../triggers/globs.ts';
import type { Collection, Draft } from '../draft.ts';
import type { SourceFile } from '../listing.ts';
import { byFolder, holds, isMarkdown, parentFolder } from '../listing.ts';
import type { ImportSource } from '../source.ts';
import {
  asComment,
  type FrontMatterValues,
  findString,
  joinParagraphs,
  otherValues,
  parseDocument,
} from '../text/document.ts';
import { servedTokens, splitLongText } from '../text/split.ts';
import { titleFromName } from '../text/titles.ts';

interface RuleActivation {
  readonly always: boolean;
  readonly paths: readonly string[];
  readonly keywords?: readonly string[];
  /** The file has no keys, so triggers are derived from its name and text. */
  readonly isDerived?: true;
}

/** One tool's rule files: where they lie, the keys that only it uses, and what its keys mean. */
interface Dialect {
  readonly path: RegExp;
  readonly keys: readonly string[];
  activation(values: FrontMatterValues): RuleActivation;
}

export const RULES = 'rules';

/** A rule up to this size fits one hook message, and stays one decision. */
const MOST_WHOLE_TOKENS = 900;
const SKILL_FILE = /^skill\.md$/i;
/** The rule folders of one tool, with the part of the project that they apply to. */
const TOOL_FOLDER =
  /^(.*?)\/?(?<=^|\/)\.(?:cursor|claude|github|kiro|windsurf|clinerules|roo|kilocode|continue|amazonq|augment|trae|agents?|openhands)\//;

const isTrue = (value: unknown): boolean => /^true$/i.test(String(value));

const CLAUDE: Dialect = {
  path: /\/\.claude\/rules\/.*\.md$/i,
  keys: ['paths'],
  activation(values) {
    const paths = toList(values.paths ?? values.globs);
    return { always: paths.length === 0, paths };
  },
};

/** Skills, commands and prompts are loaded on demand, by their description. */
const ON_DEMAND: Dialect = {
  path: /\/skill\.md$|\/\.\w+\/(?:commands|agents|prompts|workflows)\//i,
  keys: [],
  activation: (values) => ({ always: false, paths: toList(values.paths), keywords: toList(values.triggers) }),
};

const DIALECTS: readonly Dialect[] = [
  {
    path: /\/\.(?:windsurf|agent|augment)\/rules\/.*\.md$/i,
    keys: ['trigger'],
    activation(values) {
      const paths = toList(values.globs);
      const trigger = findString(values, 'trigger', 'type') ?? (paths.length > 0 ? 'glob' : 'always');
      return { always: /^always/i.test(trigger), paths: /^glob/i.test(trigger) ? paths : [] };
    },
  },
  {
    path: /\/(?:\.clinerules|\.(?:roo|kilocode|continue|amazonq|trae)\/rules)\/(?!workflows\/).*\.(?:md|txt)$/i,
    keys: [],
    activation(values) {
      const paths = toList(values.paths ?? values.globs);
      return { always: 'alwaysapply' in values ? isTrue(values.alwaysapply) : paths.length === 0, paths };
    },
  },
  {
    path: /\/\.serena\/memories\/.*\.md$/i,
    keys: [],
    activation: () => ({ always: false, paths: [], isDerived: true }),
  },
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

/**
 * Rule files, known by their names and folders. An agent loads its skills by itself, so they are read only
 * `withSkills`, or where the source is a folder of them.
 */
export function readRules(source: ImportSource, withSkills = false): Collection[] {
  const skills =
    withSkills || /\/skills(?:\/[^/]+)?$/.test(source.root)
      ? source.remaining.filter(({ name }) => SKILL_FILE.test(name))
      : [];
  for (const { path } of source.take(
    (file) => !skills.includes(file) && skills.some(({ folder }) => holds(folder, file.path)),
  )) {
    source.skip(path, "a skill's own file, which its decision points to");
  }
  const dialectOf = (file: SourceFile): Dialect | undefined =>
    skills.includes(file) ? ON_DEMAND : DIALECTS.find(({ path }) => path.test(source.fullPath(file.path)));
  return collect(
    source,
    source.take((file) => dialectOf(file) !== undefined && !isReadme(file)),
    dialectOf,
  );
}

/**
 * Rule files that were copied out of their tool's folder. `evidence` is the least that tells one from other markdown.
 * The file that the person `named` may have any extension.
 */
export function readLooseRules(source: ImportSource, evidence: 'keys' | 'title' | 'any', named?: string): Collection[] {
  const isAsked = evidence === 'any';
  const isRulesFolder = /\/(?:rules|steering|instructions)$/i.test(source.root);
  const dialectOf = (file: SourceFile): Dialect | undefined => {
    const { values } = readFrontMatter(source.peek(file));
    const isOnDemand = isAsked && ('description' in values || ON_DEMAND.path.test(source.fullPath(file.path)));
    return DIALECTS.find(({ keys }) => keys.some((key) => key in values)) ?? (isOnDemand ? ON_DEMAND : undefined);
  };
  // Deeper in a project, a page with such a key or heading is more likely documentation than a rule.
  const files = source.take((file) => {
    if (file.path === named) return true;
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
    format: RULES,
    folder,
    drafts: each.flatMap((file) => draftsOf(source, file, dialectOf(file) ?? CLAUDE)),
  }));
}

function draftsOf(source: ImportSource, file: SourceFile, dialect: Dialect): Draft[] {
  const text = source.findText(file);
  if (text === undefined) return [];
  const { values, heading, body } = parseDocument(text);
  const description = findString(values, 'description');
  if (body.trim() === '' && !heading && !description) return source.skip(file.path, 'it holds no rule') ?? [];
  const path = source.inProject(file.path);
  const { isDerived, ...activation } = limitedTo(TOOL_FOLDER.exec(path)?.[1] ?? '', dialect.activation(values));
  const isSkill = SKILL_FILE.test(file.name);
  const title =
    findString(values, 'name', 'title') ??
    heading ??
    titleFromName(isSkill ? posix.basename(parentFolder(path)) : file.name);
  const used = ['name', 'title', 'description', 'paths', 'globs', ...dialect.keys];
  const whole = joinParagraphs([
    heading && heading !== title ? `# ${heading}` : '',
    isSkill && source.inProject(file.folder) ? `The files that this names are in \`${parentFolder(path)}/\`.` : '',
    body,
    asComment(otherValues(values, used)),
  ]);
  const when = isDerived ? [titleFromName(file.name)] : description ? [description] : [];
  // Claude Code loads these itself, and is the one tool with rule files that also has hooks.
  const isMovable = CLAUDE.path.test(source.fullPath(file.path)) && !activation.paths.some(isUnusable);
  return (servedTokens(whole) > MOST_WHOLE_TOKENS ? splitLongText(whole) : [whole]).map((part, at) => ({
    kind: 'decision',
    item: at === 0 ? file.name : `${file.name}#${at + 1}`,
    sources: [file.path],
    title: [at === 0 ? title : `${title} (part ${at + 1})`],
    keys: { ...activation, always: activation.always || undefined, when },
    derived: isDerived ? triggersOfMemory(source, when, part) : { commands: forbiddenPatterns(part) },
    body: [part],
    lines: isMovable ? [source.linesAt(file, text, { start: 0, end: text.length })] : [],
    note: findNote(activation, when[0]),
  }));
}

/** A memory was never always on, so it does not become so where no trigger is sure. */
function triggersOfMemory({ exists }: ImportSource, headings: readonly string[], text: string): Draft['keys'] {
  const { isSure: _isSure, ...triggers } = deriveTriggers({ headings, text, exists });
  return triggers;
}

/** The rules in `apps/web/.cursor` apply to `apps/web`, and their globs start there. */
function limitedTo(folder: string, activation: RuleActivation): RuleActivation {
  if (folder === '') return activation;
  const prefix = escapeGlob(folder);
  const limit = (glob: string): string => {
    const [, sign, path = ''] = /^(!?)(?:\.?\/)?(.*)/.exec(glob) ?? [];
    if (path.startsWith(`${folder}/`)) return glob;
    return `${sign}${prefix}/${/\/./.test(glob) ? '' : '**/'}${path}`;
  };
  return { ...activation, always: false, paths: activation.always ? [`${prefix}/**`] : activation.paths.map(limit) };
}

function isUnusable(glob: string): boolean {
  return glob.includes('${') || findGlobFault(glob) !== undefined;
}

function findNote(
  { always, paths, keywords = [] }: RuleActivation,
  description: string | undefined,
): string | undefined {
  const unusable = paths.find(isUnusable);
  if (unusable) return `its glob ${unusable} matches no file here`;
  if (always) return 'always on';
  const hasTrigger = description !== undefined || paths.length + keywords.length > 0;
  return hasTrigger ? undefined : 'a manual rule: it has no trigger, and is found by its words';
}
