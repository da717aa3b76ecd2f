// Turns the headings, fields, links and code of reStructuredText and AsciiDoc into markdown. Other markup stays as text.

const FIELD = /^:([\w -]+):[ \t]+(.+)$/gm;

export function asMarkdown(name: string, text: string): string {
  if (/\.rst$/i.test(name)) return fromRestructuredText(text);
  return /\.a(?:scii)?doc$/i.test(name) ? fromAsciiDoc(text) : text;
}

/** A heading's level is the order in which its style of underline first appears. */
function fromRestructuredText(text: string): string {
  const styles: string[] = [];
  return text
    .replace(/^\.\. _[^\n]*:\n/gm, '')
    .replace(
      /^(([=\-~^"#*+])\2{2,}\n)?[ \t]*(\S.*)\n([=\-~^"#*+])\4{2,}[ \t]*$/gm,
      (_all, over, _mark, title, under) => {
        const style = `${Boolean(over)}${under}`;
        if (!styles.includes(style)) styles.push(style);
        return `${'#'.repeat(Math.min(6, styles.indexOf(style) + 1))} ${title}`;
      },
    )
    .replace(
      /:(?:doc|ref):`(?:([^`<]*?) *<)?([^`>]+)>?`/g,
      (_all, label, target) => `[${label ?? target}](${target}.rst)`,
    )
    .replace(/`([^`<]+?) *<([^`>]+)>`__?/g, '[$1]($2)')
    .replace(/``([^`]+)``/g, '`$1`')
    .replace(FIELD, '$1: $2');
}

function fromAsciiDoc(text: string): string {
  return text
    .replace(/^(={1,6}) +/gm, (_all, marks: string) => `${'#'.repeat(marks.length)} `)
    .replace(/^(?:\[source(?:, *(\w+))?.*\]\n)?----$/gm, '```$1')
    .replace(/\b(?:link|xref):([^\s[]+)\[([^\]]*)\]/g, (_all, target, label) => `[${label || target}](${target})`)
    .replace(/<<([^\s,#>]+\.adoc)[^,>]*(?:, *([^>]+))?>>/g, (_all, target, label) => `[${label ?? target}](${target})`)
    .replace(FIELD, '$1: $2');
}
