import { describe, expect, test } from 'vitest';
import { storeOf } from './store.js';

const rule = (keys) => ({ title: 'Rule', ...keys });

describe.each([true, false])('keywords, with the glossary %s', (glossary) => {
  const fires = (keyword, query) =>
    storeOf({ D1: rule({ keywords: [keyword] }) }, { glossary }).fired(query).length > 0;

  test('each fires through its particle', () => {
    const store = storeOf({ D1: rule({ keywords: ['방화벽'] }), D2: rule({ keywords: ['nginx'] }) }, { glossary });
    expect(store.fired('방화벽을 열고 nginx를 재시작해').sort()).toEqual(['D1', 'D2']);
  });

  test.each([
    ['방화벽', '방화벽'],
    ['방화벽', '방화벽에서는 어때'],
    ['방화벽', '방화벽점검 부탁해'],
    ['포트', '9000번포트를열어줘'],
    ['재시작', '재시작해도 되나'],
    ['국가 차단', '국가차단을 풀어'],
    ['국가차단', '국가를 차단해'],
    ['키', 'API 키를 바꿔'],
    ['키', '키때문에 막혔어'],
    ['캐시', '캐시쪽을 봐줘'],
    ['캐시', '캐시조차 안 돼'],
    ['캐시', '캐시든 뭐든 지워'],
    ['배포', '배포중이야'],
    ['중지', 'nginx중지 해줘'],
    ['람다', '람다를 고쳐줘'],
    ['서버가 느려요', '오늘 서버가 느려요'],
    ['로그인이 안 돼', '또 로그인이 안 돼'],
    ['설정 파일의 권한', '설정 파일의 권한을 봐줘'],
    ['証明書', '証明書を更新して'],
    ['证书', '请更新证书文件'],
    ['deploy', 'we are Deploying now'],
    ['cache', 'it was cached'],
    ['policy', 'list the policies'],
    ['slow query', 'any slow queries?'],
    ['rate limit', 'it is rate-limited'],
    ['timezone', 'which time zone'],
    ['nginx', 'look at /etc/nginx/nginx.conf'],
    ['wp-admin', 'open /wp-admin/'],
    ['.env', 'edit .env.local'],
    ['c++', 'port it to C++.'],
    ['c++', 'build it as C++20'],
    ['go', 'write it in Go'],
    ['nginx', `${'Some long unrelated story about gardens. '.repeat(500)} Then nginx.`],
  ])('%s fires (%#)', (keyword, query) => {
    expect(fires(keyword, query)).toBe(true);
  });

  test.each([
    ['port', 'write the report on support'],
    ['java', 'a JavaScript question'],
    ['pass', 'set proxy_pass'],
    ['container', 'the list contains it'],
    ['ips', 'my ip'],
    ['online', 'an error on line 4'],
    ['c++', 'plain c'],
    ['.env', 'the env of the shell'],
    ['slow query', 'a slow page and a query'],
    ['포트', '리포트를 써줘'],
    ['포트', '포트폴리오를 만들어'],
    ['로그', '블로그에 올려'],
    ['로그', '로그인이 안 돼'],
    ['ポート', 'サポートに連絡'],
  ])('%s does not fire on %s', (keyword, query) => {
    expect(fires(keyword, query)).toBe(false);
  });
});

test('a keyword fires through the vocabulary and an alias, but not through the glossary or a slip', () => {
  const records = { D1: rule({ keywords: ['firewall'] }), firewall: { title: 'Firewall', aliases: ['packet filter'] } };
  const store = storeOf(records, { vocabulary: [['firewall', '불벽']] });
  expect(store.fired('불벽을 봐줘')).toEqual(['D1']);
  expect(store.fired('check the packet filters today')).toEqual(['D1']);
  expect(store.fired('ファイアウォールを見て')).toEqual([]);
  expect(store.fired('check the firewlal')).toEqual([]);
});

test('every keyword fires however many do, the most specific first', () => {
  const many = Array.from({ length: 80 }, (_, at) => [`D${at + 1}`, rule({ keywords: ['nginx'] })]);
  const store = storeOf({ ...Object.fromEntries(many), D90: rule({ keywords: ['nginx reload'] }) });
  const ids = store.ask('do an nginx reload');
  expect(ids).toHaveLength(81);
  expect(ids.slice(0, 3)).toEqual(['D90', 'D1', 'D2']);
});

test('a decision that answers the whole request comes before one that a broad keyword brings', () => {
  const store = storeOf({
    D1: rule({ keywords: ['nginx'] }),
    D2: { title: 'Upload limits live in three places', when: ['raising the nginx upload limit'] },
  });
  expect(store.ask('raise the nginx upload limit')).toEqual(['D2', 'D1']);
});

describe('paths and commands', () => {
  const store = storeOf({
    D1: rule({ paths: ['sites/**'] }),
    D2: rule({ paths: ['sites/edge/headers.conf'] }),
    D3: rule({ commands: ['docker compose down'] }),
    D4: { title: 'Redirects go in one map' },
    D5: rule({ paths: ['문서/*.md'], commands: ['7z x'] }),
  });

  test('the most specific pattern comes first', () => {
    expect(store.ask('', { paths: ['sites/edge/headers.conf'] })).toEqual(['D2', 'D1']);
    expect(store.ask('', { command: 'sudo docker compose down -v' })).toEqual(['D3']);
  });

  test('they count in the text of a request', () => {
    expect(store.fired('[emerg] unknown directive in /srv/app/sites/a.conf:12', 'path')).toEqual(['D1']);
    expect(store.fired('I ran `docker compose down -v`, and then it was gone', 'command')).toEqual(['D3']);
    expect(store.fired('docker compose up', 'command')).toEqual([]);
  });

  const trace = Array.from({ length: 60 }, (_, at) => `at /srv/app/node_modules/m${at}/index.js:3`).join('\n');

  test.each([
    ['fix @sites/a.conf please', 'path', 'D1'],
    ['このsites/a.confを見て', 'path', 'D1'],
    ['문서/배포.md를 고쳐줘', 'path', 'D5'],
    ['문서/배포.md 고쳐줘'.normalize('NFD'), 'path', 'D5'],
    [`${trace}\nIs sites/a.conf wrong?`, 'path', 'D1'],
    [`${trace}\nin /srv/app/sites/a.conf:12`, 'path', 'D1'],
    ['run 7z x backup.7z', 'command', 'D5'],
  ])('they count however a person writes them (%#)', (query, kind, id) => {
    expect(store.fired(query, kind)).toEqual([id]);
  });

  test("a file's name is ranked like the request's words", () => {
    expect(store.ask('append these', { paths: ['conf/redirects.map'] })).toEqual(['D4']);
  });
});

describe('hosts', () => {
  const store = storeOf({
    D1: rule({ keywords: ['nginx'] }),
    D2: rule({ hosts: ['vps-1'], supersedes: ['D1'], commands: ['reboot'] }),
  });

  test.each([
    ['restart nginx', {}, ['D1']],
    ['restart nginx on vps-12', {}, ['D1']],
    ['restart nginx', { hosts: new Set(['vps-1']) }, ['D2']],
    ['VPS-1에서 nginx 재시작', {}, ['D2']],
    ['', { command: 'ssh root@vps-1 reboot' }, ['D2']],
    ['', { command: 'reboot' }, []],
  ])('%s %j', (query, more, ids) => {
    expect(store.ask(query, more)).toEqual(ids);
  });
});
