import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { open } from '../support/drive.js';
import { markdown, scratchProject } from '../support/scratch.js';

const VISION =
  '# Vision\n## Purpose\nSell tea.\n## Criteria\n- Helps buyers\n- Fits one server\n## Forbidden\n- Card numbers\n';
const SHOP = `## Stages
| Stage | The user sees | Logs to |
|---|---|---|
| cart | The total | php-fpm |
## Log routes
- php-fpm: errors only
## Gates
- A total of 0 skips payment
`;
const INTAKE = {
  symptom: '쿠폰 넣어줘',
  seen: 'A rival has them',
  event_time: 'unknown',
  observed_time: 'today',
  stage: 'cart',
};
const JUDGED = { id: 'T1', ...INTAKE, grounds: ['Buyers asked', 'One more table'], forbidden: 'none' };

function shop(files = {}) {
  const task = markdown({ title: 'Coupons', status: 'active', topics: ['shop'] });
  const project = scratchProject({ 'tasks/T1/task.md': task, 'vision.md': VISION, 'topics/shop.md': SHOP, ...files });
  return { project, ...open(project) };
}

describe('triage', () => {
  it.each([
    ['PASS', 'todo'],
    ['DEFER', 'postponed'],
    ['REJECT', 'obsolete'],
  ])('makes a task with the verdict %s %s, and logs the grounds', async (verdict, status) => {
    const { project, call } = shop();
    expect((await call('triage', { ...JUDGED, verdict })).text).toBe(`[T1] Coupons (${status})`);
    expect(project.read('tasks/T1/log.mac.md')).toContain('Helps buyers → Buyers asked<br>Fits one server → One more');
  });

  it.each([
    [{ symptom: null, seen: null, event_time: null, observed_time: null }, 'Intake comes first'],
    [{ stage: 'mail' }, 'not a stage of this system'],
    [{ grounds: ['Buyers asked'] }, 'in this order: 1. Helps buyers 2. Fits one server'],
    [{ grounds: ['1. Buyers asked', '1. And again'] }, '1 given, for 2'],
    [{ grounds: ['It is good', 'it is good'] }, 'only repeat others'],
    [{ grounds: ['yes', 'One more table'] }, 'bare yes or no'],
    [{ forbidden: null }, 'They are: Card numbers'],
    [{ forbidden: 'Card numbers' }, 'cannot pass'],
    [{ verdict: null }, 'There is no verdict'],
  ])('refuses %j, and writes nothing', async (change, told) => {
    const { project, call } = shop();
    const answer = await call('triage', { ...JUDGED, verdict: 'PASS', ...change });
    expect(answer).toMatchObject({ isError: true, text: expect.stringContaining(told) });
    expect(project.read('tasks/T1/task.md')).toContain('"active"');
    expect(existsSync(join(project.store, 'tasks/T1/log.mac.md'))).toBe(false);
  });

  it('shows what closing leaves untied, and leaves finished work alone', async () => {
    const { call } = shop({ 'tasks/T1/1/task.md': '# Schema', 'tasks/T2/task.md': markdown({ status: 'done' }) });
    expect((await call('triage', { ...JUDGED, verdict: 'REJECT' })).text).toContain('still open:\n[T1.1] Schema');
    expect((await call('triage', { ...JUDGED, id: 'T2', verdict: 'PASS' })).text).toContain('T2 is done already');
  });

  it('shares its intake with investigate', async () => {
    const { call } = shop();
    await call('triage', { id: 'T1', ...INTAKE });
    expect((await call('investigate', { id: 'T1' })).text).toContain('Intake: "쿠폰 넣어줘"; saw A rival has them');
  });
});

describe('vision.md', () => {
  const shown = async (vision) => (await shop({ 'vision.md': vision }).call('triage', { id: 'T1' })).text;

  it.each([
    ['headings', VISION],
    [
      'Korean headings',
      '# 비전\n## 목적\nSell tea.\n## 판단 기준\n1. Helps buyers\n2. Fits one server\n## 금지 영역\n* Card numbers',
    ],
    [
      'decomposed Korean and CRLF',
      '## 목적\r\nSell tea.\r\n## 기준\r\n- Helps buyers\r\n- Fits one server\r\n## 금지\r\n- Card numbers\r\n'.normalize(
        'NFD',
      ),
    ],
    [
      'labels',
      '**Purpose:** Sell tea.\n\nCriteria:\n- Helps buyers\n- Fits one server\n\n**Non-goals**\n- Card numbers\n\nNotes:\n- other',
    ],
    [
      'a table',
      '# Vision\nSell tea.\n## Criteria\n| # | Criterion |\n|-|-|\n| 1 | Helps buyers |\n| 2 | Fits one server |\n## Out of scope\nCard numbers\n## Notes\n- other',
    ],
    [
      'subheadings',
      '## Purpose\nSell tea.\n## Criteria\n### Helps buyers\n<!-- - hidden -->\n### Fits one server\n## Forbidden areas\n- Card numbers',
    ],
  ])('is read from %s', async (_, vision) => {
    expect(await shown(vision)).toContain(
      'Purpose: Sell tea.\nCriteria:\n1. Helps buyers\n2. Fits one server\nForbidden:\n- Card numbers\nThe system',
    );
  });

  it('may have a purpose alone', async () => {
    expect(await shown('## Purpose\nSell tea.')).toContain('Criteria:\n1. It serves the purpose.');
  });

  it('is asked for, with what to write, when it is missing or says nothing', async () => {
    expect(await shown('Some notes')).toMatch(/neither a purpose nor criteria.*"## Criteria"/);
    const { call } = open(scratchProject({ 'tasks/T1/task.md': '# A' }));
    expect((await call('triage', { id: 'T1' })).text).toMatch(/There is no .workgraph\/vision.md.*"## Purpose"/);
  });
});

describe("a topic's tables", () => {
  const intake = (files, more) => shop(files).call('investigate', { id: 'T1', ...INTAKE, ...more });

  it('are returned by the intake', async () => {
    expect((await intake()).text).toContain(
      'Stages:\n- cart; The user sees: The total; Logs to: php-fpm\nLog routes:\n- php-fpm: errors only\nGates:\n- A total of 0 skips payment',
    );
  });

  it.each([
    '## 단계\n| 번호 | 단계 | 화면 |\n|-|-|-|\n| 1 | `cart` | 합계 |\n| 2 | **pay** | 결제창 |',
    '## 1. Stages (what the user sees)\n1. cart — the total\n2. **pay** the card form\n   - logs to php-fpm',
    'The flow.\n\n| Stage | Logs |\n|-|-|\n| cart | a |\n| pay | b |\n\n## Routes\n- /api',
    '## Stages\n- cart\n- pay\n\n| Log route | Holds |\n|-|-|\n| syslog | all |',
    '## Stages\n### cart\n- sees: the total\n### pay\n- sees: the card form',
  ])('are read from %j', async (topic) => {
    expect((await intake({ 'topics/shop.md': topic }, { stage: 'mail' })).text).toContain('Use one of: cart, pay.');
  });

  it("bind a task's turns, and a task with no topic, but not another system's task", async () => {
    const files = {
      'tasks/T1/1/task.md': '# A',
      'tasks/T2/task.md': '# B',
      'tasks/T3/task.md': markdown({ topics: ['mail'] }),
    };
    for (const id of ['T1.1', 'T2']) expect((await intake(files, { id, stage: 'queue' })).isError).toBe(true);
    expect((await intake(files, { id: 'T3', stage: 'queue' })).text).toContain('under "## Stages" or "## Log routes"');
  });

  it('stay within the budget when they are long', async () => {
    const rows = Array.from({ length: 2000 }, (_, at) => `- stage${at}: a screen`).join('\n');
    const { text } = await intake({ 'topics/shop.md': `## Stages\n${rows}\n## Gates\n- last` }, { stage: 'stage1999' });
    expect(text).toMatch(/\d+ more: read_records has them\.\nGates:\n- last\n/);
  });
});

describe('investigate', () => {
  it('takes an intake and a hypothesis in one call, or neither', async () => {
    const { call } = shop();
    const both = { id: 'T1', ...INTAKE, class: 'cache', mechanism: 'A stale total' };
    expect((await call('investigate', both)).isError).toBe(true);
    expect((await call('investigate', { id: 'T1' })).text).toContain('Next: Give symptom');
    expect((await call('investigate', { ...both, test: 'Flush' })).text).toContain('Recorded hypothesis: H1.');
  });

  it('refuses arguments that no action would record', async () => {
    const { call } = shop();
    await call('investigate', { id: 'T1', ...INTAKE });
    expect((await call('investigate', { id: 'T1', hypothesis: 'H1', evidence: 'x' })).text).toContain('no action');
  });
});
