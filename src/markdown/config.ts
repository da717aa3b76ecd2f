import {
  type Budgets,
  type Config,
  DEFAULT_CONFIG,
  FORMAT,
  isLinkName,
  LINK_NAME_RULE,
  TOOLSETS,
  type Toolset,
} from '../model/config.ts';
import { fold } from '../model/ids.ts';
import { MAX_FRONT_MATTER_BYTES } from '../model/limits.ts';
import type { Problem } from '../model/problems.ts';
import { findConflictMarker } from './damage.ts';
import { findDuplicates, readEntries, type YamlEntry } from './entries.ts';
import { FieldReader, findFlag, unknown } from './fields.ts';
import { findIntendedKey, keyName } from './key-spelling.ts';
import { error, inFile, type LineProblem, shown, warning, withLineFeeds } from './lines.ts';
import { isMap } from './values.ts';

const SETTINGS = Object.keys(DEFAULT_CONFIG);
const BUDGETS = Object.keys(DEFAULT_CONFIG.budgets);
const LEAST_BUDGET_TOKENS = 50;

/** Never throws. What cannot be read keeps its default, except `approval`, which is then required. */
export function parseConfig(key: string, saved: string): { config: Config; problems: Problem[] } {
  const text = withLineFeeds(saved).replace(/^(?:---|\.\.\.|%YAML .*)[ \t]*$/gm, '');
  const { entries, faults } = readSettings(text);
  const fields = new FieldReader(entries);
  const isApprovalInDoubt = faults.length > 0 && /^[^#\n]*approval/im.test(text);
  const config: Config = {
    format: formatIn(fields),
    toolsets: toolsetsIn(fields),
    budgets: budgetsIn(fields),
    approval: isApprovalInDoubt ? 'required' : approvalIn(fields, entries),
    targets: fields.hosts('targets'),
    links: linksIn(fields),
    glossary: fields.flag('glossary', DEFAULT_CONFIG.glossary),
  };
  const strangers = entries.filter(({ name }) => !SETTINGS.includes(name));
  const misspelt = strangers.map(({ key: typed, line }) => unknownKey(typed, line, SETTINGS));
  return { config, problems: inFile(key, [...faults, ...fields.faults, ...misspelt]) };
}

function readSettings(text: string): { entries: YamlEntry[]; faults: LineProblem[] } {
  const fault =
    Buffer.byteLength(text) > MAX_FRONT_MATTER_BYTES
      ? error(1, 'limit', `It is larger than ${MAX_FRONT_MATTER_BYTES / 1024} KB. Keep only settings in it.`)
      : findConflictMarker(text);
  if (fault) return { entries: [], faults: [fault] };
  const { entries, faults } = readEntries(text, 1);
  return { entries, faults: [...faults, ...findDuplicates(entries, (name) => SETTINGS.includes(name))] };
}

function formatIn(fields: FieldReader): number {
  const word = fields.word('format') ?? String(FORMAT);
  const format = Number(word.replace(/^v/i, ''));
  if (!(format >= 1 && Number.isFinite(format))) {
    fields.warn('format', 'unknown-value', `format is ${shown(word)}. Write ${FORMAT}.`);
    return FORMAT;
  }
  if (format > FORMAT) {
    const message = `The store has format ${format}, and this version knows format ${FORMAT}. Upgrade ctxstore.`;
    fields.refuse('format', 'newer-format', message);
  }
  return format;
}

function toolsetsIn(fields: FieldReader): Toolset[] {
  return fields
    .list('toolsets', (item) => item.toLowerCase().split(/\s+/))
    .filter((name): name is Toolset => {
      const isKnown = TOOLSETS.includes(name as Toolset);
      if (!isKnown && name !== 'core' && name !== 'none') {
        fields.warn('toolsets', 'unknown-value', unknown('The toolset', name, TOOLSETS, 'it is left out'));
      }
      return isKnown;
    });
}

function linksIn(fields: FieldReader): string[] {
  return fields
    .list('links', (item) => fold(item).split(/\s+/))
    .filter((name) => {
      if (!isLinkName(name)) fields.warn('links', 'bad-value', `${shown(name)} cannot name a link. ${LINK_NAME_RULE}`);
      return isLinkName(name);
    });
}

function budgetsIn(fields: FieldReader): Budgets {
  const entry = fields.find('budgets');
  const budgets: Record<string, number> & Budgets = { ...DEFAULT_CONFIG.budgets };
  if (!entry) return budgets;
  if (!isMap(entry.value)) {
    fields.warn('budgets', 'bad-value', 'budgets is not read. Write it as budgets: {context: 1200, briefing: 600}.');
    return budgets;
  }
  for (const [typed, value] of Object.entries(entry.value)) {
    const line = entry.line + 1 + entry.below.findIndex((each) => each.includes(typed));
    const tokens = Number(
      String(value)
        .replace(/[,_ ](?=\d{3}\b)| ?tokens$/g, '')
        .replace(/k$/i, 'e3'),
    );
    if (!BUDGETS.includes(keyName(typed))) {
      fields.faults.push(unknownKey(typed, line, BUDGETS));
    } else if (
      Number.isSafeInteger(tokens) &&
      (tokens >= LEAST_BUDGET_TOKENS || (String(value) === '0' && keyName(typed) === 'index'))
    ) {
      budgets[keyName(typed)] = tokens;
    } else {
      const message = `The budget ${typed} is ${shown(String(value))}. Write a whole number of tokens, ${LEAST_BUDGET_TOKENS} or more.`;
      fields.faults.push(warning(line, 'bad-value', message));
    }
  }
  return budgets;
}

/** Whoever wrote something like this key wanted a check, so only a clear "off" turns it off. */
function approvalIn(fields: FieldReader, entries: readonly YamlEntry[]): Config['approval'] {
  const entry = fields.find('approval') ?? entries.find(({ name }) => findIntendedKey(name, ['approval']));
  const word = entry && fields.word(entry.name);
  if (word === undefined) {
    const isMisplaced = entries.some(
      ({ value }) => isMap(value) && Object.keys(value).map(keyName).includes('approval'),
    );
    return isMisplaced ? 'required' : DEFAULT_CONFIG.approval;
  }
  const flag = word.toLowerCase() === 'required' || findFlag(word);
  if (flag === undefined) {
    fields.warn('approval', 'unknown-value', unknown('approval', word, ['required', 'off'], 'it counts as required'));
  }
  return flag === false ? 'off' : 'required';
}

function unknownKey(typed: string, line: number, known: readonly string[]): LineProblem {
  const intended = findIntendedKey(keyName(typed), known);
  const next = intended ? `Did you mean "${intended}"?` : `The keys here are: ${known.join(', ')}.`;
  return warning(line, intended ? 'misspelt-key' : 'unknown-key', `The key ${shown(typed)} is not known. ${next}`);
}
