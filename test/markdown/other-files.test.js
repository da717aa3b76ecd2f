import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/markdown/config.ts';
import { decode, encode } from '../../src/markdown/encoding.ts';
import { formatLogEntry, parseLog } from '../../src/markdown/log.ts';
import { findCredential } from '../../src/markdown/secrets.ts';
import { parseVocabulary } from '../../src/markdown/vocabulary.ts';
import { DEFAULT_CONFIG } from '../../src/model/config.ts';
import { open } from '../support/drive.js';
import { scratchProject } from '../support/scratch.js';
import { summary } from './parsing.js';

describe('encodings', () => {
  const text = '---\r\ntitle: 인증서 갱신 똠\r\n---\r\n';
  test.each([
    ['utf-8', false],
    ['utf-8', true],
    ['utf-16le', false],
    ['utf-16le', true],
    ['utf-16be', false],
    ['utf-16be', true],
    ['cp949', false],
  ])('%s (BOM: %s) is read, and written back as it was', (name, addBOM) => {
    const bytes = iconv.encode(text, name, { addBOM });
    const decoded = decode(bytes);
    expect(decoded.text).toBe(text);
    expect(Buffer.from(encode(text, decoded.encoding))).toEqual(bytes);
  });

  test.each([
    ['It’s the café’s', 'windows-1252'],
    ['証明書を更新する', 'shift_jis'],
    ['# 重启之前测试配置\n否则所有网站都会中断', 'gbk'],
    ['# 証明書を更新する', 'euc-jp'],
    ['# Title', 'utf-32le'],
  ])('%s in %s is refused, not misread', (words, name) => {
    expect(() => decode(iconv.encode(words, name))).toThrow('not text in UTF-8');
  });

  test.each([
    ['# 部署\n', 'gbk'],
    ['# Use nginx for all the sites that we have here\nRun the test, then reload the server. 주의\n', 'cp949'],
  ])('%j in %s is too short to tell, so the store warns of it', async (words, name) => {
    const { call } = open(scratchProject({ 'decisions/D1.md': iconv.encode(words, name) }));
    const { ids, text: answer } = await call('read_records', { ids: 'D1' });
    expect(ids).toEqual(['D1']);
    expect(answer).toMatch(/^! .*D1\.md.*read as Korean \(CP949\), which may be wrong/m);
  });

  test('plain Korean in CP949 draws no warning', () => {
    expect(decode(iconv.encode('# 설정을 바꾸면 먼저 검사한다\n', 'cp949')).doubt).toBeUndefined();
  });

  test('a character that CP949 lacks is refused, not replaced', () => {
    expect(() => encode('완료 ✅', 'cp949')).toThrow('"✅"');
  });
});

describe('the vocabulary', () => {
  const read = (text) => parseVocabulary('vocabulary.md', text);
  test.each([
    '- certificate: cert, 인증서',
    '* certificate：cert，인증서\r\n',
    'certificate = cert = 인증서',
    '1. **certificate**: `cert`; "인증서" # why',
    '•\tcertificate\tcert\t인증서',
    '- certificate -> [cert, 인증서] <!-- why -->',
    '- certificate, cert, 인증서',
    '- certificate:\n  - cert\n  - 인증서',
    '- certificate: cert,\n  인증서',
    '| Term | Aliases |\n|---|---|\n| certificate | cert, 인증서 |',
    '---\ntags: [a, b]\n---\n# Words\nOne a line, as below.\n```\n- a: b\n```\n-certificate:cert、인증서',
  ])('%j', (text) => {
    expect(read(text)).toEqual({ groups: [{ term: 'certificate', aliases: ['cert', '인증서'] }], problems: [] });
  });

  test('a line that is not understood costs only itself', () => {
    const result = read('# Words\n- lonely\n- std::vector: vec\n');
    expect(result.groups).toEqual([{ term: 'std::vector', aliases: ['vec'] }]);
    expect(summary(result)).toEqual(['2 warning bad-synonyms']);
  });

  test('both sides of a conflict are read', () => {
    const result = read('<<<<<<< HEAD\n- a: b\n=======\n- c: d\n>>>>>>> other\n');
    expect([result.groups.length, summary(result)]).toEqual([2, ['1 warning conflict-markers']]);
  });
});

describe('the config', () => {
  const read = (text) => parseConfig('config.yaml', text);

  test('is optional, and read as people type it', () => {
    expect(read('# nothing\n')).toEqual({ config: DEFAULT_CONFIG, problems: [] });
    const text =
      '---\nFormat: 1\r\ntoolsets: Team, thinking\nbudgets:\n\tContext: 2,000\napproval: yes\ntargets: vps\nglossary: off';
    expect(read(text)).toEqual({
      config: {
        format: 1,
        toolsets: ['team', 'thinking'],
        budgets: { ...DEFAULT_CONFIG.budgets, context: 2000 },
        approval: 'required',
        targets: ['vps'],
        glossary: false,
        links: [],
      },
      problems: [],
    });
  });

  test.each([
    ['toolsets: [thinkng]', 1, 'Did you mean "thinking"?'],
    ['target: vps', 1, 'Did you mean "targets"?'],
    ['colour: on', 1, 'format, toolsets'],
    ['budgets:\n  answer: 900\n  contxt: 900', 3, 'Did you mean "context"?'],
    ['budgets: {context: lots}', 1, 'whole number'],
    ['budgets: 900', 1, 'budgets: {context'],
    ['format: one', 1, '"one"'],
  ])('names what is wrong in %j', (text, line, words) => {
    expect(read(text).problems).toMatchObject([{ line, severity: 'warning', message: expect.stringContaining(words) }]);
  });

  test('of a newer format is an error, and keeps its number', () => {
    const result = read('format: 2');
    expect([result.config.format, summary(result)]).toEqual([2, ['1 error newer-format']]);
  });

  test.each([
    'approval: requierd',
    'aproval: required',
    'approval required',
    'approval: off\napproval: required',
    'budgets:\n  approval: required',
    'targets:\n  - vps\n  approval: required',
    '<<<<<<< HEAD\napproval: off\n=======\n>>>>>>> b',
  ])('requires approval when it cannot tell: %j', (text) => {
    const { config, problems } = read(text);
    expect(config.approval).toBe('required');
    expect(problems).not.toEqual([]);
  });
});

describe('a log', () => {
  test('has one line an entry', () => {
    const entry = { time: '2026-01-05T09:30:00.000Z', kind: 'stage', text: 'a\n- b', fields: { name: 'x' } };
    expect(formatLogEntry(entry)).toBe('- 2026-01-05T09:30:00.000Z stage {"name":"x"}: a<br>- b\n');
  });

  test('takes entries typed by hand', () => {
    expect(parseLog('# Log\r\n* 2026-01-05 09:30 Called the host\r\n  twice\r\n')).toEqual([
      { time: '2026-01-05T09:30', kind: 'note', text: 'Called the host\ntwice', fields: {} },
    ]);
  });
});

describe('credentials', () => {
  // Put together here, so that no scanner takes this file for a leak.
  const random = 'a1B2c3D4e5F6'.repeat(3);
  test.each([
    [`-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\n${random}`, 'a private key'],
    [`AKIA${random.slice(0, 16).toUpperCase()}`, 'an AWS access key'],
    [`use ghp_${random}`, 'a GitHub token'],
    [`KEY=sk-${random}`, 'an API key'],
    [`curl -H "Authorization: Bearer ${random}"`, 'an authorization header'],
    ['mysql://root:s3cr3tpw@db/x', 'a password in a URL'],
    ['mysqldump -uroot -pHunter2xyz99 shop', 'a password in a command'],
    ["sshpass -p 'hunter2' ssh vps", 'a password in a command'],
    ['curl -s -u admin:hunter2 localhost', 'a password in a command'],
    ['DB_PASSWORD=hunter2hunter2', 'a password or token'],
    ["define('DB_PASSWORD', 'hunter2hunter2');", 'a password or token'],
    ['비밀번호: hunter2hunter2', 'a password or token'],
    ['root 비밀번호는 hunter2hunter2 입니다', 'a password or token'],
  ])('%j looks like %s', (text, description) => expect(findCredential(text)).toBe(description));

  test.each([
    'Keep the password: never in git.',
    '비밀번호는 1Password에 있다',
    'mysql -uroot -p shop && mysqldump -p"$DB_PASSWORD" --port 3306 shop',
    'docker run --name mysql -p3306:3306 mysql',
    'DB_PASSWORD=$DB_PASSWORD_2',
    'token: process.env.API_V2_TOKEN',
    'secret: /run/secrets/db1',
    'password = base64(input)',
    'mysql://user:password@db and https://example.com:8443/a@b',
    'AKIAIOSFODNN7EXAMPLE',
    'task-scheduler-for-the-nightly-backup-2026',
    `commit ${'3f2a'.repeat(10)}`,
  ])('%j does not', (text) => expect(findCredential(text)).toBeUndefined());
});
