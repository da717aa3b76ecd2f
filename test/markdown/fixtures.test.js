import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readFrontMatter } from '../../src/markdown/front-matter.ts';
import { parseRecord } from '../../src/markdown/parse-record.ts';
import { setKeys } from '../../src/markdown/set-keys.ts';
import { parseVocabulary } from '../../src/markdown/vocabulary.ts';

const STORE = 'fixtures/ops/.workgraph';
const read = (key) => readFileSync(`${STORE}/${key}`, 'utf8');

test('every record of the ops store reads as YAML reads it, and an edit can be undone', () => {
  const keys = fastGlob.sync('{decisions,topics}/*.md', { cwd: STORE });
  expect(keys.length).toBeGreaterThan(100);
  for (const key of keys) {
    const text = read(key);
    expect(parseRecord(key, text, 'hash').problems).toEqual([]);
    expect(readFrontMatter(text).values).toEqual(parse(text.split(/^---$/m)[1], { schema: 'failsafe' }));
    expect(setKeys(setKeys(text, { owner: 'ops' }), { owner: undefined })).toBe(text);
  }
});

test('every line of the ops vocabulary is a group', () => {
  const text = read('vocabulary.md');
  const { groups, problems } = parseVocabulary('vocabulary.md', text);
  expect(problems).toEqual([]);
  expect(groups).toHaveLength(text.match(/^- /gm).length);
  expect(groups).toContainEqual({ term: 'letsencrypt', aliases: ["let's encrypt", 'lets encrypt'] });
});
