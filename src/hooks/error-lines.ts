import type { CommandOutput } from '../clients/client.ts';

const MAX_LINES = 8;
const MAX_LINE_CHARACTERS = 300;
/** Of a long output, only this much of each end is read. */
const END_CHARACTERS = 32 * 1024;
/** A failed command with no line that looks like an error has usually said why at its end. */
const LAST_LINES = 3;

/** Forms that programs use to report an error. The mere word "error" is not one: code and summaries are full of it. */
const ERROR_FORMS = [
  /^(?:\S{1,60}:? ){0,2}?(?:(?:PHP )?(?:Fatal|Parse) error|error|fatal|panic)(?: \w+ \(\w+\)[^:]*| TS\d+|\[\w+\])?:/i,
  /\[(?:\w+:)?(?:error|emerg|crit|alert|fatal)\]|\blevel=(?:error|fatal)\b/i,
  /(?:^|\s)(?:ERROR|FATAL|CRITICAL|ERR!|FAILED)\b|^npm error |^E: |^Error (?:response|from|establishing|while) /,
  /(?:^|: |\s{2})(?:Uncaught )?[\w.\\]+(?:Error|Exception)(?: \[\w+\])?: /,
  /^[\w./-]+: (?:\(\d+\) |cannot |can't |could not |unable to |failed |invalid |unrecognized |unknown )/i,
  /\b(?:permission denied|operation not permitted|no space left on device|no such file or directory|command not found|connection (?:refused|reset|timed out)|address already in use|too many open files|out of memory|cannot allocate memory|segmentation fault|read-only file system)\b/i,
  /\bE(?:ACCES|ADDRINUSE|CONNREFUSED|CONNRESET|MFILE|NOENT|NOSPC|PERM|TIMEDOUT)\b/,
  /\bHTTP\/[\d.]+ [45]\d\d\b|\b[45]\d\d (?:Bad|Unauthorized|Forbidden|Not |Request|Payload|Content Too|Too Many|Internal|Service|Gateway)/,
  /^(?:Job for .* failed|Failed to |Cannot |Could not |Unable to )|\bActive: failed\b|: (?:오류|에러)|(?:오류|에러|エラー)[:：]|허가 거부/,
];
/** Programs that show files or history. An error quoted there did not happen, unless the file is a log. */
const SHOWS_TEXT =
  /(?:^|[;&(\n]) *(?:cat|bat|head|tail|less|sed|awk|nl|e?grep|rg|man|diff|ctxstore|git (?:-[Cc] \S+ |--\S+ )*(?:diff|show|log|grep|blame))\b(?![^;&\n]*(?:\.log|\/logs?\/|_log)\b)/;

/** The lines of a command's output that report an error, the last ones if there are many. Ordinary output has none. */
export function errorLines(command: string, { text, hasFailed }: CommandOutput): string[] {
  const ends =
    text.length > 2 * END_CHARACTERS ? `${text.slice(0, END_CHARACTERS)}\n${text.slice(-END_CHARACTERS)}` : text;
  const lines = ends
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one.
    .replace(/\x1b\[[\d;]*m/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, MAX_LINE_CHARACTERS).trim())
    .filter((line) => line !== '' && !/^Exit code:? \d+$/i.test(line));
  const errors = lines.filter((line) => ERROR_FORMS.some((form) => form.test(line)));
  if (SHOWS_TEXT.test(command)) {
    // Such a line may also run other programs, or fail itself. Their errors start with their names.
    const words = new Set(command.match(/[\w.-]+/g));
    const own = errors.filter((line) => words.has(/^([\w-]+): /.exec(line)?.[1] ?? ''));
    if (!hasFailed || own.length > 0 || errors.length === 0) return own.slice(-MAX_LINES);
  }
  return [...new Set(errors.length > 0 || !hasFailed ? errors : lines.slice(-LAST_LINES))].slice(-MAX_LINES);
}
