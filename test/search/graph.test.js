import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SearchIndex } from '../../src/search/search-index.ts';
import { runs } from '../support/runs.js';
import { storeOf } from './store.js';

describe('replaced decisions', () => {
  const old = { title: 'Issue with certbot', keywords: ['webroot'], paths: ['certs/**'], body: 'Uses the snap.' };

  test.each([['certbot'], ['snap'], ['webroot'], ['D1'], ['', { paths: ['certs/a.pem'] }]])(
    '%s leads to the end of the chain',
    (query, more) => {
      const store = storeOf({
        D1: old,
        D2: { title: 'Use lego', supersedes: ['D1'] },
        D3: { title: 'Use acme.sh', supersedes: ['D2'] },
      });
      expect(store.ask(query, more)).toEqual(['D3']);
    },
  );

  test('an obsolete one brings nothing, and a search still finds it', () => {
    const store = storeOf({ D1: { ...old, status: 'obsolete' } });
    expect(store.ask('certbot webroot')).toEqual([]);
    expect(store.search('certbot')).toEqual(['D1']);
  });

  test('proposed and rejected ones come last, and never unasked', () => {
    const store = storeOf({
      D1: { title: 'Drop certbot', keywords: ['certbot'], status: 'proposed', supersedes: ['D2'] },
      D2: { title: 'Rule', keywords: ['certbot'] },
    });
    expect(store.ask('drop certbot')).toEqual(['D2', 'D1']);
    expect(store.ask('drop certbot', { profile: 'hook' })).toEqual(['D2']);
  });
});

test('a rule and its exception come together, whichever one matches', () => {
  const store = storeOf({
    D1: { title: 'Block other countries', keywords: ['geoip'] },
    D2: { title: 'Let payment callbacks through', keywords: ['webhook'], refines: ['D1'] },
    D3: { title: 'Let crawlers through', refines: ['D1'], status: 'obsolete' },
  });
  expect(store.ask('geoip')).toEqual(['D1', 'D2']);
  expect(store.ask('webhook')).toEqual(['D2', 'D1']);
});

describe('topics', () => {
  const store = storeOf({
    'file-sync': { title: 'Two-way copies', aliases: ['mirror'], related: ['access'], body: 'How files travel.' },
    'patch-day': { title: 'Monthly patching', aliases: ['정기 점검'], body: '1. Snapshot\n2. Upgrade' },
    D1: { title: 'The laptop wins conflicts', topics: ['file-sync'] },
    D2: { title: 'Pause before a rebase', topics: ['file-sync'] },
    D3: { title: 'Announce downtime', from: 'T1.1' },
    D4: { title: 'Rotate the token yearly', topics: ['billing'] },
    D5: { title: 'Rotate the token weekly', topics: ['access'] },
    T1: { title: 'March round', topics: ['patch-day'], status: 'done' },
    'T1.1': { title: 'First half' },
    T2: { title: 'Onboard a colleague', topics: ['access'] },
  });

  test.each(['file-sync', 'File sync', 'mirror', 'the mirrors?'])('%s alone gives the bundle', (query) => {
    expect(store.ask(query).sort()).toEqual(['D1', 'D2']);
  });

  test('a topic named in passing does not', () => {
    expect(store.ask('the mirror has conflicts with my laptop')).toEqual(['D1']);
  });

  test.each(['patch-day', 'time for monthly patching again', '정기점검 시작하자'])(
    "%s gives the routine, and the decisions of its tasks' turns",
    (query) => {
      expect(store.context(query).routines.map(({ id }) => id)).toEqual(['patch-day']);
      expect(store.ask(query)).toEqual(['D3']);
    },
  );

  test("a folder with a routine's name does not ask for the routine", () => {
    expect(store.context('edit patch-day/hosts.txt', { profile: 'hook' }).routines).toEqual([]);
    expect(store.context('patch-day for sites/a', { profile: 'hook' }).routines).toHaveLength(1);
  });

  test("the current task's topics, and related ones, decide between equals", () => {
    expect(store.ask('rotate the token')[0]).toBe('D4');
    expect(store.ask('rotate the token', { currentTask: store.graph.find('T2') })[0]).toBe('D5');
    expect(store.ask('rotate the token of the mirror')[0]).toBe('D5');
    expect(store.ask('what is for lunch', { currentTask: store.graph.find('T2') })).toEqual([]);
  });

  test("a task's id gives the task and its decisions", () => {
    expect(store.context('redo T1.1').tasks.map(({ id }) => id)).toEqual(['T1.1']);
    expect(store.ask('redo T1.1')).toEqual(['D3']);
  });
});

test('after any edits, the answers are those of a fresh index and of a saved one', () => {
  const word = fc.constantFrom('nginx', 'reload', '방화벽을', 'firewall', 'edge', 'proxy_pass', 'ngnix', 'backup');
  const words = fc.array(word, { minLength: 1, maxLength: 3 });
  const text = words.map((each) => each.join(' '));
  const keys = fc.record({ title: text, body: text, keywords: words, aliases: words, topics: fc.subarray(['edge']) });
  const edit = fc.tuple(fc.constantFrom('D1', 'D2', 'D3', 'T1', 'edge'), fc.option(keys), text);
  const check = (edits) => {
    const live = storeOf({});
    const records = {};
    for (const [id, record, query] of edits) {
      if (record) records[id] = record;
      else delete records[id];
      if (record) live.set(id, record);
      else live.remove(id);
      const fresh = storeOf(Object.fromEntries(Object.entries(records).reverse()));
      const parts = fresh.index.snapshot();
      const saved = new SearchIndex(fresh.graph, (name) => ({
        length: parts[name].length,
        read: (offset, length) => parts[name].subarray(offset, offset + length),
      }));
      expect(live.context(query)).toEqual(fresh.context(query));
      expect(saved.findContext({ query, hosts: new Set() })).toEqual(fresh.context(query));
      expect(live.search(query)).toEqual(fresh.search(query));
    }
  };
  fc.assert(fc.property(fc.array(edit, { maxLength: 10 }), check), { numRuns: runs(40) });
});
