import type { Action, Hypothesis, Investigation } from './investigation.ts';
import type { Likeness } from './likeness.ts';
import type { Finding } from './silence.ts';
import type { System } from './system.ts';

/** What the agent says in one step after the intake. */
export interface Step extends Finding {
  readonly action: Exclude<Action, 'intake'>;
  readonly hypothesis?: string;
  readonly class?: string;
  readonly mechanism?: string;
  readonly test?: string;
  readonly designs?: readonly string[];
  readonly text?: string;
  readonly stage?: string;
  readonly regression?: string;
}

/** What a step is judged against. */
export interface Case {
  readonly state: Investigation;
  readonly system: System;
  readonly likeness: Likeness;
  /** The host that will log it. */
  readonly host: string;
}

/** The part of an entry that depends on the action. */
export interface Accepted {
  readonly text: string;
  readonly about?: Hypothesis;
  readonly fields?: Readonly<Record<string, string | undefined>>;
}
