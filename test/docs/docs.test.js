import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { toString as textOf } from 'mdast-util-to-string';
import { remark } from 'remark';
import { visit } from 'unist-util-visit';
import { expect, test } from 'vitest';
import { cli } from '../support/drive.js';
import { runExample } from '../support/example.js';
import { fixtureProject } from '../support/fixtures.js';

function nodesOf(page, types) {
  const nodes = [];
  visit(remark().parse(readFileSync(page, 'utf8')), types, (node) => void nodes.push(node));
  return nodes;
}

/** As GitHub makes it. */
const anchorOf = (heading) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function leadsSomewhere(page, url) {
  const [path, anchor] = url.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || nodesOf(target, 'heading').map(anchorOf).includes(anchor));
}

test.each(fastGlob.sync(['README*.md', 'docs/*.md']))('every link in %s leads somewhere', (page) => {
  const urls = nodesOf(page, ['link', 'image']).map(({ url }) => url);
  expect(urls.filter((url) => !url.includes('://') && !leadsSomewhere(page, url))).toEqual([]);
});

test("the README's first answer is the example's", () => {
  const { stdout } = cli(fixtureProject('example'), ['context', 'renew the tls cert']);
  expect(nodesOf('README.md', 'code').map(({ value }) => value)).toContain(stdout.split('\nRelated tasks:')[0]);
});

test("the README's day of work runs as shown", async () => {
  await runExample('README.md', 'A day with it');
});

test("the Korean quick start runs as shown, and installs by one of the README's commands", async () => {
  await runExample('README.ko.md', '프로젝트에 연결하기');
  expect(readFileSync('README.md', 'utf8')).toContain(`\n${nodesOf('README.ko.md', 'code')[0].value} `);
});
