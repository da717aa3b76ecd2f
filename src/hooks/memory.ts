import { hashBytes, hashName } from '../fs/hash.ts';
import type { Graph } from '../graph/graph.ts';
import type { WorkRecord } from '../model/records.ts';

const SHORT_TEXT_CHARACTERS = 2000;

/** In place of a version: what the conversation has is known to be out of date, whatever it writes next. */
export const OUTDATED = '';

/** Enough to find a record again after its file was renamed or its id was healed. */
export interface Identity {
  readonly key: string;
  readonly id: string;
  readonly uid?: string | undefined;
}

export interface Delivered extends Identity {
  readonly title: string;
  version: string;
}

export interface Watched extends Identity {
  /** A version for each part of the task, such as its status or a section. */
  parts: Record<string, string>;
}

/** What one conversation has been told. Plain JSON. */
export interface Memory {
  decisions: Delivered[];
  /** The current task and its parent. */
  tasks: Watched[];
  /** Marks of what is said or done once: a routine, a warning, a `read-first` refusal. */
  once: string[];
  /** The task that this conversation itself activated. */
  activated?: Identity | undefined;
  /** The ids of the always-on decisions at the last look, also those that the briefing had no room for. */
  alwaysOn?: string[];
  owesBriefing?: boolean;
  /** How much of Gemini CLI's transcript has been searched for a compaction. */
  transcriptBytes?: number | undefined;
}

export function emptyMemory(): Memory {
  return { decisions: [], tasks: [], once: [] };
}

/** After a compaction the agent has only a summary. The task that it activated is still its task. */
export function forgetDeliveries(memory: Memory): void {
  Object.assign(memory, emptyMemory(), { owesBriefing: true });
}

/** Stands for a text in the memory. Most are short, and for those the hook need not load Node's crypto module. */
export function fingerprint(text: string): string {
  return text.length <= SHORT_TEXT_CHARACTERS ? hashName(text) : hashBytes(text);
}

export function identityOf({ key, id, uid }: WorkRecord): Identity {
  return { key, id, uid };
}

export function findAgain(graph: Graph, { key, id, uid }: Identity): WorkRecord | undefined {
  const twins = graph.withId(id).filter((record) => record.uid === uid || !record.uid || !uid);
  return twins.find((record) => record.key === key) ?? twins[0] ?? (uid ? graph.findByUid(uid) : undefined);
}
