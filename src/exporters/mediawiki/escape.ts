/** XML cannot hold these at all, and MediaWiki marks its own placeholders with U+007F. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\uFFFE\uFFFF]/gu;
/** `'`, `~`, `_` and `!` count only in runs, which the text on either side could complete. */
const MARKUP = /[&<>[\]{}|]|(['~_!])(?=\1|$)|^['~_!]|(?<=')'/g;
const NAMED: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const CONTROL_PICTURES = 0x2400;

/** For XML, and for the inside of `<pre>`. A control character becomes its picture, as in ␛. */
export function escapeTags(text: string): string {
  return printable(text).replace(/[&<>]/g, entity);
}

/** One line in which MediaWiki finds no markup. Entities do it, since no text can close one as it can a `<nowiki>`. */
export function escapeText(text: string): string {
  // The colon of a bare address would make it a link, even in code.
  return escapeMarkup(text.replaceAll('\n', ' ')).replace(/(?<=[a-z]):(?=\S)/gi, entity);
}

export function escapeUrl(url: string): string {
  return escapeMarkup(printable(url).replace(/[\s"<>[\]{}|]/g, encodeURIComponent));
}

/** For wikitext that is to start a line, where more characters have a meaning. */
export function atLineStart(wikitext: string): string {
  return wikitext.replace(/^[*#:;=\s-]/, entity);
}

function escapeMarkup(text: string): string {
  return printable(text).replace(MARKUP, entity);
}

function entity(character: string): string {
  return NAMED[character] ?? `&#${character.codePointAt(0)};`;
}

function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) =>
    found < ' ' ? String.fromCodePoint(CONTROL_PICTURES + found.charCodeAt(0)) : '\uFFFD',
  );
}
