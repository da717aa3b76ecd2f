import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../src/answers/budget.ts';
import { applicableDecisions } from '../../src/graph/applicable.ts';
import { ChainEnds, reach } from '../../src/graph/walk.ts';
import { estimateTokens } from '../../src/model/tokens.ts';
import { open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';
import { storeOf } from './store.js';

const agentOf = (decisions) =>
  open(
    scratchProject(
      Object.fromEntries(decisions.map(({ body, ...keys }, at) => [`decisions/D${at + 1}.md`, markdown(keys, body)])),
    ),
  );
const UPLOADS = { title: 'Uploads are limited to 20 MB', body: 'Set in the proxy.' };
const BACKUPS = { title: 'Back up nightly', keywords: ['restic'] };

describe('terms', () => {
  test('bring a decision that the request alone does not, in both tools', async () => {
    const agent = agentOf([UPLOADS, BACKUPS]);
    for (const tool of ['get_context', 'search_workgraph']) {
      expect((await agent.call(tool, { query: '사진이 깨져' })).ids).toEqual([]);
      expect((await agent.call(tool, { query: '사진이 깨져', terms: 'upload size limit' })).ids).toEqual(['D1']);
    }
  });

  test('are ranked, and fire no keyword', () => {
    const [{ reasons }] = storeOf({ D1: BACKUPS }).context('save it', { terms: 'restic snapshot' }).decisions;
    expect(reasons.map(({ kind }) => kind)).toEqual(['word']);
  });
});

describe('asks', () => {
  test('are searched and never served, while examples stay unindexed', async () => {
    const agent = agentOf([{ ...UPLOADS, asks: ['사진이 안 올라가'], examples: ['zebra crossing'] }, BACKUPS]);
    const { ids, text } = await agent.call('get_context', { query: '사진이 안 올라가요' });
    expect(ids).toEqual(['D1']);
    expect(text).not.toContain('사진');
    expect((await agent.call('search_workgraph', { query: 'zebra' })).ids).toEqual([]);
  });

  test('match one at a time, and go when they are removed', () => {
    const store = storeOf({
      D1: { title: 'First', asks: ['walrus seal', 'igloo tent', 'kayak boat'] },
      D2: { title: 'Second', asks: ['seal tent boat', 'walrus igloo kayak'] },
    });
    expect(store.search('walrus igloo kayak')).toEqual(['D2', 'D1']);
    store.set('D2', { title: 'Second', asks: ['seal'] });
    store.remove('D1');
    expect(store.search('walrus igloo kayak')).toEqual([]);
  });
});

test('near misses share one short line, and start no line with their id', async () => {
  const title = (at) => `Rotate key ${at} · the long way round, as the old handbook of the second office says to`;
  const agent = agentOf(Array.from({ length: 14 }, (_, at) => ({ title: title(at) })));
  const { ids, text } = await agent.call('get_context', { query: 'rotate the key' });
  const lines = text.match(/^Maybe: .*/gm);
  const named = lines[0]
    .slice('Maybe: '.length)
    .split(' · ')
    .map((item) => item.split(' ')[0]);
  expect([ids.length, lines.length]).toEqual([5, 1]);
  expect(named.length).toBeLessThanOrEqual(5);
  expect(named.filter((id) => ids.includes(id) || !/^D\d+$/.test(id))).toEqual([]);
  expect(estimateTokens(lines[0])).toBeLessThanOrEqual(110);
  expect((await agent.call('get_context', { query: 'recommend a novel' })).text).not.toContain('Maybe');
});

describe('words', () => {
  const store = storeOf({
    D1: { title: '인증서는 acme.sh로 갱신한다' },
    D2: { title: 'Restart PHP after a deploy', body: 'Otherwise the proxy answers 502.' },
    D3: { title: 'Removing files needs a backup first' },
    D4: { title: 'Dashboards live in git', body: 'Grafana reads them at start.' },
  });

  test.each([
    ['인증서 만료', 'D1'],
    ['블로그 안떠 502', 'D2'],
    ['grafana is acting weird again lol', 'D4'],
    ["Removes files 'junk1', 'junk2'", 'D3'],
    ['remove the files old.tar.gz and /srv/zebra/quux', 'D3'],
  ])('unknown words and values do not cancel the known one in "%s"', (query, id) => {
    expect([store.ask(query)[0], store.ask(query, { profile: 'hook' })[0]]).toEqual([id, id]);
  });

  test.each([
    ['프로파일러', '파일'],
    ['파일럿', '파일'],
    ['포트폴리오', '포트'],
    ['로그인', '로그'],
  ])('the loanword %s and %s do not find each other', (loanword, inner) => {
    const both = storeOf({ D1: { title: `${loanword} 규칙` }, D2: { title: `${inner} 규칙` } });
    expect([both.search(loanword), both.search(inner)]).toEqual([['D1'], ['D2']]);
  });

  test.each(['원본파일', '로그파일'])('the compound %s is still found by its word', (compound) => {
    expect(storeOf({ D1: { title: `${compound} 보관` } }).search('파일')).toEqual(['D1']);
    expect(storeOf({ D1: { title: '파일 보관' } }).search(compound)).toEqual(['D1']);
  });

  test('a long prompt fires the rarest keywords of a large store first', () => {
    const common = Array.from({ length: 300 }, (_, at) => [`D${at + 2}`, { title: 'Rule', keywords: ['server'] }]);
    const large = storeOf({ D1: BACKUPS, ...Object.fromEntries(common) });
    expect(large.fired('server')).toHaveLength(300);
    expect(large.fired('restic on the server')).toEqual(['D1']);
  });
});

describe('successors and refinements', () => {
  test('one exception brings the rule and its other exceptions', () => {
    const { graph, ask } = storeOf({
      D1: { title: 'Rule' },
      D2: { title: 'One', refines: ['D1'], paths: ['a/**'] },
      D3: { title: 'Other', refines: ['D1'] },
    });
    expect(applicableDecisions(graph, [graph.find('D2')], new Set()).map(({ id }) => id)).toEqual(['D2', 'D1', 'D3']);
    expect(ask('', { paths: ['a/b'] })).toEqual(['D2', 'D1', 'D3']);
  });

  test('a long chain is followed in a linear number of steps', () => {
    let steps = 0;
    const ends = new ChainEnds((node) => {
      steps++;
      return node < 20_000 ? [node + 1] : [];
    });
    expect(new Set(Array.from({ length: 20_000 }, (_, node) => [...ends.of(node)]).flat())).toEqual(new Set([20_000]));
    expect(steps).toBeLessThan(50_000);
  });

  test('the ends of any graph are the nodes that nothing leads away from', () => {
    const graphs = fc.array(fc.array(fc.nat(6), { maxLength: 2 }), { minLength: 7, maxLength: 7 });
    const property = fc.property(graphs, (edges) => {
      const step = (node) => edges[node];
      const ends = new ChainEnds(step);
      const isEnd = (node) => [...reach(node, step)].every((later) => reach(later, step).has(node));
      for (const node of edges.keys())
        expect(ends.of(node)).toEqual(new Set([node, ...reach(node, step)].filter(isEnd)));
    });
    fc.assert(property, { seed: 3 });
  });

  test('a proposal would replace a decision, and a rejected one does nothing to it', async () => {
    const successor = (status) => ({ title: status, status, supersedes: ['D1'] });
    const agent = agentOf([BACKUPS, successor('proposed'), successor('rejected')]);
    const { text } = await agent.call('read_records', { ids: ['D1'] });
    expect(text).toContain('would_be_replaced_by: D2');
    expect(text).not.toMatch(/superseded|D3/);
  });
});

describe('budgets', () => {
  test('any text is cut to a start that fits any share of any budget', () => {
    const texts = fc
      .tuple(fc.string({ unit: 'grapheme', minLength: 1 }), fc.nat(600))
      .map(([unit, times]) => unit.repeat(times));
    const property = fc.property(
      texts,
      fc.nat(9000),
      fc.double({ min: 0.01, max: 1, noNaN: true }),
      (text, tokens, share) => {
        const start = new Budget(tokens).part(share).takeStart(text);
        expect(text.startsWith(start)).toBe(true);
        expect(estimateTokens(start)).toBeLessThanOrEqual(tokens * share);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('two very long decisions are answered', async () => {
    const long = { title: 'nginx rule', body: 'Reload it gently. '.repeat(1700) };
    expect((await agentOf([long, long]).call('get_context', { query: 'nginx', budget: 8000 })).ids).toEqual([
      'D1',
      'D2',
    ]);
  });
});
