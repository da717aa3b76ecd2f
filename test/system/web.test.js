// Needs Chromium (Debian: chromium), on PATH or named by the CHROMIUM variable.
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/drive.js';
import { fixtureProject } from '../support/fixtures.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { launch } from '../web/serving.js';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const PATIENCE = { timeout: 60_000 };

let browser;

beforeAll(async () => {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('Chromium was not found. Install it, or set CHROMIUM to its path.');
  browser = await chromium.launch({ executablePath, args: QUIET });
});

afterAll(() => browser?.close());

function exampleProject(files = {}) {
  const project = fixtureProject('example');
  project.write(files);
  return project;
}

/** The test fails if the page throws, breaks its own policy, or asks any other server for anything. */
async function visit(project, fragment = '', options = {}) {
  const server = await launch(project);
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE.timeout);
  const faults = [];
  const requested = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => requested.push(request.url()));
  await page.route(
    (url) => !url.href.startsWith(server.url),
    (route) => route.abort(),
  );
  onTestFinished(async () => {
    await page.close();
    expect([...faults, ...requested.filter((url) => !url.startsWith(server.url))]).toEqual([]);
  });
  await page.goto(server.url + fragment);
  const focused = () => page.evaluate(() => document.activeElement.dataset.row ?? document.activeElement.tagName);
  return { page, server, requested, focused };
}

const soon = (read) => expect.poll(read, PATIENCE);
const row = (page, ref) => page.locator(`main [data-row="${ref}"]`).first();
const heading = (page, name) => page.getByRole('heading', { name }).waitFor();
const numbered = (count, fileOf) => Object.fromEntries(Array.from({ length: count }, (_, at) => fileOf(at + 1)));

test('an edit shows without a reload, and keeps the scroll and the focus', async () => {
  const project = scratchProject(numbered(80, (at) => [`tasks/T${at}/task.md`, `# Task ${at}`]));
  const { page, focused } = await visit(project, '#/tasks?open=T20');
  await heading(page, 'Task 20');
  await row(page, 'T20').focus();
  const scroll = () => page.locator('main .scroller').evaluate((element) => element.scrollTop);
  const before = await scroll();
  expect(before).toBeGreaterThan(0);
  project.write({ 'tasks/T20/task.md': '# 고친 제목' });
  await heading(page, '고친 제목');
  await soon(() => row(page, 'T20').textContent()).toContain('고친 제목');
  expect([await scroll(), await focused()]).toEqual([before, 'T20']);
  rmSync(join(project.store, 'tasks/T20'), { recursive: true });
  await heading(page, 'There is no record T20.');
});

test('a card keeps the focus as it moves to another column, and its host shows the task', async () => {
  const project = exampleProject();
  const { page, focused } = await visit(project, '#/board');
  await row(page, 'T3.4').focus();
  const agent = await connect(project, { env: { CTXSTORE_HOST: 'vps' } });
  await agent.call('update_task', { id: 'T3.4', activate: true });
  await page.getByRole('region', { name: 'Active' }).getByText('Close the old port').waitFor();
  expect(await focused()).toBe('T3.4');
  await soon(() => page.getByRole('region', { name: 'Hosts' }).textContent()).toMatch(/vps.*T3\.4/);
});

test('a typed request shows what fires, and stays as typed while the store changes', async () => {
  const project = exampleProject();
  const { page, focused } = await visit(project, '#/context');
  await page.getByLabel('Request').fill('nginx 설정을 바꿔줘');
  await soon(() => page.locator('.fired .row', { hasText: 'D4' }).allTextContents()).toEqual([
    expect.stringMatching(/\d+ tokens.*Keyword.*nginx/),
  ]);
  expect(await page.locator('.cost').textContent()).toMatch(/about \d+ of 1,200 tokens/);
  project.write({ 'decisions/D20.md': markdown({ title: 'A new rule', keywords: ['nginx'] }) });
  await row(page, 'D20').waitFor();
  expect([await page.getByLabel('Request').inputValue(), await focused()]).toEqual(['nginx 설정을 바꿔줘', 'TEXTAREA']);
});

test('the page says when the server has gone, and catches up when it is back', async () => {
  const project = exampleProject();
  const { page, server } = await visit(project);
  await row(page, 'T3').waitFor();
  await server.stop();
  await page.getByText('Disconnected').waitFor();
  project.write({ 'tasks/T9/task.md': '# Made meanwhile' });
  await launch(project, new URL(server.url).port);
  await row(page, 'T9').waitFor();
  expect(await page.locator('.connection').textContent()).toBe('Live');
});

test("a record's text never becomes markup or script, in any view", async () => {
  const html = '<img src=x onerror=window.ran=1><script>window.ran=1</script>';
  const body = `${html}\n\n[click](javascript:window.ran=1) ![pic](/remote.png) <iframe src=/></iframe> [[D1|${html}]]`;
  const keys = { title: `payload ${html}`, topics: [html], hosts: ['mac', html] };
  const project = scratchProject({
    'tasks/T1/task.md': markdown({ ...keys, depends_on: [html] }, `## Expected\n${body}\n## Outcome\n${body}`),
    'decisions/D1.md': markdown({ ...keys, keywords: ['payload'], when: [html], from: 'T1' }, body),
    'hosts/vps.now.md': `- T7 - 2026-01-05T00:00:00.000Z working . ${html}\n`,
  });
  const { page, server, requested } = await visit(project);
  for (const view of [
    'tasks?',
    'board?',
    'decisions?',
    'graph?around=D1&',
    'problems?',
    'tidy?',
    'search?words=payload&',
    'context?',
  ]) {
    await page.goto(`${server.url}#/${view}open=D1`);
    await page.locator('h1', { hasText: new RegExp(view.split('?')[0], 'i') }).waitFor();
    if (view === 'context?') await page.getByLabel('Request').fill('payload');
    await soon(() => page.locator('main').textContent()).toMatch(/onerror=window\.ran/);
    await soon(() => page.locator('.prose').textContent()).toContain(html);
    expect(await page.locator('body :is(script, iframe, [onerror], a[href]:not([href^="#/"]))').count()).toBe(0);
    expect(await page.locator('img').count()).toBe(1);
  }
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requested.filter((url) => /\/(?:x|remote\.png)$/.test(url))).toEqual([]);
});

test('the keyboard reaches rows, records, the graph, search and help', async () => {
  const { page, focused } = await visit(exampleProject());
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await row(page, 'T3').waitFor();
  await press('j', 'h');
  await row(page, 'T3.1').waitFor({ state: 'detached' });
  await press('ArrowRight');
  await row(page, 'T3.1').waitFor();
  await press('ArrowDown', 'Enter');
  await heading(page, 'Move the container');
  // With a Korean layout on, the key of j gives ㅓ.
  await page.dispatchEvent(':focus', 'keydown', { key: 'ㅓ', code: 'KeyJ' });
  await heading(page, "Write the blog's server block");
  await press('Escape');
  await page.locator('.record').waitFor({ state: 'detached' });
  expect(await focused()).toBe('T3.2');
  await press('g');
  await heading(page, 'Graph around T3.2');
  await page.locator('.graph-list').waitFor();
  await press('j');
  expect(await focused()).toBe('T3.2');
  await press('2');
  await page.locator('.card').first().waitFor();
  await press('j', 'l', 'l');
  expect(await focused()).toBe('T4');
  await press('/');
  await page.keyboard.type('snort');
  await heading(page, 'Search');
  await soon(() => page.locator('main [data-row]').allTextContents()).toEqual([expect.stringContaining('T5')]);
  await press('ArrowDown', '?');
  await page.getByRole('dialog').waitFor();
  await press('Escape');
  await soon(focused).toBe('T5');
});

test('the graph is loaded only when shown, and a click on a node opens its record', async () => {
  const { page, requested } = await visit(scratchProject({ 'decisions/D1.md': '# Alone' }), '#/decisions?open=D1');
  const hasLoaded = () => requested.some((url) => url.includes('drawing'));
  await heading(page, 'Alone');
  expect(hasLoaded()).toBe(false);
  await page.locator('.record').getByRole('link', { name: 'Graph' }).click();
  await page.locator('canvas').first().waitFor();
  expect(hasLoaded()).toBe(true);
  await expect
    .poll(
      async () => {
        await page.locator('.canvas').click();
        return page.url();
      },
      { ...PATIENCE, interval: 1000 },
    )
    .toContain('open=D1');
});

test('a graph is readable, and keeps its zoom when a record opens', async () => {
  const { page } = await visit(fixtureProject('ops'), '#/graph', { viewport: { width: 1280, height: 800 } });
  await page.getByRole('navigation', { name: 'Topics' }).getByRole('link', { name: /^tls/ }).click();
  await heading(page, 'Graph around tls');
  await page.goto(`${page.url()}&steps=2`);
  await page.reload();
  await page.locator('.graph-list [data-row="D41"]').waitFor({ state: 'attached' });
  const zoom = async () => Number.parseInt(await page.getByRole('status', { name: 'Zoom' }).textContent(), 10);
  await page.locator('canvas').first().waitFor();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200))));
  const fitted = await zoom();
  expect(fitted).toBeGreaterThanOrEqual(92);
  await page.getByRole('button', { name: 'Zoom in' }).click();
  await soon(zoom).toBeGreaterThan(fitted);
  const chosen = await zoom();
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await page.locator('.record article').waitFor();
  await soon(() => page.evaluate(() => document.activeElement.closest('.record') !== null)).toBe(true);
  expect(await zoom()).toBe(chosen);
});

test('a request, a scroll and a fold outlast Back and a reload', async () => {
  const project = exampleProject(numbered(80, (at) => [`decisions/D${at + 100}.md`, `# Rule ${at}`]));
  project.write({ 'decisions/D20.md': markdown({ title: 'By path', paths: ['b/**'] }) });
  const { page, server } = await visit(project, '#/context');
  await page.getByLabel('Files').fill('a/x.conf b/y.conf');
  await page.reload();
  await row(page, 'D20').waitFor();
  expect(await page.getByLabel('Files').inputValue()).toBe('a/x.conf b/y.conf');

  await page.goto(`${server.url}#/decisions`);
  await row(page, 'D170').scrollIntoViewIfNeeded();
  const scroll = () => page.locator('main .scroller').evaluate((element) => element.scrollTop);
  const before = await scroll();
  await soon(() => page.evaluate(() => Number(sessionStorage.getItem('#/decisions')))).toBeGreaterThan(0);
  await page.getByRole('link', { name: 'Tasks' }).click();
  await page.getByRole('button', { name: 'Turns of T3' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Turns of T3', expanded: false }).waitFor();
  await page.goBack();
  await soon(scroll).toBe(before);
});

test('the search box follows Back, and Enter opens the first result once it has come', async () => {
  const { page } = await visit(exampleProject());
  await row(page, 'T3').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('backup');
  await heading(page, 'Search');
  await page.goBack();
  await soon(() => page.getByRole('searchbox').inputValue()).toBe('');
  await page.keyboard.type('snort\n');
  await soon(() => page.url()).toMatch(/search\?words=snort&open=T5$/);
});

test('a conflict shows side by side, and a replaced decision links to its successor', async () => {
  const rule = (size) =>
    markdown({ title: `The nginx upload limit is ${size}` }, `Set client_max_body_size to ${size}.`);
  const project = exampleProject({ 'decisions/D20.md': rule('64m'), 'decisions/D21.md': rule('256m') });
  const { page, server } = await visit(project, '#/tidy');
  await soon(() => page.locator('.sides').first().locator('.prose').allTextContents()).toEqual(
    expect.arrayContaining(['Set client_max_body_size to 64m.', 'Set client_max_body_size to 256m.']),
  );
  await page.goto(`${server.url}#/tasks?open=D1`);
  await page.locator('.record .note').getByRole('link', { name: 'D2' }).click();
  await heading(page, 'Renew the certificate with acme.sh');
});

test('the theme follows the system until another is chosen, which is remembered', async () => {
  const { page } = await visit(scratchProject(), '', { colorScheme: 'dark' });
  const isDark = () =>
    page.locator('main').evaluate((main) => getComputedStyle(main).backgroundColor.match(/\d+/)[0] < 128);
  await heading(page, 'No tasks yet');
  expect(await isDark()).toBe(true);
  await page.keyboard.press('t');
  await soon(isDark).toBe(false);
  await page.reload();
  expect(await isDark()).toBe(false);
});

test('on a narrow screen nothing runs off the side, and a record covers the list until it is closed', async () => {
  const long = markdown({ title: `${'가'.repeat(90)} ${'x'.repeat(90)}`, paths: ['a/'.repeat(90)] }, 'y'.repeat(300));
  const project = exampleProject({ 'decisions/D20.md': long });
  const { page, server, focused } = await visit(project, '', { viewport: { width: 360, height: 700 } });
  const overflowing = () =>
    page.$$eval(
      'html, .sidebar, .bar, .scroller',
      (all) => all.filter((each) => each.scrollWidth > each.clientWidth).length,
    );
  for (const [view, shown] of [
    ['context', 'textarea'],
    ['graph?around=D4', 'canvas'],
    ['tasks', '.forecast'],
    ['decisions', '.chip'],
  ]) {
    await page.goto(`${server.url}#/${view}`);
    await page.locator(shown).first().waitFor();
    expect(await overflowing(), view).toBe(0);
  }
  await row(page, 'D20').click();
  await page.locator('.prose').waitFor();
  expect([await page.locator('main').isVisible(), await overflowing()]).toEqual([false, 0]);
  await page.getByRole('button', { name: 'Close' }).click();
  await soon(focused).toBe('D20');
});

test('with 10,000 records and a pasted log, every view stays small and says what it leaves out', async () => {
  const log = '2026-01-05 [warn] *12 upstream_timed_out <127.0.0.1>\n'.repeat(20_000);
  const project = scratchProject({
    ...numbered(5000, (at) => [`tasks/T${at}/task.md`, markdown({ title: `작업 ${at}` }, '## Expected\nIt works.')]),
    ...numbered(5000, (at) => [`decisions/D${at}.md`, markdown({ title: `Rule ${at}`, topics: ['all'] })]),
    'tasks/T5000/task.md': `# With a log\n## Outcome\n${log}the last line`,
  });
  const { page, server } = await visit(project);
  await page.getByText('1–100 of 5,000').waitFor();
  await page.keyboard.press(']');
  await row(page, 'T4900').waitFor();
  for (const [view, said] of [
    ['board', 'See all 5,000 in the tree'],
    ['decisions?offset=4900', '4,901–5,000 of 5,000'],
    ['graph?around=all', 'Only the nearest 40 records are drawn'],
    ['search?words=rule&open=all', 'and 4,900 more'],
    ['tasks?open=T5000', 'the last line'],
  ]) {
    await page.goto(`${server.url}#/${view}`);
    await page.getByText(said).waitFor();
    expect(await page.locator('*').count(), view).toBeLessThan(3000);
  }
  project.write({ 'tasks/T4999/task.md': '# Edited by hand' });
  await page.getByText('Edited by hand').waitFor();
}, 300_000);
