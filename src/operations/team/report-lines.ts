import { oneLine } from '../../answers/lines.ts';
import type { Report } from '../../model/team/reports.ts';

const MAX_PART_CHARACTERS = 1500;

export function reportLines({ state, host, text, insight, options = [], recommendation }: Report): string[] {
  const shown = (part: string): string => oneLine(part, MAX_PART_CHARACTERS);
  return [
    `${state}, from ${host}${text ? `: ${shown(text)}` : ''}`,
    ...options.map((option, at) => `${at + 1}. ${shown(option)}`),
    ...(recommendation ? [`Recommends: ${shown(recommendation)}`] : []),
    ...(insight ? [`Insight: ${shown(insight)}`] : []),
  ];
}
