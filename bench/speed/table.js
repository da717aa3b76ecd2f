// The targets, and the table that sets the figures beside them.
import { GRACE_SECONDS, HAND_EDITS } from './optional-peers.js';

const faster = (times) => ({ text: `${times}× faster`, isMet: (ours, theirs) => ours * times <= theirs });
const within = (times) => ({ text: `within ${times}×`, isMet: (ours, theirs) => ours <= theirs * times });
const under = (limit, unit = '') => ({ text: limit ? `${limit}${unit}` : '0', isMet: (ours) => ours <= limit });
const addsAtMost = (ms) => ({ text: `${ms} ms more`, isMet: (ours, theirs) => ours <= theirs + ms });
const NO_SLOWER = { ...within(1), text: 'no slower' };

const SIZES_WITH_TARGETS = [1000, 10_000, 100_000];
const NODE = '`node -e 0`';
const MEMORY_LIMITS = [under(100, ' MB'), under(200, ' MB')];
const atEverySize = (target) => SIZES_WITH_TARGETS.map(() => target);

/** A measure, our figure's name and unit, what it stands beside, and its targets by size. */
const MAIN_ROWS = [
  ['Warm `get_context`', 'warm', 'ms', ['server-memory', 'memorySearch'], [faster(2.5), faster(12)]],
  ['The same in sweep mode', 'sweep', 'ms', ['Backlog.md', 'backlogSearch'], [faster(5), faster(10)]],
  ['The same with a model', 'withModel', 'ms', ['no model', 'withoutModel'], [addsAtMost(40), addsAtMost(40)]],
  ['A 150-word prompt', 'long', 'ms', ['a short one', 'warm'], atEverySize(within(3))],
  ['Prompt hook, server running', 'servedPrompt', 'ms', [NODE, 'servedNode'], [within(2), within(2.5)]],
  ['Tool hook, server running', 'servedTool', 'ms', [NODE, 'servedNode'], [within(2), within(2.5)]],
  ['Prompt hook, sweep mode', 'sweptPrompt', 'ms', [NODE, 'sweptNode'], [within(2.5), within(5)]],
  ['Tool hook, sweep mode', 'sweptTool', 'ms', [NODE, 'sweptNode'], [within(2.5), within(5)]],
  ['Prompt hook, no server', 'alonePrompt', 'ms', [NODE, 'aloneNode'], [within(4), within(12)]],
  ['Spawn to first answer', 'start', 'ms', ['server-memory', 'memoryStart'], [NO_SLOWER, within(2)]],
  ['The same with no cache', 'coldStart', 'ms', ['Backlog.md', 'backlogStart'], [undefined, NO_SLOWER]],
  ['Durable `save_decision`', 'write', 'ms', ['server-memory', 'memoryWrite'], [NO_SLOWER, faster(5)]],
  ['Memory', 'resident', 'MB', ['server-memory', 'memoryResident'], MEMORY_LIMITS],
  ['Stale answers', 'stale', '', [], [under(0), under(0)]],
];

const DETAIL_ROWS = [
  ['Tool hook, no server', 'aloneTool', 'ms', [NODE, 'aloneNode'], []],
  ['Handshake with no cache', 'coldHandshake', 'ms', ['with one', 'cachedHandshake'], atEverySize(within(1.5))],
  ['Durable `create_tasks`', 'taskWrite', 'ms', ['server-memory', 'memoryWrite'], [NO_SLOWER, faster(5)]],
  ['Memory after indexing', 'coldMemory', 'MB', [], MEMORY_LIMITS],
  ['Memory after 10,000 calls', 'lateResident', 'MB', ['after 3,000', 'earlyResident'], [within(1.1), within(1.1)]],
];

const COMPARED_ROWS = [
  ['Warm search', 'warm', 'ms'],
  ['Spawn to first answer', 'start', 'ms'],
  ['Write', 'write', 'ms'],
  ['Memory', 'resident', 'MB'],
  [`Stale answers after ${HAND_EDITS} hand edits`, 'stale', ''],
  [`The same ${GRACE_SECONDS} s later`, 'stillStale', ''],
  ['Indexing before the first start', 'indexing', 'ms'],
];

const markdown = (rows) => rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function show(value, unit) {
  const digits = unit === 'ms' && value < 20 ? 1 : 0;
  return value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Our figure, the other one, and the target if it was missed. A target that needs a peer is not judged without one. */
function cellOf([, name, unit, [, otherName], targets], size, figures) {
  const [ours, other] = [figures[name], figures[otherName]];
  if (ours === undefined) return '';
  const target = targets[SIZES_WITH_TARGETS.indexOf(size)];
  const canJudge = target && (other !== undefined || target.isMet.length === 1);
  const text = `${show(ours, unit)}${other === undefined ? '' : ` / ${show(other, unit)}`} ${unit}`.trim();
  return canJudge && !target.isMet(ours, other) ? `${text} (**misses** ${target.text})` : text;
}

/** `figures` maps each size to its figures by name. */
export function renderTable(figures, withDetails) {
  const sizes = [...figures.keys()];
  const head = ['ctxstore', 'Beside', ...sizes.map((size) => `${size.toLocaleString('en')} records`)];
  const rule = ['---', '---', ...sizes.map(() => '--:')];
  const rows = [...MAIN_ROWS, ...(withDetails ? DETAIL_ROWS : [])].flatMap((row) => {
    const cells = sizes.map((size) => cellOf(row, size, figures.get(size)));
    return cells.some(Boolean) ? [[row[0], row[3][0] ?? '', ...cells]] : [];
  });
  return rows.length > 0 ? markdown([head, rule, ...rows]) : '';
}

/** One size's figures beside the optional peers, a column for each product. They have no targets. */
export function renderCompared(size, { compared }) {
  if (!compared) return '';
  const cell = (value, unit) => (value === undefined ? '' : `${show(value, unit)} ${unit}`.trim());
  return markdown([
    [`${size.toLocaleString('en')} records`, ...compared.map(({ label }) => label)],
    ['---', ...compared.map(() => '--:')],
    ...COMPARED_ROWS.map(([measure, name, unit]) => [measure, ...compared.map((each) => cell(each[name], unit))]),
  ]);
}
