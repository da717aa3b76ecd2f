export const FORMAT = 1;
export const TOOLSETS = ['thinking', 'diagnosis', 'team'] as const;
export type Toolset = (typeof TOOLSETS)[number];

/** In tokens. */
export interface Budgets {
  readonly context: number;
  readonly briefing: number;
  /** The briefing's index of decisions, on top of `briefing`. 0 turns it off. */
  readonly index: number;
  /** Every other answer: lists, records read in full, and an activated task. */
  readonly answer: number;
}

export interface Config {
  readonly format: number;
  readonly toolsets: readonly Toolset[];
  readonly budgets: Budgets;
  readonly approval: 'required' | 'off';
  /** Machines that work in this project affects, for decisions limited by `hosts`. */
  readonly targets: readonly string[];
  readonly glossary: boolean;
}

export const DEFAULT_CONFIG: Config = {
  format: FORMAT,
  toolsets: [],
  budgets: { context: 1200, briefing: 1200, index: 1500, answer: 4000 },
  approval: 'off',
  targets: [],
  glossary: true,
};
