import { chmodSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Reconciler } from '../../src/store/sync/reconcile.ts';
import { scratchHost } from '../writing/host.js';

export const MODES = ['two-way-safe', 'two-way-resolved'];

/**
 * Mutagen's two-way rules, file by file: a change on one side is carried over, an edit beats a deletion, and where both
 * sides changed a file it is either left alone (safe) or alpha's wins (resolved). Contents are never merged.
 */
export class MutagenModel {
  #ancestor = {};

  constructor(alpha, beta, mode) {
    Object.assign(this, { alpha, beta, mode });
  }

  /** What one cycle would carry. */
  pending() {
    const [a, b] = [this.alpha.files(), this.beta.files()];
    return [...new Set([a, b, this.#ancestor].flatMap(Object.keys))].sort().flatMap((path) => {
      const [onAlpha, onBeta, base] = [a[path], b[path], this.#ancestor[path]];
      if (onAlpha === onBeta) {
        this.#ancestor[path] = onAlpha;
        return [];
      }
      const toBeta = { path, from: this.alpha, to: this.beta, content: onAlpha };
      const toAlpha = { path, from: this.beta, to: this.alpha, content: onBeta };
      if (onBeta === base) return toBeta;
      if (onAlpha === base || onAlpha === undefined) return toAlpha;
      return onBeta === undefined || this.mode === 'two-way-resolved' ? toBeta : [];
    });
  }

  deliver({ path, from, to, content }) {
    const target = join(to.store, path);
    this.#ancestor[path] = content;
    if (content === undefined) {
      rmSync(target);
      for (
        let folder = dirname(target);
        folder !== to.store && readdirSync(folder).length === 0;
        folder = dirname(folder)
      )
        rmdirSync(folder);
      return;
    }
    const staged = join(to.root, '.mutagen-temporary-staging');
    writeFileSync(staged, content, 'latin1');
    chmodSync(staged, statSync(join(from.store, path)).mode);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(staged, target);
  }

  /** Returns whether anything was carried. */
  flush(accept = () => true) {
    const changes = this.pending().filter(({ path }) => accept(path));
    for (const change of changes) this.deliver(change);
    return changes.length > 0;
  }
}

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
