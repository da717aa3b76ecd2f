import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join } from 'node:path';
import { withLock } from '../../../fs/lock.ts';
import { hasPackages, installPackages, type PackageSet } from '../../../fs/npm-packages.ts';
import { StoreError } from '../../../model/errors.ts';
import type { Session } from '../../../operations/session.ts';

const AST_GREP: PackageSet = {
  name: 'ast-grep',
  versions: {
    '@ast-grep/napi': '0.51.2',
    '@ast-grep/lang-php': '0.0.7',
    '@ast-grep/lang-python': '0.0.6',
    '@ast-grep/lang-rust': '0.0.7',
  },
  advice: 'Correct that and run the command again.',
};
const ADDED_LANGUAGES = ['php', 'python', 'rust'];
const EXTENSIONS: Record<string, RegExp> = {
  JavaScript: /^\.(?:[cm]?js|jsx)$/,
  TypeScript: /^\.[cm]?ts$/,
  Tsx: /^\.tsx$/,
  php: /^\.(?:php|phtml|inc)$/,
  python: /^\.py$/,
  rust: /^\.rs$/,
};

// ast-grep is installed on request, so the parts of it that are used are described here.
export interface SyntaxNode {
  id(): number;
  kind(): string;
  text(): string;
  range(): Record<'start' | 'end', { line: number; index: number }>;
  field(name: string): SyntaxNode | null;
  parent(): SyntaxNode | null;
  ancestors(): SyntaxNode[];
  children(): SyntaxNode[];
  namedChildren(): SyntaxNode[];
  findAll(matcher: { rule: object }): SyntaxNode[];
}

interface AstGrep {
  registerDynamicLanguage(languages: Record<string, unknown>): void;
  parse(language: string, code: string): { root(): SyntaxNode };
}

export function findLanguage(path: string): string | undefined {
  return Object.keys(EXTENSIONS).find((language) => EXTENSIONS[language]?.test(extname(path).toLowerCase()));
}

/** Installs it in the user's folder first, if it is not there. */
export async function loadAstGrep(session: Session): Promise<AstGrep> {
  const parent = join(session.place.home, 'ast-grep');
  const folder = join(parent, 'runtime');
  if (!hasPackages(folder, AST_GREP)) {
    mkdirSync(parent, { recursive: true });
    await withLock(parent, async () => {
      if (hasPackages(folder, AST_GREP)) return;
      session.progress('Installing ast-grep with npm…');
      await installPackages(folder, AST_GREP, session.place.env);
      session.warn(`Installed ast-grep (40 MB) in ${parent}. Delete that folder to remove it.`);
    });
  }
  try {
    const load = createRequire(join(folder, 'package.json'));
    const astGrep: AstGrep = load('@ast-grep/napi');
    const languages = ADDED_LANGUAGES.map((name) => [name, load(`@ast-grep/lang-${name}`)]);
    astGrep.registerDynamicLanguage(Object.fromEntries(languages));
    return astGrep;
  } catch (error) {
    const message = `ast-grep cannot be loaded: ${(error as Error).message.split('\n', 1)[0]}`;
    throw new StoreError('io', message, `Delete ${parent}, and run the command again.`);
  }
}
