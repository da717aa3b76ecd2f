import { expect, test } from 'vitest';
import { findRunbookPointer } from '../../src/answers/recovery.ts';
import { storeOf } from '../search/store.js';

const { graph } = storeOf({ T1: { title: 'Set up the server', status: 'done' } });

test.each([
  'nothing works after the reboot',
  'it is slow since the restart',
  'following a crash, the app hangs',
  'no mail since the power cut',
  'we have an outage',
  'start disaster recovery',
  'Everything is DOWN',
  'the site is dead',
  'the vps died',
  'restore the server',
  'rebuild the whole machine',
  'bring back all services',
  '재부팅했더니 안 떠',
  '再起動したら動かない',
])('"%s" leads to the runbook', (request) => {
  expect(findRunbookPointer(graph, request)).toContain('runbook');
});

test.each(['restart nginx', 'scroll down', '설정을 바꿔줘'])('"%s" does not', (request) => {
  expect(findRunbookPointer(graph, request)).toBeUndefined();
});
