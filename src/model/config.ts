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
  /** The names of the linked stores. Each machine keeps its own path for them. */
  readonly links: readonly string[];
  readonly glossary: boolean;
}

export const LINK_NAME_RULE = 'Use letters, digits, - and _, start with a letter, and avoid "global" and "project".';

/** `name` is folded. */
export function isLinkName(name: string): boolean {
  return /^\p{L}[\p{L}\p{N}_-]{0,39}$/u.test(name) && name !== 'global' && name !== 'project';
}

export const DEFAULT_CONFIG: Config = {
  format: FORMAT,
  toolsets: [],
  budgets: { context: 1200, briefing: 1200, index: 1500, answer: 4000 },
  approval: 'off',
  targets: [],
  links: [],
  glossary: true,
};
