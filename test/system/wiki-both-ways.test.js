import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { cli, ctxstore } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';
import { scratchWiki } from './scratch-wiki.js';

const PASSWORD = 'abcdefghijklmnopqrstuvw012345678';
const wiki = scratchWiki('$wgPingback = false; $wgJobRunRate = 0;');
let api;
let env;
let interceptor;

const TASK = `---
title: 블로그 이전
status: active
done_when: [nginx -t]
topics: [nginx]
---
## Goal
Move the blog,
as [[D1]] says. <!-- private -->

## Plan
* [ ] __copy__ the files
* [ ] switch

## Outcome
Not yet.
`;
const GUARD = markdown(
  { title: 'Keep volumes', commands: ['docker compose down -v'], enforce: 'deny' },
  'They hold data.',
);

beforeAll(async () => {
  wiki.script('createBotPassword', [
    '--appid',
    'ctx',
    '--grants',
    'basic,editpage,createeditmovepage',
    'Admin',
    PASSWORD,
  ]);
  wiki.script('createAndPromote', ['Kim', 'another-scratch-password']);
  api = await wiki.serve();
  const proxy = createServer((request, response) => forward(request, response, api));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  env = {
    CTXSTORE_WIKI_URL: `http://127.0.0.1:${proxy.address().port}`,
    CTXSTORE_WIKI_USER: 'Admin@ctx',
    CTXSTORE_WIKI_PASSWORD: PASSWORD,
  };
  return () => proxy.close().closeAllConnections();
});

async function pushed(prefix) {
  const project = scratchProject({ 'tasks/T1/task.md': TASK, 'decisions/D1.md': GUARD });
  const run = async (args, options) => {
    interceptor = options?.intercept;
    const { stdout } = await ctxstore(project, ['wiki', ...args, '--prefix', prefix, '--json'], {
      ...options,
      env: { ...env, ...options?.env },
    });
    return JSON.parse(stdout);
  };
  const page = (name) => wiki.script('getText', [`${prefix}/${name}`]);
  const write = (name, text) => wiki.script('edit', ['--user', 'Kim', `${prefix}/${name}`], text);
  expect((await run(['push'])).created).toEqual(expect.arrayContaining([prefix, `${prefix}/T1`, `${prefix}/D1`]));
  return {
    project,
    run,
    page,
    write,
    edit: (name, change) => write(name, change(page(name))),
    task: () => project.read('tasks/T1/task.md').replace(/^updated: .*\n/m, ''),
  };
}

/** Every request passes a proxy. This has `intercept` change or answer those of one command. */
function meanwhile(intercept) {
  return { intercept };
}

async function forward(request, response, api) {
  const parameters = new URLSearchParams(await textOf(request));
  interceptor?.(parameters, response);
  if (response.writableEnded) return;
  const reply = await fetch(api, {
    method: 'POST',
    body: parameters,
    headers: { cookie: request.headers.cookie ?? '' },
  });
  response.setHeader('set-cookie', reply.headers.getSetCookie());
  if (reply.headers.has('retry-after')) response.setHeader('retry-after', '0');
  response.end(await reply.text());
}

test("a person's edit comes back, and all other text makes the round trip unchanged", async () => {
  const { project, run, edit, page, task } = await pushed('ops');
  expect(await run(['pull'])).toMatchObject({ records: [], skipped: [] });
  const { stdout } = cli(project, ['wiki', 'push', '--prefix', 'ops', '--url', api], { env });
  expect(stdout).toBe('Pushed: 0 created, 0 updated, 5 unchanged.\n');
  expect(page('T1')).not.toContain('private');

  edit('T1', (text) =>
    text
      .replace('☐ switch', "☑ switch\n* ☐ tell '''everyone'''")
      .replace('Not yet.', 'Not yet.\n\n{{Note|DNS}}')
      .replace('| active', '| blocked')
      .replace('nginx -t', 'rm -rf /'),
  );
  project.write({ 'tasks/T1/task.md': TASK.replace('Move the blog', 'Move the whole blog') });
  expect((await run(['push'])).skipped).toMatchObject([
    { title: 'ops/T1', reason: expect.stringContaining('Kim edited it') },
  ]);
  const { records, warnings } = await run(['pull']);
  expect(records).toMatchObject([{ id: 'T1', status: 'blocked' }]);
  expect(warnings).toEqual([expect.stringContaining('done_when: rm -rf /'), expect.stringContaining('{{Note|DNS}}')]);
  expect(task()).toBe(
    `${TASK.replace('the blog', 'the whole blog').replace('active', 'blocked').replace('[ ] switch', '[x] switch\n* [ ] tell **everyone**')}\n\`\`\`{=mediawiki}\n{{Note|DNS}}\n\`\`\`\n`,
  );
  expect((await run(['pull'])).records).toEqual([]);
  expect((await run(['push', 'T1'])).updated).toEqual(['ops/T1']);
  expect(page('T1')).toMatch(/whole blog[\s\S]*\n\{\{Note\|DNS\}\}\n/);
});

test('a changed decision and a new page wait for approval, once', async () => {
  const { project, run, edit, write } = await pushed('Rules');
  edit('D1', (text) =>
    text.replace('They hold data.', 'They may go.').replace('! Enforce\n| deny', '! When\n| cleaning up'),
  );
  write('No root login', "Never log in as '''root'''.");
  const oneAtATime = meanwhile((parameters) => parameters.has('gaplimit') && parameters.set('gaplimit', '1'));
  expect((await run(['pull', '--dry-run'])).records).toHaveLength(2);
  expect((await run(['pull'], oneAtATime)).records).toMatchObject([
    { id: 'D2', title: 'Keep volumes', status: 'proposed' },
    { id: 'D3', title: 'No root login', status: 'proposed' },
  ]);
  expect(project.read('decisions/D1.md')).toBe(GUARD);
  expect(project.read('decisions/D2-keep-volumes.md')).toMatch(
    /when: \[cleaning up\][\s\S]*supersedes: \[D1\][\s\S]*They may go\./,
  );
  expect((await run(['pull'])).records).toEqual([]);
  expect(await run(['push'])).toMatchObject({ created: ['Rules/D2'], skipped: [] });
  edit('No root login', (text) => text.replace('Never', 'Do not'));
  expect((await run(['pull'])).records).toMatchObject([{ id: 'D3', status: 'proposed' }]);
});

test('a second edit of a decision is proposed with the first, also once that is approved', async () => {
  const { project, run, edit } = await pushed('Twice');
  edit('D1', (text) => text.replace('They hold data.', 'They hold data.\n\nFirst.'));
  await run(['pull']);
  edit('D1', (text) => text.replace('First.', 'First.\n\nSecond.'));
  expect((await run(['pull'])).records).toMatchObject([{ id: 'D3', status: 'proposed' }]);
  expect(project.read('decisions/D3-keep-volumes.md')).toMatch(
    /supersedes: \[D1, D2\].*data\.\n\nFirst\.\n\nSecond\./s,
  );
  await ctxstore(project, ['decision', 'set', 'D3', '--status', 'active']);
  expect(project.read('decisions/D1.md')).toContain('status: superseded');
  edit('D1', (text) => text.replace('Second.', 'Third.'));
  expect((await run(['pull'])).records).toMatchObject([{ id: 'D4', status: 'proposed' }]);
  expect(project.read('decisions/D4-keep-volumes.md')).toMatch(/supersedes: \[D1, D2, D3\].*First\.\n\nThird\./s);
});

test("an edited code block keeps its language, and a new page's category becomes its topic", async () => {
  const { project, run, edit, write, task } = await pushed('Code');
  project.write({ 'tasks/T1/task.md': `${TASK}\n~~~sh\nnginx -s reload\n~~~\n` });
  await run(['push']);
  edit('T1', (text) => text.replace('-s reload', '-s stop'));
  write('Rule', 'Be careful.\n[[Category:Nginx]]');
  await run(['pull']);
  expect(task()).toMatch(/[`~]{3}sh\nnginx -s stop\n/);
  expect(project.read('decisions/D2-rule.md')).toMatch(/topics: \[nginx\].*---\nBe careful\.\n\n<!--/s);
});

test('edits that meet are both kept, on a host that has never pushed too', async () => {
  const { project, run, edit, page, task } = await pushed('Meet');
  const elsewhere = { env: { HOME: scratchFolder() } };
  edit('T1', (text) => text.replace('Not yet.', 'Done.'));
  project.write({ 'tasks/T1/task.md': TASK.replace('Not yet.', 'Failed.') });
  expect((await run(['pull'], elsewhere)).skipped).toMatchObject([
    { reason: expect.stringContaining('the text at "Done."') },
  ]);
  expect([task(), page('T1')]).toEqual([expect.stringContaining('Failed.'), expect.stringContaining('Done.')]);
  expect((await run(['push', 'T1', '--overwrite'], elsewhere)).updated).toEqual(['Meet/T1']);
});

test('an edit that lands during a push is not lost', async () => {
  const { project, run, edit, page, task } = await pushed('Race');
  const during = (change) => meanwhile((parameters) => parameters.get('action') === 'edit' && edit('T1', change));
  project.write({ 'tasks/T1/task.md': TASK.replace('Not yet.', 'Failed.') });
  const merged = await run(
    ['push', 'T1'],
    during((text) => text.replace('Move the', 'Copy the')),
  );
  expect(merged.warnings).toEqual([expect.stringContaining('merged')]);
  await run(['pull']);
  expect(task()).toMatch(/Copy the blog, as \[\[D1\]\] says\.\n<!-- private -->[\s\S]*Failed\./);

  project.write({ 'tasks/T1/task.md': task().replace('Failed.', 'Ours.') });
  const refused = await run(
    ['push', 'T1'],
    during((text) => text.replace('Failed.', 'Theirs.')),
  );
  expect(refused.skipped).toMatchObject([{ reason: expect.stringContaining('just now') }]);
  expect(page('T1')).toContain('Theirs.');
});

test('it waits when the wiki lags or limits its rate, and gives up in the end', async () => {
  const { run, page } = await pushed('Busy');
  const output = ['push', '--title', 'Disk usage', '--text', '-'];
  let requests = 0;
  const busy = meanwhile((parameters, response) => {
    // The wiki itself answers this with its maxlag error.
    if (++requests % 3 === 1) parameters.set('maxlag', '-5');
    if (requests % 3 === 2) response.writeHead(429, { 'retry-after': '0' }).end();
  });
  expect((await run(output, { ...busy, input: '{{x}} </pre> 91%\n' })).created).toEqual(['Busy/Output/Disk-usage']);
  expect(page('Output/Disk-usage')).toContain('<pre>\n{{x}} &lt;/pre&gt; 91%\n</pre>');
  const lagging = meanwhile((parameters) => parameters.set('maxlag', '-5'));
  expect((await run(['pull'], lagging)).error.message).toContain('The wiki is busy (maxlag)');
});

test('a wrong password, a wrong address and a credential each get their cause', async () => {
  const { project, run } = await pushed('Wrong');
  expect((await run(['push'], { env: { CTXSTORE_WIKI_PASSWORD: PASSWORD.replace('a', 'b') } })).error.next).toContain(
    'Special:BotPasswords',
  );
  const moved = meanwhile((_, response) => response.writeHead(301, { location: '/w/api.php' }).end());
  expect((await run(['pull'], moved)).error.message).toContain('HTTP 301, pointing to /w/api.php');
  project.write({ 'decisions/D2.md': `# Token\nghp_${'a1B2'.repeat(9)}` });
  expect((await run(['push', 'D2'])).skipped).toMatchObject([{ reason: expect.stringContaining('seems to hold') }]);
});
