import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { parseTaskList } from '../../src/importers/formats/workspace/list.ts';
import { importing } from './importing.js';

const read = (text) => [...parseTaskList(text).tasks.values()].map(({ id, title, status }) => [id, title, status]);

const KEPT = ', so it is kept as a memo';

describe('a line of a task list', () => {
  test.each([
    ['T1    [완료] NGINX 구성', 'T1', 'NGINX 구성', 'done'],
    ['t01.b: Limit logins (In Progress)', 'T1.B', 'Limit logins', 'active'],
    ['T1-B Limit logins', 'T1.B', 'Limit logins', undefined],
    ['T-7 Renew certs - on hold', 'T7', 'Renew certs', 'postponed'],
    ['T3. Tune rules', 'T3', 'Tune rules', undefined],
    ['T3) Tune rules ... DONE', 'T3', 'Tune rules', 'done'],
    ['T3.nginx tuning', 'T3', 'nginx tuning', undefined],
    ['T3 - .htaccess cleanup', 'T3', '.htaccess cleanup', undefined],
    ['- [x] T10 Sync files', 'T10', 'Sync files', 'done'],
    ['* [ ] **T10** Sync files', 'T10', 'Sync files', 'todo'],
    ['- [x] T10 Sync files (cancelled)', 'T10', 'Sync files', 'obsolete'],
    ['T10 [x] Sync files', 'T10', 'Sync files', 'done'],
    ['T10 [ ] Sync files', 'T10', 'Sync files', 'todo'],
    ['12. T4 Backups: blocked', 'T4', 'Backups', 'blocked'],
    ['3) [T4] Backups', 'T4', 'Backups', undefined],
    ['1.2. T4.2 Backups', 'T4.2', 'Backups', undefined],
    ['- [T4](T4/README.md) Backups', 'T4', 'Backups', undefined],
    ['## T4 — Backups — done', 'T4', 'Backups', 'done'],
    ['  └─ T4.1 Restore test', 'T4.1', 'Restore test', undefined],
    ['✅ T5 Firewall', 'T5', 'Firewall', 'done'],
    ['☐ T5 Firewall', 'T5', 'Firewall', 'todo'],
    ['T5 🚧 Firewall', 'T5', 'Firewall', 'active'],
    ['T5 Firewall ⏸️', 'T5', 'Firewall', 'postponed'],
    ['T5 Firewall ✅ 완료', 'T5', 'Firewall', 'done'],
    ['[완료] T5 방화벽', 'T5', '방화벽', 'done'],
    ['DONE T5 Firewall', 'T5', 'Firewall', 'done'],
    ['T5 DONE Firewall', 'T5', 'Firewall', 'done'],
    ['T5 완료 방화벽 설정', 'T5', '방화벽 설정', 'done'],
    ['T5  done  Firewall', 'T5', 'Firewall', 'done'],
    ['T5 방화벽 설정 진행 중', 'T5', '방화벽 설정', 'active'],
    ['T5 Firewall #done', 'T5', 'Firewall', 'done'],
    ['T5 Firewall, status: done', 'T5', 'Firewall', 'done'],
    ['T5 Firewall (완료 2024-03-01)', 'T5', 'Firewall', 'done'],
    ['T5 Firewall - blocked: waiting for DNS', 'T5', 'Firewall', 'blocked'],
    ['T5 Firewall - blocked by T4', 'T5', 'Firewall', 'blocked'],
    ['2024-03-01 T5 Firewall', 'T5', 'Firewall', undefined],
    ['Ｔ６　証明書の更新【完了】', 'T6', '証明書の更新', 'done'],
    ['T6：証明書の更新（進行中）', 'T6', '証明書の更新', 'active'],
    ['~~T7 Old proxy~~', 'T7', 'Old proxy', 'obsolete'],
    ['T7 Replace ~~Apache~~ the proxy', 'T7', 'Replace ~~Apache~~ the proxy', undefined],
    ['Old proxy (T7)', 'T7', 'Old proxy', undefined],
    ['T8\tGeoIP review\ttodo', 'T8', 'GeoIP review', 'todo'],
    ['T8\t완료\tGeoIP review', 'T8', 'GeoIP review', 'done'],
    ['T8 GeoIP review\t\t[done]', 'T8', 'GeoIP review', 'done'],
    ['| 1 | T8 | GeoIP review | ✅ |', 'T8', 'GeoIP review', 'done'],
    ['T8 | GeoIP review | 보류', 'T8', 'GeoIP review', 'postponed'],
    ['T8,"GeoIP, again",done', 'T8', 'GeoIP, again', 'done'],
    ['\u001b[32mT8 GeoIP review\u001b[0m', 'T8', 'GeoIP review', undefined],
    ['T9 Keep port 443 open', 'T9', 'Keep port 443 open', undefined],
    ['- [ ] T9 알림: 백업이 완료', 'T9', '알림: 백업이 완료', 'todo'],
    ['T9 Open port 443', 'T9', 'Open port 443', undefined],
    ['T9 Ports (open) review', 'T9', 'Ports (open) review', undefined],
    ['T5 방화벽 완료!', 'T5', '방화벽', 'done'],
    ['T5 방화벽 완료 3/2', 'T5', '방화벽', 'done'],
    ['T5 방화벽 설정완료', 'T5', '방화벽 설정', 'done'],
    ['T5 방화벽 - 작업 완료', 'T5', '방화벽', 'done'],
    ['T5 방화벽 (2025-01-02 완료)', 'T5', '방화벽', 'done'],
    ['T5 방화벽 (진행중 -> 완료)', 'T5', '방화벽', 'done'],
    ['T5 방화벽 [테스트중]', 'T5', '방화벽', 'active'],
    ['T5 방화벽 미완료', 'T5', '방화벽', 'todo'],
    ['T5 Firewall ...... [ OK ]', 'T5', 'Firewall', 'done'],
    ['T5 Firewall  // on hold', 'T5', 'Firewall', 'postponed'],
    ['T5 Firewall # done', 'T5', 'Firewall', 'done'],
    ['Task 5: Firewall', 'T5', 'Firewall', undefined],
    ['T9 방화벽 일부 완료', 'T9', '방화벽 일부 완료', undefined],
    ['T9 방화벽 설정미완료', 'T9', '방화벽 설정미완료', undefined],
    ['T9 Migration not done', 'T9', 'Migration not done', undefined],
    ['T9 nginx: open 443 to the world', 'T9', 'nginx: open 443 to the world', undefined],
    ['T9 [urgent] Pipe `a | b` safely', 'T9', '[urgent] Pipe `a | b` safely', undefined],
    ['T9', 'T9', '', undefined],
  ])('%s', (line, ...expected) => {
    expect(read(line)).toEqual([expected]);
  });

  test.each([
    ['Move to t3.small machines', KEPT],
    ['see T1/reload.sh', ''],
    ['T1은 끝났다', KEPT],
    ['TLS notes', ''],
    ['after T1 we rest', KEPT],
  ])('states no task, and is reported: %s', (line, fate) => {
    expect(parseTaskList(`\n${line}`)).toMatchObject({
      tasks: new Map(),
      unread: [`line 2: no task id in "${line}"${fate}`],
    });
  });
});

describe('a whole list', () => {
  test("follows a table's header, and keeps its other columns", () => {
    const { tasks, unread } = parseTaskList(
      '| 상태 | ID | 담당 | 제목 |\n|---|---|---|---|\n| 완료 | T1 | ops | Open |\n| 몰라 | T2 | | Backups |',
    );
    expect(unread).toEqual([]);
    expect(tasks.get('T1')).toMatchObject({ title: 'Open', status: 'done', remarks: ['담당: ops'] });
    expect(tasks.get('T2')).toMatchObject({ status: undefined, remarks: ['상태: 몰라'] });
    expect(tasks.get('T2').note).toContain('"몰라" was not understood');
  });

  test('reads a quoted cell that spans lines', () => {
    const text = 'id,title,status\nT1,"Proxy\nsetup",done\nstray\nT2,Backups,todo';
    expect(read(text)).toEqual([
      ['T1', 'Proxy setup', 'done'],
      ['T2', 'Backups', 'todo'],
    ]);
    expect(parseTaskList(text).unread).toEqual([`line 4: no task id in "stray"${KEPT}`]);
  });

  test('gives the status of a heading to the lines under it, until the next heading', () => {
    const statuses = read('## Done\nT1 a\nT2 b (보류)\n\n보류:\n- [ ] T3 c\n## Servers\nT4 d').map((task) => task[2]);
    expect(statuses).toEqual(['done', 'postponed', 'postponed', undefined]);
  });

  test('keeps indented lines with their task, and reports a second line for one id', () => {
    const { tasks, unread } = parseTaskList('T1 Proxy\n    - three sites\nT1 Proxy again');
    expect(tasks.get('T1').remarks).toEqual(['- three sites']);
    expect(unread).toEqual(['line 3: T1 is already listed above: "T1 Proxy again"']);
  });

  test.each(['## 완료된 작업', 'Completed tasks:', '[완료 목록]', '## 완료 (2025-03)', '## Done\n### Web'])(
    'takes a status from the heading %j',
    (heading) => {
      expect(read(`${heading}\nT1 a`)).toEqual([['T1', 'a', 'done']]);
    },
  );

  test("ends a heading's status at words that open another group", () => {
    expect(read('완료\nT1 a\n\n생각해 볼 것\nT2 b').map((task) => task[2])).toEqual(['done', undefined]);
  });

  test('gives a title or a status on the lines under a task to that task alone', () => {
    expect(read('T1\n제목: 프록시\n상태: 완료\n\nT2 b\n  done: one half\nT3\n  Backups\n  - 보류')).toEqual([
      ['T1', '프록시', 'done'],
      ['T2', 'b', undefined],
      ['T3', 'Backups', 'postponed'],
    ]);
  });

  test("does not take a remark that starts with an id for that task's line", () => {
    const { tasks, unread } = parseTaskList('T2 TLS\n  T3 끝나고 진행\nT3 백업 (완료)');
    expect(tasks.get('T2').remarks).toEqual(['T3 끝나고 진행']);
    expect(tasks.get('T3')).toMatchObject({ title: '백업', status: 'done' });
    expect(unread).toEqual([]);
  });

  test('reads a line for several tasks', () => {
    expect(read('- [x] T1~T3 Audit\nT5, T7 Logs').map(String)).toEqual([
      ...['T1,Audit,done', 'T2,Audit,done', 'T3,Audit,done'],
      ...['T5,Logs,', 'T7,Logs,'],
    ]);
  });

  test.each(['1. Proxy - done\n2025-01-02 was a bad day', '| No | Title | Status |\n| 1 | Proxy | done |'])(
    'takes the numbers for ids where there are no others: %j',
    (text) => {
      expect(read(text)).toEqual([['T1', 'Proxy', 'done']]);
    },
  );

  test('reports a row with no id, which is neither a header nor the task that it mentions', () => {
    const { tasks, unread } = parseTaskList(
      '| ID | Task | Status | Notes |\n| T1 | a | Done | |\n| 2 | b | Done | |\n| - | c | Todo | T9 |\n| - | d | Done | |',
    );
    expect([...tasks.keys()]).toEqual(['T1']);
    expect(unread).toHaveLength(3);
  });

  test('points out a line with no known status among lines that have one', () => {
    expect(parseTaskList('T1 a (완료)\nT2 b (망함)').tasks.get('T2').note).toBe('no status was read from its line');
    expect(parseTaskList('T1 a\nT2 b').tasks.get('T2').note).toBeUndefined();
  });

  test('neither keeps nor quotes a line with a credential', () => {
    const { tasks, unread } = parseTaskList('T1 Proxy\n  db password: q8Zr4kLm20x');
    expect(tasks.get('T1').remarks).toEqual([]);
    expect(unread).toEqual(['line 2: likely a secret: it holds a password or token']);
  });

  const text = '작업 목록\r\nT1 [완료] 방화벽 설정\r\n';
  test.each([
    ['UTF-8 with a BOM', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['CP949', iconv.encode(text, 'cp949')],
    ['decomposed Hangul', text.normalize('NFD')],
    ['CR line endings', text.replaceAll('\r\n', '\r')],
  ])('is read in %s', async (_name, bytes) => {
    const project = importing({ 'Workspace/TASK.LIST': bytes });
    await project.run('Workspace');
    expect(project.record('T1')).toMatchObject({ title: '방화벽 설정', status: 'done' });
  });
});
