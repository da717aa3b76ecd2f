import { expect } from 'vitest';
import { Reconciler } from '../../src/store/sync/reconcile.ts';
import { ctxstore } from '../support/drive.js';
import { scratchHost } from '../writing/host.js';
import { MutagenModel } from './mutagen-model.js';

export const MODES = ['two-way-safe', 'two-way-resolved'];

const reconcilers = new WeakMap();

/** What every tool call and command does first. Returns what it tells the agent. */
export async function call(host) {
  await host.workgraph.refresh();
  if (!reconcilers.has(host.workgraph)) reconcilers.set(host.workgraph, new Reconciler(host.workgraph));
  return (await reconcilers.get(host.workgraph).run()).join('\n');
}

/** `mac` is alpha. */
export function twoHosts(mode, files = {}) {
  const [mac, vps] = [scratchHost('mac', files), scratchHost('vps')];
  const sync = new MutagenModel(mac, vps, mode);
  sync.flush();
  return { mac, vps, sync, settle: () => settle(() => sync.flush(), mac, vps) };
}

/** Syncs and calls on both hosts until nothing moves. Returns what each was told. */
export async function settle(flush, mac, vps) {
  const told = { mac: '', vps: '' };
  for (let round = 0; round < 12; round++) {
    const before = JSON.stringify([mac.files(), vps.files()]);
    flush();
    for (const [name, host] of Object.entries({ mac, vps }))
      told[name] = [told[name], await call(host)].filter(Boolean).join('\n');
    if (JSON.stringify([mac.files(), vps.files()]) === before) return told;
  }
  throw new Error('The two hosts never came to rest.');
}

/** Claims are ordered by the clock, so a test that cares who was first lets it move on. */
export function later() {
  return new Promise((resolve) => setTimeout(resolve, 5));
}

export function titlesById(host) {
  return Object.fromEntries([...host.workgraph.graph.records()].map(({ id, title }) => [id, title]));
}

/** Runs a command that must succeed, and gives all that it printed. */
export async function printed(host, ...args) {
  const { status, stdout, stderr } = await ctxstore(host, args);
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

/** A store's files without the one line by which `restore --all` announces itself, which must be there. */
export function besidesRestoreEntry(files) {
  const entry = /^- - - \S+ restored\n/m;
  const [key, text] = Object.entries(files).find(([each, lines]) => each.endsWith('.now.md') && entry.test(lines));
  const { [key]: _, ...others } = files;
  return text.replace(entry, '') === '' ? others : { ...files, [key]: text.replace(entry, '') };
}
