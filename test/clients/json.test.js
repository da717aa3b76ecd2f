import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { PendingFiles } from '../../src/clients/pending-files.ts';
import { JsonFile } from '../../src/clients/settings/json-file.ts';
import { runs } from '../support/runs.js';
import { scratchFolder } from '../support/scratch.js';

const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // note, }\n', ' /* note, ] */ ', '\n\n// note\n\n');
const entry = (key, value) => fc.tuple(gap, gap, value, gap).map(([a, b, text, c]) => `${a}"${key}":${b}${text}${c}`);
const object = (...entries) =>
  fc
    .tuple(fc.tuple(...entries), fc.option(gap))
    .map(([texts, end]) => `{${texts.join()}${end === null ? '' : `,${end}`}}`);
const leaf = fc.constantFrom('1', '"a,}"', '[1, 2]', '{}');
const settings = object(entry('x', leaf), entry('servers', object(entry('a', leaf), entry('b', leaf))));
const strictly = (text) => {
  const errors = [];
  return { value: parse(text, errors, { allowTrailingComma: true }), errors, notes: text.match(/note/g)?.length };
};

test('whatever the layout, adding and removing keys keeps every other value and comment', () => {
  const path = join(scratchFolder(), 'settings.json');
  fc.assert(
    fc.property(settings, fc.constantFrom('servers', 'fresh'), (text, key) => {
      const pending = new PendingFiles();
      const file = new JsonFile(pending, path);
      const before = strictly(text);
      pending.write(path, text);
      file.add([key, 'ours', -1], { n: 1 });
      const value = { ...before.value, [key]: { ...before.value[key], ours: [{ n: 1 }] } };
      expect(strictly(pending.read(path))).toEqual({ ...before, value });
      file.remove([key, 'ours', 0]);
      expect(strictly(pending.read(path))).toEqual(before);
    }),
    { numRuns: runs(500) },
  );
});
