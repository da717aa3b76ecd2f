import { describe, expect, it } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/model/config.ts';
import { conceptReader } from '../../src/search/analysis/concepts.ts';
import { intakeEntry } from '../../src/toolsets/diagnosis/intake.ts';
import { investigationOf } from '../../src/toolsets/diagnosis/investigation.ts';
import { Likeness } from '../../src/toolsets/diagnosis/likeness.ts';
import { nextStep, stepEntry } from '../../src/toolsets/diagnosis/rules.ts';
import { hostLog, refusalOf, sync } from './logs.js';

const rows = (...names) => names.map((name) => ({ name, text: name }));
const system = { stages: rows('cart', '2. 결제 (payment)'), routes: rows('access.log', 'php-fpm'), gates: [] };
const vocabulary = [
  { term: 'gateway', aliases: ['PG사'] },
  { term: 'price', aliases: ['가격'] },
];
const likeness = new Likeness(conceptReader({ vocabulary, config: DEFAULT_CONFIG }));
const INTAKE = {
  symptom: 'The total is wrong',
  seen: 'The cart shows 0 won',
  event_time: 'unknown',
  observed_time: '09:10',
  stage: 'cart',
};
const STALE = {
  class: 'cache',
  mechanism: 'Redis serves a stale price after the product is updated',
  test: 'Flush it',
};

const intake = (on, more) => on.add(intakeEntry(investigationOf(on.log), system, { ...INTAKE, ...more }));
const act = (on, action, more) =>
  on.add(stepEntry({ state: investigationOf(on.log), system, likeness, host: on.host }, { action, ...more })).fields;
const suppose = (on, name, more) =>
  act(on, 'hypothesis', { class: name, mechanism: name, test: `probe ${name}`, ...more }).hypothesis;
const next = (on) => nextStep(investigationOf(on.log));

function begun(more) {
  const mac = hostLog();
  intake(mac, more);
  return mac;
}

function failClass(on, name) {
  act(on, 'fix', { hypothesis: suppose(on, name), text: `changed ${name}` });
  act(on, 'failed', { evidence: 'total: 0' });
}

describe('intake', () => {
  it('comes first, unless skipping it is declared with a reason', () => {
    const mac = hostLog();
    const skip = (skip_intake) => mac.add(intakeEntry(investigationOf(mac.log), system, { skip_intake }));
    expect(refusalOf(() => suppose(mac, 'dns'))).toMatch(/^Intake comes first.*skip_intake/);
    expect(refusalOf(() => skip('true'))).toContain('needs a reason');
    skip('A failing test, with no reporter');
    expect(suppose(mac, 'dns')).toBe('H1');
  });

  it.each(Object.keys(INTAKE))('needs %s', (name) => {
    expect(refusalOf(() => begun({ [name]: undefined }))).toContain(`Send it again with ${name} (`);
  });

  it('keeps what was seen apart from the symptom, and the event before its observation', () => {
    expect(refusalOf(() => begun({ seen: 'the total is wrong.' }))).toContain('only repeats the symptom');
    const times = { event_time: '2026-01-05T10:00+09:00', observed_time: '2026-01-05T00:30Z' };
    expect(refusalOf(() => begun(times))).toContain('event_time is after observed_time');
    expect(begun({ ...times, observed_time: '2026-01-05T01:30Z' }).log).toHaveLength(1);
  });

  it('takes only a stage of the table, by any part of its name', () => {
    expect(refusalOf(() => begun({ stage: 'carts' }))).toMatch(/nearest is "cart".*Use one of: cart, 2\. 결제/);
    for (const stage of ['Payment', '결제', '2'])
      expect(begun({ stage }).log[0].fields.stage).toBe('2. 결제 (payment)');
  });

  it('is not recorded twice when a later call repeats it', () => {
    expect(intake(begun())).toBeUndefined();
    expect(intake(begun(), { regression: 'none' }).fields.regression).toBe('none');
  });
});

describe('a hypothesis', () => {
  it.each(['class', 'mechanism', 'test'])('needs a %s', (name) => {
    expect(refusalOf(() => suppose(begun(), 'dns', { [name]: ' ' }))).toContain(`with ${name} (`);
  });

  it('needs a test of its own', () => {
    const mac = begun();
    suppose(mac, 'dns', { test: 'Reload the page' });
    expect(refusalOf(() => suppose(mac, 'disk', { test: 'reload the page.' }))).toContain('H1 has the same test');
  });

  it('is confirmed or refuted by evidence alone', () => {
    const mac = begun();
    suppose(mac, 'dns');
    expect(refusalOf(() => act(mac, 'refuted'))).toContain('evidence (');
    suppose(mac, 'disk');
    expect(refusalOf(() => act(mac, 'refuted', { evidence: 'NOERROR' }))).toContain('one of H1, H2');
  });
});

describe('a rejected hypothesis', () => {
  function refuted() {
    const mac = begun();
    act(mac, 'hypothesis', STALE);
    act(mac, 'refuted', { evidence: 'GET price:7 gives 12000' });
    return mac;
  }

  it.each([
    ['in other words', { class: 'Caching', mechanism: 'An old copy outlives the edit' }],
    ['under a narrower class', { class: 'object cache', mechanism: 'An old copy outlives the edit' }],
    ['under another class', { class: 'data', mechanism: 'After product updates, outdated prices are served by Redis' }],
    ['with its class in Korean', { class: '캐시', mechanism: '예전 값이 남아 있다' }],
    [
      'all in Korean, through the glossary and the vocabulary',
      { class: '데이터', mechanism: '상품을 업데이트한 뒤에도 레디스가 오래된 가격을 준다' },
    ],
  ])('does not return %s', (_, hypothesis) => {
    expect(refusalOf(() => suppose(refuted(), 'x', hypothesis))).toContain('This brings back H1 (cache, refuted)');
  });

  it.each([
    { class: 'rounding', mechanism: 'The price is cast to an integer before tax' },
    { class: 'permission', mechanism: 'Guests may not read the product table, so the total is wrong' },
    { class: '네트워크', mechanism: '레디스 연결이 타임아웃으로 끊긴다' },
  ])('does not hold back another: $mechanism', (hypothesis) => {
    expect(suppose(refuted(), 'x', hypothesis)).toBe('H2');
  });

  it('returns only with evidence that was not known', () => {
    const mac = refuted();
    for (const evidence of ['get price:7 gives 12000', '12000 price', INTAKE.seen, STALE.mechanism]) {
      expect(refusalOf(() => act(mac, 'hypothesis', { ...STALE, evidence }))).toContain('evidence is nothing new');
    }
    const evidence = 'GET price:8 gives 12000';
    act(mac, 'evidence', { evidence });
    expect(act(mac, 'hypothesis', { ...STALE, evidence })).toMatchObject({ hypothesis: 'H2', returns: 'H1' });
  });

  it.each(['confirmed', 'fix'])('takes no action %s', (action) => {
    const step = { hypothesis: 'h1', text: 'flush', evidence: 'x' };
    expect(refusalOf(() => act(refuted(), action, step))).toContain('H1 is rejected');
  });
});

describe('fixes', () => {
  it.each([
    ['config', '설정'],
    ['gateway', 'PG사'],
    ['race condition', 'race'],
    ['permissions', 'file permission'],
  ])('are one a class: %s and %s', (first, second) => {
    const mac = begun();
    failClass(mac, first);
    const hypothesis = suppose(mac, second, { evidence: 'errno 13' });
    expect(refusalOf(() => act(mac, 'fix', { hypothesis, text: 'again' }))).toContain('One fix per class');
    act(mac, 'person-answered', { hypothesis: 'H1', text: 'Try once more' });
    expect(act(mac, 'fix', { hypothesis, text: 'again' }).hypothesis).toBe('H2');
  });

  it('cannot dodge a strike by leaving out the result, or by calling it a refutation', () => {
    const mac = begun();
    act(mac, 'fix', { hypothesis: suppose(mac, 'dns'), text: 'new resolver' });
    expect(refusalOf(() => act(mac, 'refuted', { evidence: 'total: 0' }))).toContain('fixed or failed');
    const other = { hypothesis: suppose(mac, 'disk'), text: 'freed space' };
    expect(refusalOf(() => act(mac, 'fix', other))).toContain('no result yet');
  });

  it('stop after three failed classes, until the person has answered', () => {
    const mac = begun();
    expect(refusalOf(() => act(mac, 'person-answered', { text: 'go on' }))).toContain('Nothing waits');
    for (const name of ['dns', 'disk', 'locale']) failClass(mac, name);
    intake(mac, { seen: 'A new intake clears nothing' });
    expect(refusalOf(() => suppose(mac, 'tax'))).toMatch(/^3 strikes.*ask/);
    act(mac, 'person-answered', { text: 'Look at the tax plugin' });
    expect(suppose(mac, 'tax')).toBe('H4');
  });

  it('end the search, unless the symptom comes back', () => {
    const mac = begun();
    act(mac, 'fix', { hypothesis: suppose(mac, 'dns'), text: 'new resolver' });
    act(mac, 'fixed', { evidence: 'total: 12000' });
    expect(refusalOf(() => suppose(mac, 'tax'))).toContain('recorded as fixed');
    act(mac, 'failed', { evidence: 'total: 0' });
    expect(investigationOf(mac.log)).toMatchObject({ isSolved: false, strikes: 1 });
  });
});

describe("the person's rejection", () => {
  it('is a strike', () => {
    const mac = begun();
    for (const name of ['dns', 'disk']) failClass(mac, name);
    suppose(mac, 'tax');
    expect(act(mac, 'person-rejected', { text: '그거 아니야' }).hypothesis).toBe('H3');
    expect(next(mac)).toMatch(/^Stop/);
  });

  it('forces a new intake the second time, which can be neither skipped nor copied', () => {
    const mac = begun();
    for (const name of ['dns', 'disk']) act(mac, 'person-rejected', { hypothesis: suppose(mac, name), text: 'No' });
    expect(refusalOf(() => suppose(mac, 'tax'))).toContain('A new intake');
    expect(refusalOf(() => intake(mac))).toContain('the old intake again');
    expect(refusalOf(() => intake(mac, { symptom: undefined, skip_intake: 'known' }))).toContain('cannot be skipped');
    intake(mac, { seen: 'The receipt mail says 0 won', stage: 'payment' });
    expect(suppose(mac, 'tax')).toBe('H3');
    expect(investigationOf(mac.log).strikes).toBe(2);
  });
});

describe('a regression', () => {
  const fix = (on) => act(on, 'fix', { hypothesis: 'H1', text: 'revert' });

  it.each(['none', 'unknown', 'a1b2c3d..e4f5a6b', 'a1b2c3d or e4f5a6b', '없음'])(
    'with culprit %s must consider a collision',
    (regression) => {
      const mac = begun({ regression });
      suppose(mac, 'dns');
      expect(refusalOf(() => fix(mac))).toContain('two sound designs colliding');
      expect(refusalOf(() => suppose(mac, 'collision', { designs: ['lazy totals'] }))).toContain('two, each sound');
      suppose(mac, 'collision', { designs: ['lazy totals', 'page caching'] });
      expect(fix(mac).hypothesis).toBe('H1');
    },
  );

  it('need not, once one commit is found guilty', () => {
    const mac = begun({ regression: 'none' });
    suppose(mac, 'dns');
    act(mac, 'evidence', { evidence: 'a1b2c3d is the first bad commit', regression: 'a1b2c3d Use the new resolver' });
    expect(fix(mac).hypothesis).toBe('H1');
  });
});

describe('"nothing in the log"', () => {
  it.each([
    'Nothing in the log',
    'no errors in error.log',
    'The logs are clean',
    'it was never logged',
    "the log doesn't show the request",
    'The order does not appear in the access log',
    'journalctl shows nothing',
    'grep found 0 matches in app.log',
    '로그에 아무것도 없음',
    'error.log에 안 찍힘',
    'ログに何もない',
  ])('needs its route: %s', (evidence) => {
    expect(refusalOf(() => act(begun(), 'evidence', { evidence }))).toMatch(/route \(.*route_carries \(/);
  });

  it.each([
    'error.log: connect() failed (111: Connection refused)',
    'open /var/log/app.log: No such file or directory',
    '로그인 버튼이 없다',
    'nothing is listening on 8081',
  ])('is not read into: %s', (evidence) => {
    expect(act(begun(), 'evidence', { evidence }).evidence).toBe(evidence);
  });

  it('is not read into a flag that a model filled without meaning it', () => {
    const mac = begun({ regression: 'no' });
    suppose(mac, 'dns');
    act(mac, 'confirmed', { evidence: 'SERVFAIL', route_carries: false });
    expect(investigationOf(mac.log)).toMatchObject({ evidence: [INTAKE.seen, 'SERVFAIL'], lacksCulprit: false });
  });

  it('decides only in a listed route that would carry the event', () => {
    const mac = begun();
    suppose(mac, 'dns');
    const silence = { evidence: 'Nothing in the log', route: 'access.log' };
    expect(refusalOf(() => act(mac, 'refuted', silence))).toContain('with route_carries (');
    expect(refusalOf(() => act(mac, 'refuted', { ...silence, route: 'syslog' }))).toContain('not a log route');
    expect(refusalOf(() => act(mac, 'refuted', { ...silence, route_carries: false }))).toContain('shows nothing');
    act(mac, 'evidence', { ...silence, route_carries: false });
    expect(investigationOf(mac.log).evidence).toEqual([INTAKE.seen]);
    expect(act(mac, 'refuted', { ...silence, route_carries: true }).hypothesis).toBe('H1');
  });
});

it('two hosts that each made an H1 keep their own verdicts, whatever their clocks say', () => {
  const mac = begun();
  const vps = hostLog('vps', { clock: 3, log: mac.log });
  suppose(mac, 'dns');
  failClass(vps, 'disk');
  sync(mac, vps);
  expect(refusalOf(() => act(mac, 'confirmed', { hypothesis: 'H1', evidence: 'x' }))).toContain('Say which');
  act(vps, 'confirmed', { hypothesis: 'H1@mac', evidence: 'SERVFAIL' });
  const statuses = investigationOf(vps.log).hypotheses.map(({ host, status }) => `${host} ${status}`);
  expect(statuses.sort()).toEqual(['mac confirmed', 'vps failed']);
  expect(next(vps)).toContain('hypothesis H1@mac');
});
