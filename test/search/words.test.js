import { describe, expect, test } from 'vitest';
import { storeOf } from './store.js';

const OTHERS = { D8: { title: 'Invoices are numbered by year' }, D9: { title: '회의록은 금요일에 공유' } };

function storeWith(body, options = { glossary: false }) {
  return storeOf({ ...OTHERS, D1: { title: 'Rule', body } }, options);
}

describe('a word is found however it is written', () => {
  test.each([
    ['Edit `/etc/nginx/nginx.conf` by hand', '/etc/nginx/nginx.conf'],
    ['Edit `/etc/nginx/nginx.conf` by hand', 'nginx.conf'],
    ['Never end `proxy_pass` with a slash', 'proxy_pass'],
    ['Never end `proxy_pass` with a slash', 'proxy'],
    ['Allow only `TLSv1.3`', 'TLSv1.3'],
    ['Allow only `TLSv1.3`', 'tls'],
    ['Keep wp-config.php out of git', 'wp-config.php'],
    ['Secrets live in .env', '.env'],
    ['Compile as c++ with warnings', 'C++'],
    ['Call flushRewriteRules once', 'rewrite'],
    ['Renewing certificates', 'renewed certificate'],
    ['Order at the café', 'CAFE'],
    ['ＮＧＩＮＸ is full width here', 'nginx'],
    ['nginx를 재시작한다', 'nginx'],
    ['Restart nginx gently', 'nginx를'],
    ['인증서를 갱신한다', '인증서'],
    ['인증서를 갱신한다'.normalize('NFD'), '인증서는'],
    ['인증서 갱신 절차', '인증서갱신'.normalize('NFD')],
    ['방화벽규칙을 정리한다', '방화벽 규칙'],
    ['이름을 바꿀 때', '바꿔줘'],
    ['키를 나눠 갖지 않는다', '키'],
    ['サーバーの証明書を更新する', '証明書'],
    ['サーバーの証明書を更新する', 'サーバを見て'],
    ['重启服务器之前先备份', '服务器怎么重启'],
  ])('%s, by %s', (body, query) => {
    expect(storeWith(body).ask(query)).toEqual(['D1']);
  });

  test.each([
    ['Compile as c++ with warnings', 'c'],
    ['Compile as c++ with warnings', 'c#'],
    ['Set x_frame to deny', 'x'],
    ['The IDS only alerts', 'id'],
    ['Listen on 10.0.0.1', '10.0.0.12'],
    ['Shown <!-- hidden remark --> text', 'remark'],
  ])('%s, not by %s', (body, query) => {
    expect(storeWith(body).search(query)).toEqual([]);
  });

  test('the whole code word outranks its parts', () => {
    const store = storeOf({ D1: { title: 'Pass the proxy a header' }, D2: { title: 'Set proxy_pass once' } });
    expect(store.ask('proxy_pass')[0]).toBe('D2');
  });

  test('an id matches no id that merely looks like it', () => {
    const mention = (id) => ({ title: 'Follow-up', body: `Found in \`${id}\`.` });
    const store = storeOf({ D1: mention('T7.1'), D2: mention('T7.10'), D3: mention('T8.1'), D4: mention('T7') });
    expect(store.search('T7.1')).toEqual(['D1']);
    expect(store.ask('t7.1에서')).toEqual(['D1']);
  });

  test('a search completes the start of a word', () => {
    expect(storeWith('Issue with certbot').search('certb')).toEqual(['D1']);
  });
});

describe('slips', () => {
  const store = storeOf({
    ...OTHERS,
    D1: { title: 'Renew the certificate monthly' },
    D2: { title: 'Reload nginx gently' },
    D3: { title: '방화벽은 파일로 관리' },
    D4: { title: 'Every table has a primary key' },
  });

  test.each([
    ['certficate', 'D1'],
    ['cerrtificat', 'D1'],
    ['ngnix', 'D2'],
    ['ㅜ햐ㅜㅌ', 'D2'],
    ['방화벅을', 'D3'],
    ['qkdghkqur', 'D3'],
    ['qkdghkqurdmf', 'D3'],
  ])('%s is mended', (query, id) => {
    expect(store.ask(query)).toEqual([id]);
  });

  test('an ordinary word is not taken for a slip', () => {
    expect(store.ask('taste')).toEqual([]);
    expect(storeOf({ D1: { title: 'The policy is strict' } }).ask('police')).toEqual([]);
  });
});

describe('synonyms', () => {
  const vocabulary = [['edge', 'front door', '앞단 서버']];

  test.each(['the front doors', '앞단 서버를', '앞단서버'])('%s reaches the term, below the exact word', (query) => {
    const store = storeOf({ D1: { title: 'Compress at the edge' }, ...OTHERS }, { vocabulary });
    expect(store.ask(query)).toEqual(['D1']);
  });

  test('the exact word outranks the vocabulary, which outranks the glossary', () => {
    const records = { D1: { title: '방화벽 rule' }, D2: { title: 'moat rule' }, D3: { title: 'firewall rule' } };
    expect(storeOf(records, { vocabulary: [['firewall', 'moat']] }).search('firewall')).toEqual(['D3', 'D2', 'D1']);
  });

  test('the glossary crosses languages until it is switched off', () => {
    const records = { D1: { title: 'Back up the database before a migration' }, ...OTHERS };
    expect(storeOf(records).ask('데이터베이스 마이그레이션 해줘')).toEqual(['D1']);
    expect(storeOf(records).ask('データベースのマイグレーション')).toEqual(['D1']);
    expect(storeOf(records, { glossary: false }).ask('데이터베이스 마이그레이션 해줘')).toEqual([]);
  });
});

test.each([
  ['사진 정리', 'Pin every Docker image to a version', 'Strip the location from each photo'],
  ['결제 오류', 'Never checkout a branch on the server', 'Retry a payment only once'],
  ['터미널 설정', 'Sign in to the AWS console with SSO', 'Keep the terminal in UTF-8'],
  ['런북 어디', 'Lint every Ansible playbook', 'Link each alert to a runbook'],
])('the glossary does not lead "%s" to another sense of a word', (query, other, meant) => {
  expect(storeOf({ D1: { title: other }, D2: { title: meant } }).ask(query)).toEqual(['D2']);
});
