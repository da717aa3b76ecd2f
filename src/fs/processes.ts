import { readFileSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { systemCode } from '../model/errors.ts';

/** Enough to tell later whether a process still runs. */
export interface ProcessName {
  /** The space in which `pid` means something: a container or a sandbox has its own. */
  readonly namespace: string;
  readonly pid: number;
  /** Tells it from a later process with the same pid. `0` where the system does not say. */
  readonly start: string;
}

export type Liveness = 'running' | 'gone' | 'unknown';

const STATE_FIELD = 0;
const START_FIELD = 19;

let self: ProcessName | undefined;

export function thisProcess(): ProcessName {
  self ??= {
    namespace: fromProc(() => readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')) ?? '0',
    pid: process.pid,
    start: statusOf('self')?.[START_FIELD] ?? '0',
  };
  return self;
}

/** The same for all processes under one running kernel, in containers too. Only Linux has one. */
export function findBootId(): string | undefined {
  return fromProc(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
}

/** `seenAt` is a time at which the process was running, in milliseconds. */
export function livenessOf({ namespace, pid, start }: ProcessName, seenAt: number): Liveness {
  if (namespace !== thisProcess().namespace) return 'unknown';
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemCode(error) !== 'EPERM') return 'gone';
  }
  const status = statusOf(pid);
  // Without /proc, a pid that was in use before the last restart has been given to another process.
  if (!status) return seenAt < Date.now() - (uptime() + 60) * 1000 ? 'gone' : 'running';
  return status[STATE_FIELD] === 'Z' || status[START_FIELD] !== start ? 'gone' : 'running';
}

/** The fields after the program's name, which may itself hold spaces and brackets. */
function statusOf(pid: number | 'self'): string[] | undefined {
  const status = fromProc(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return status?.slice(status.lastIndexOf(')') + 2).split(' ');
}

function fromProc(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
