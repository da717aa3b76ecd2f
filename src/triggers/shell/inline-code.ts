// The plainest calls in code that stands on the command line, as in `python -c "shutil.rmtree('db')"`.
import { findOption, readLeadingOptions } from './options.ts';

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby|perl|php)$/;
const CODE_OPTIONS = ['-c', '-e', '-r', '--eval'];
/** A string that is a whole argument. */
const TEXT = String.raw`\s{0,9}["']([^"'\n]{1,500})["']\s{0,9}`;

const EDITS = new RegExp(
  [
    String.raw`\b(?:rmtree|rm_rf|rm_r|rm|rmSync|rmdir|rmdirSync|os\.remove|unlink|unlinkSync|File\.delete|os\.rename|renameSync|shutil\.move|writeFile|writeFileSync|appendFileSync|file_put_contents)\(${TEXT}[,)]`,
    String.raw`\bopen\(${TEXT},\s?(?:mode=)?["'][wax]`,
    String.raw`\bPath\(${TEXT}\)\.(?:unlink|write_text|write_bytes|rename|rmdir)`,
  ].join('|'),
  'g',
);
const COMMANDS =
  /\b(?:system|execSync|subprocess\.\w{1,12})\(\s{0,9}(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|\[([^\]\n]{1,500})\])/g;

/** Empty unless the program is an interpreter that is given its code in an option or on standard input. */
export function inlineCodeOf(name: string, args: readonly string[], input: string | undefined): string {
  if (!INTERPRETER.test(name)) return '';
  const read = readLeadingOptions(args, CODE_OPTIONS.join(' '));
  const readsInput = (read.operands[0] ?? '-') === '-' && !read.options.has('-m');
  return findOption(read, ...CODE_OPTIONS) ?? (readsInput ? input : '') ?? '';
}

export function filesEditedInCode(code: string): string[] {
  return [...code.matchAll(EDITS)].map(([, ...paths]) => paths.join(''));
}

/** Shell commands, from a string or from a list of quoted words. */
export function commandsInCode(code: string): string[] {
  return [...code.matchAll(COMMANDS)].map(
    ([, double, single, list]) => double ?? single ?? list?.replaceAll(',', ' ') ?? '',
  );
}
