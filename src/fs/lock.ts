import { readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from '../model/errors.ts';
import { atPath, findStats, ifPresent } from './disk.ts';
import { hashBytes } from './hash.ts';
import { findBootId, livenessOf, type ProcessName, thisProcess } from './processes.ts';

const WAIT_LIMIT_MS = 30_000;
const POLL_MS = 3;
/** After this, a waiter stops giving way to earlier ones: one of them may be suspended. */
const FAIR_QUEUE_MS = 2000;
/** A holder in another container cannot be asked whether it lives, so it counts as dead after this much silence. */
const HEARTBEAT_TIMEOUT_MS = 15_000;
const TICKET = /^(\w+)-\d+-(\d+)-(\d+)-(\d+)-\d+\.(wait|lock)$/;

export interface Lock {
  /** Says that the holder is still at work. Call it at each step of a long change. */
  touch(): void;
}

interface LockTicket extends ProcessName {
  readonly name: string;
  readonly isHeld: boolean;
}

/** The last caller in line for each folder, so that the callers in one process do not all poll the disk. */
const lines = new Map<string, Promise<unknown>>();
let ticketsIssued = 0;

/**
 * Runs `work` while no other caller on this machine holds the lock in `folder`. It is not re-entrant.
 *
 * Each caller makes a file whose name nobody else will ever use, and holds the lock if it then sees no other. Of two
 * that try at once, at least one sees the other. Clearing a dead holder's file can therefore never take a live one's.
 */
export async function withLock<T>(
  folder: string,
  work: (lock: Lock) => T | Promise<T>,
  limitMs = WAIT_LIMIT_MS,
): Promise<T> {
  const deadline = performance.now() + limitMs;
  const earlier = lines.get(folder);
  const result = (async (): Promise<T> => {
    if (earlier) await within(limitMs, earlier);
    return hold(await acquire(folder, deadline), work);
  })();
  const turn = result.catch(() => undefined);
  lines.set(folder, turn);
  try {
    return await result;
  } finally {
    if (lines.get(folder) === turn) lines.delete(folder);
  }
}

function within(limitMs: number, promise: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limitMs);
    void promise.then(resolve).then(() => clearTimeout(timer));
  });
}

async function hold<T>(path: string, work: (lock: Lock) => T | Promise<T>): Promise<T> {
  let touched = 0;
  const touch = (): void => {
    if (Date.now() - touched < HEARTBEAT_TIMEOUT_MS / 15) return;
    touched = Date.now();
    ifPresent(() => utimesSync(path, touched / 1000, touched / 1000));
  };
  const heartbeat = setInterval(touch, HEARTBEAT_TIMEOUT_MS / 5).unref();
  try {
    return await work({ touch });
  } finally {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  }
}

async function acquire(folder: string, deadline: number): Promise<string> {
  // A ticket that a sync brought from another machine, or from another copy of the store, has another site.
  // The hostname cannot be part of it: a Mac's changes with the network.
  const { dev, ino, birthtimeMs } = statSync(folder);
  const site = hashBytes(`${findBootId() ?? birthtimeMs} ${dev} ${ino}`);
  const { namespace, pid, start } = thisProcess();
  const stem = [site, Date.now(), namespace, pid, start, ++ticketsIssued].join('-');
  const [waiting, held] = [join(folder, `${stem}.wait`), join(folder, `${stem}.lock`)];
  const rivals = (): LockTicket[] => liveTickets(folder, site).filter(({ name }) => !name.startsWith(`${stem}.`));
  const fairUntil = performance.now() + FAIR_QUEUE_MS;
  try {
    for (;;) {
      atPath(folder, () => writeFileSync(waiting, ''));
      const isFair = performance.now() < fairUntil;
      const ahead = rivals().filter(({ name, isHeld }) => isHeld || (isFair && name < stem));
      if (ahead.length === 0) {
        renameSync(waiting, held);
        if (!rivals().some(({ isHeld }) => isHeld)) return held;
        renameSync(held, waiting);
      }
      if (performance.now() > deadline) throw busyError(ahead.find(({ isHeld }) => isHeld) ?? ahead[0]);
      await sleep(1 + Math.random() * POLL_MS * (ahead.length + 1));
    }
  } catch (error) {
    for (const path of [waiting, held]) if (findStats(path)) rmSync(path, { force: true });
    throw error;
  }
}

function liveTickets(folder: string, site: string): LockTicket[] {
  return readdirSync(folder).flatMap((name) => {
    const [, ticketSite, namespace = '', pid, start = '', state] = TICKET.exec(name) ?? [];
    if (ticketSite !== site) return [];
    const ticket = { name, namespace, pid: Number(pid), start, isHeld: state === 'lock' };
    const touched = findStats(join(folder, name))?.mtimeMs;
    if (touched === undefined) return [];
    const liveness = livenessOf(ticket, touched);
    if (liveness === 'running' || (liveness === 'unknown' && Date.now() - touched < HEARTBEAT_TIMEOUT_MS))
      return [ticket];
    rmSync(join(folder, name), { force: true });
    return [];
  });
}

function busyError(holder: LockTicket | undefined): StoreError {
  return new StoreError(
    'io',
    `The store is still locked by ${holder ? `process ${holder.pid}` : 'another process'}, so nothing was written.`,
    'Try again when it has finished, or end it if it is stuck: the lock is then freed at once.',
  );
}
