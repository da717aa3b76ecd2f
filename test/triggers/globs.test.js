import { expect, test } from 'vitest';
import { findGlobFault } from '../../src/model/limits.ts';
import { matchesPath } from '../../src/triggers/globs.ts';

test.each([
  ['**/*.conf', 'a.conf', true],
  ['**/*.conf', '/etc/nginx/a.conf', true],
  ['*.conf', 'deep/.hidden/a.conf', true],
  ['*.conf', 'a.config', false],
  ['.env*', 'app/.env.local', true],
  ['deploy', 'deploy/nginx/a.conf', true],
  ['deploy/', 'ops/deploy/a', true],
  ['./deploy', 'ops/deploy/a', false],
  ['deploy/nginx', 'deploy/nginx/a.conf', true],
  ['deploy/nginx', 'deploy/nginx2/a.conf', false],
  ['deploy/*.conf', 'deploy/nginx/a.conf', false],
  ['nginx/**/*.conf', 'nginx/a.conf', true],
  ['nginx/**', '/etc/nginx/a.conf', false],
  ['/etc/nginx/**', '/etc/nginx/a.conf', true],
  ['{src/{a,b},lib}/*.{js, ts}', 'src/b/x.ts', true],
  ['{src/{a,b},lib}/*.{js,ts}', 'src/c/x.ts', false],
  ['log[0-9].tx?', 'log3.txt', true],
  ['log[!0-9]', 'log3', false],
  ['app/(auth)/[id]/*.tsx', 'app/(auth)/[id]/page.tsx', true],
  ['*(1).c++', 'copy (1).c++', true],
  ['인증서/*.pem', '인증서/a.pem'.normalize('NFD'), true],
  ['인증*/**'.normalize('NFD'), '인증서/a.pem', true],
  ['', 'a', false],
])('%j against %j is %s', (pattern, path, expected) => {
  expect(matchesPath(pattern, path)).toBe(expected);
});

test.each([
  ['a'.repeat(501), /longer than 500/],
  ['*/'.repeat(17), /16 wildcards/],
  ['*a*a*a*a*a*a*a*a*a*b', /stars between two slashes/],
  ['{a,b}'.repeat(40), /64 alternatives/],
  ['+(a|aa)b', /extended globs/],
])('a pattern past the limits is explained and never matches (%#)', (pattern, fault) => {
  expect(findGlobFault(pattern)).toMatch(fault);
  expect(matchesPath(pattern, pattern)).toBe(false);
});

test('stars in many folders do not multiply', () => {
  const pattern = `${'**/*a*a*/'.repeat(4)}b`;
  const folders = `${'a'.repeat(100)}/`.repeat(30);
  expect(findGlobFault(pattern)).toBeUndefined();
  expect([matchesPath(pattern, `${folders}c`), matchesPath(pattern, `${folders}b`)]).toEqual([false, true]);
});
