import { expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { scratchWiki } from './scratch-wiki.js';

const { script } = scratchWiki();

function load(project, prefix) {
  const { status, stdout, stderr } = cli(project, ['export', 'mediawiki', '--prefix', prefix]);
  expect(status, stderr).toBe(0);
  script('importDump', [], stdout);
  return { xml: stdout, stderr };
}

const pageText = (title) => script('getText', [title]);
const pageHtml = (title) => script('parse', ['--title', title], pageText(title));
const sql = (query) => JSON.parse(script('sql', ['--json', '--query', query]));

/** What a reader sees. */
function visible(html) {
  const named = { amp: '&', lt: '<', gt: '>', quot: '"' };
  return html
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:#(\d+)|(\w+));/g, (_, code, name) => named[name] ?? String.fromCodePoint(code))
    .replaceAll('\u00a0', ' ');
}

test('every page is imported, every link between them resolves, and topics are categories', () => {
  const odd = ['c#', 'c?', 'a_b', 'a__b', 'a_b_', 'i', 'ı', '..', '~~~', '%41', 'talk:x', '가'.repeat(200)];
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ title: '블로그 이전', topics: ['인증서'] }, 'Follow [[D2]], not [[D99]].'),
    'tasks/T1/1/task.md': markdown({ title: 'Turn', topics: odd }),
    'decisions/D1.md': markdown({ title: 'Old', topics: ['nginx'] }),
    'decisions/D2.md': markdown({ title: 'New', topics: ['nginx'], supersedes: ['D1'] }),
    'decisions/D2-twin.md': '# Twin',
  });
  const { xml } = load(project, 'Links');
  const imported = sql("SELECT page_title FROM page WHERE page_title LIKE 'Links%' OR page_namespace = 14");
  expect(imported).toHaveLength(xml.match(/<page>/g).length);
  const pages = ['Links', 'Links/T1', 'Links/T1.1', 'Links/D1', 'Links/nginx'].map(pageHtml);
  expect(pages.join()).not.toContain('redlink');
  expect(pages[1]).toContain('title="Links/D2');
  expect(visible(pages[1])).toMatch(/T1 블로그 이전[\s\S]*Follow D2, not \[\[D99]]\./);
  expect(visible(pages[3])).toContain('no longer in force. Replaced by D2 New.');
  const members = sql("SELECT page_title FROM categorylinks JOIN page ON page_id = cl_from WHERE cl_to = 'Nginx'");
  expect(members.map((row) => row.page_title.slice(0, 8)).sort()).toEqual(['Links/D1', 'Links/D2', 'Links/ng']);
});

test('markdown keeps its structure', () => {
  const body = [
    '## Plan\n- [x] one\n  1. two\n- [ ] **three** *four*',
    '5. run\n\n   ```sh\n   if a; then\n     b\n   fi\n   ```\n6. check\n   - inner',
    '> quoted\n>\n> - item',
    '| a | b |\n|---|---|\n| `x\\|y` | [web](https://example.com/a__b?c=1&d) |',
  ];
  load(scratchProject({ 'tasks/T1/task.md': body.join('\n\n') }), 'Shapes');
  const html = pageHtml('Shapes/T1');
  expect(html).toContain('if a; then\n  b\nfi\n</pre>');
  const tight = html.replace(/\n|<\/?p>/g, '');
  expect(tight).toMatch(/<h2.*Plan/);
  expect(tight).toContain('<ul><li>☑ one<ol><li>two</li></ol></li><li>☐ <b>three</b> <i>four</i></li></ul>');
  expect(tight).toMatch(/<ol start="5"><li>run<pre>[^<]*<\/pre><\/li><li>check<ul><li>inner<\/li><\/ul><\/li><\/ol>/);
  expect(tight).toContain('<blockquote>quoted<ul><li>item</li></ul></blockquote>');
  expect(tight).toMatch(
    /<th>b<\/th>.*<td><code>x&#124;y<\/code><\/td><td><a [^>]*href="https:\/\/example.com\/a__b\?c=1&amp;d">web</,
  );
});

test('text that looks like wiki markup stays text, wherever it stands', () => {
  const texts = [
    ...[
      '{{x}}',
      '{{{1}}}',
      '~~~~',
      '[[Category:X]]',
      '[[File:a.png]]',
      '__TOC__',
      '__NOINDEX__',
      '</nowiki>',
      '</pre>',
    ],
    ...['<script>alert(1)</script>', "''a'''", '#REDIRECT [[Main Page]]', '* a', '; a : b', '== a ==', '----', '{| a'],
    ...['-{a}-', '&amp;', 'a !! b || c', ']]>', '<includeonly>', '[//example.com a]', "'", '<ref>a</ref>'],
  ];
  const typed = (text) => text.replace(/[^\w ]|_/g, '\\$&');
  const places = (text) => [
    typed(text),
    `**a ${typed(text)} b**`,
    `\`${text}\``,
    `- ${typed(text)}`,
    `> ${typed(text)}`,
    `| ${typed(text)} |\n|---|\n| ${typed(text)} |`,
    `\`\`\`\n${text}\n\`\`\``,
    `[${typed(text)}](https://example.com)`,
  ];
  const all = texts.join(' ');
  const body = [...texts.flatMap(places), '&#32;indented \x1b[0m \x7f \uffff', '<script>\nraw()\n</script>'];
  load(scratchProject({ 'decisions/D1.md': markdown({ title: all, when: [all] }, body.join('\n\n')) }), 'Text');
  const html = pageHtml('Text/D1');
  const lines = visible(html).split('\n');
  for (const text of texts) {
    expect(
      lines.filter((line) => line === text),
      text,
    ).toHaveLength(8);
    expect(lines).toContain(`a ${text} b`);
  }
  expect(lines).toEqual(expect.arrayContaining([`D1 ${all}`, all, ' indented ␛[0m \ufffd \ufffd']));
  expect(html).not.toMatch(/<script|redlink|id="toc"|<h2|<hr|<dl/);
  // Outside <pre>, the next edit on the wiki would turn tildes into a signature.
  expect(pageText('Text/D1').replace(/<pre>[^<]*<\/pre>/g, '')).not.toContain('~~~');
  const [page] = sql("SELECT page_id, page_is_redirect FROM page WHERE page_title = 'Text/D1'");
  expect(Number(page.page_is_redirect)).toBe(0);
  expect(sql(`SELECT cl_to FROM categorylinks WHERE cl_from = ${page.page_id}`)).toEqual([]);
});

test("a later dump wins, and the wiki's own category page stays", () => {
  script('edit', ['Category:Kept'], 'Written on the wiki');
  const project = scratchProject({ 'decisions/D1.md': markdown({ topics: ['kept'] }, 'First wording') });
  load(project, 'Again');
  project.write({ 'decisions/D1.md': markdown({ topics: ['kept'] }, 'Second wording') });
  load(project, 'Again');
  expect(pageText('Again/D1')).toContain('Second wording');
  expect(pageText('Category:Kept')).toContain('Written on the wiki');
});

test("a pasted log is imported whole, and one over the wiki's limit is cut with a warning", () => {
  const log = (lines) => `## Log\n${'2026-01-05 [error] *12 upstream {{timed}} out\n'.repeat(lines)}\n## After\nEnd`;
  const project = scratchProject({ 'tasks/T1/task.md': log(23_000), 'tasks/T2/task.md': log(60_000) });
  expect(load(project, 'Logs').stderr).toMatch(/^! Logs\/T2 is over MediaWiki's limit[^\n]*\n$/);
  expect(pageText('Logs/T1').split('{{timed}}')).toHaveLength(23_001);
  expect(pageText('Logs/T2').slice(-100)).toMatch(/<\/pre>\s+'''The rest of this page was cut/);
});
