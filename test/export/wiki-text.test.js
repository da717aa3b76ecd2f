import { expect, test } from 'vitest';
import { toMarkdown } from '../../src/exporters/mediawiki/to-markdown.ts';
import { toPassages, toWikitext } from '../../src/exporters/mediawiki/wikitext.ts';

const findTitle = (link) => (link === '[[D2]]' ? 'Ops/D2' : undefined);

function convert(wikitext, before = []) {
  const kept = [];
  const context = { findId: (title) => (title === 'Ops/D2' ? 'D2' : undefined), onKept: (text) => kept.push(text) };
  return { markdown: toMarkdown(wikitext.split('\n'), before, context).join('\n'), kept };
}

test.each([
  '## Plan\n\n- [x] one\n  1. two\n  2. more\n- [ ] **three** *four* ~~five~~',
  'Set `proxy_pass {{x}}` and client_max_body_size, see [[D2]], [[D2|the rule]] and [web](https://example.com/a?b=1&c).',
  '```\nif a < b; then\n  c\nfi\n```',
  '> quoted\n>\n> - item',
  '| a | b |\n| --- | --: |\n| `x\\|y` | 한글 |',
  '5. run\n\n   ```\n   a\n   ```\n6. check',
  '\\# no heading, {{no template}} and \\*no emphasis\\*',
])('markdown comes back from wikitext: %j', (markdown) => {
  expect(convert(toWikitext(markdown, findTitle))).toEqual({ markdown, kept: [] });
});

test.each([
  ['{{Warning|a={{b}}\n|c}}', 1],
  ['Ask {{User|Kim}} first.<ref name="a">A note</ref> See [[Main Page|the wiki]].', 3],
  ['* [[File:a.png|thumb|A [[b]]]]', 1],
  ['; term : meaning', 1],
  ['{| class="wikitable"\n|+ Caption\n|-\n| colspan="2" | a\n|}', 1],
])('wikitext with no markdown form is kept, and goes back as it was: %j', (wikitext, count) => {
  const { markdown, kept } = convert(wikitext);
  expect(kept).toHaveLength(count);
  expect(toWikitext(markdown, findTitle)).toBe(wikitext);
});

test('a new item goes on with the list above it', () => {
  expect(convert('# c\n#* d', ['1) a', '2) b', '   + x']).markdown).toBe('3) c\n   - d');
  expect(convert('* c', ['* a']).markdown).toBe('* c');
});

test('the passages of a text add up to it', () => {
  const markdown =
    '[a]: https://example.com\n\n## One\ntext\nwrapped  \n\n\n* a\n\n* b\n  * c\n\n    code\n\nend\n\n[b]: https://example.org';
  expect(
    toPassages(markdown, findTitle)
      .flatMap(({ source }) => source)
      .join('\n'),
  ).toBe(markdown);
});
