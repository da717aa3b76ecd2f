// The targets, and the table that sets the figures beside them.

const faster = (times) => ({ text: `${times}× faster`, isMet: (ours, theirs) => ours * times <= theirs });
const within = (times) => ({ text: `at most ${times}×`, isMet: (ours, theirs) => ours <= theirs * times });
const under = (limit, unit = '') => ({ text: limit ? `at most ${limit}${unit}` : '0', isMet: (ours) => ours <= limit });
const addsAtMost = (ms) => ({ text: `at most ${ms} ms more`, isMet: (ours, theirs) => ours <= theirs + ms });
const NO_SLOWER = { ...within(1), text: 'no slower' };
const PROPORTIONAL = within(10);

/** A measure, our figure's name and unit, what it stands beside, and its targets at 1,000 and at 10,000 records. */
const ROWS = [
  ['Warm `get_context`', 'warm', 'ms', ['server-memory', 'memorySearch'], faster(2), faster(6)],
  ['The same in sweep mode', 'sweep', 'ms', ['Backlog.md', 'backlogSearch'], faster(5), faster(10)],
  ['Warm `get_context` with a model', 'withModel', 'ms', ['with none', 'withoutModel'], addsAtMost(40), addsAtMost(40)],
  ['A 150-word prompt', 'long', 'ms', ['a short one', 'warm'], within(3), within(3)],
  ['Spawn to first answer', 'start', 'ms', ['server-memory', 'memoryStart'], NO_SLOWER, within(2)],
  ['The same with no cache', 'coldStart', 'ms', ['Backlog.md', 'backlogStart'], undefined, NO_SLOWER],
  ['Handshake with no cache', 'coldHandshake', 'ms', ['with one', 'cachedHandshake'], within(1.5), within(1.5)],
  ['Durable `save_decision`', 'write', 'ms', ['server-memory', 'memoryWrite'], NO_SLOWER, faster(5)],
  ['Durable `create_tasks`', 'taskWrite', 'ms', ['server-memory', 'memoryWrite'], NO_SLOWER, faster(5)],
  ['`hook` at a prompt', 'promptHook', 'ms', ['`node -e 0`', 'bareNode'], within(4), within(12)],
  ['`hook` before an edit', 'toolHook', 'ms', ['`node -e 0`', 'bareNode']],
  ['Memory', 'resident', 'MB', ['server-memory', 'memoryResident'], under(100, ' MB'), under(200, ' MB')],
  ['Memory after indexing with no cache', 'coldMemory', 'MB', [], under(100, ' MB'), under(200, ' MB')],
  [
    'Memory after 10,000 calls with edits',
    'lateResident',
    'MB',
    ['after 3,000', 'earlyResident'],
    within(1.1),
    within(1.1),
  ],
  ['Stale answers', 'stale', '', [], under(0), under(0)],
  ['Stale answers in sweep mode', 'sweepStale', '', [], under(0), under(0)],
];

function show(value, unit) {
  const digits = unit === 'ms' && value < 100 ? 1 : 0;
  const number = value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return `${number} ${unit}`.trim();
}

/** These stand beside another figure of ctxstore's own, so their targets hold at every size. */
const NEED_NO_PEER = ['long', 'coldHandshake'];

/** No peer runs at the largest size, which is set beside the one a tenth its size instead. */
function compare([, name, , [peer, peerName], small, medium], size, figures) {
  if (size === 100_000 && !NEED_NO_PEER.includes(name))
    return { label: 'at 10,000', other: figures.get(10_000)?.[name], target: PROPORTIONAL };
  const target = { 1000: small, 10000: medium, 100000: medium }[size];
  return { label: peer, other: figures.get(size)[peerName], target };
}

function cellsOf(row, size, figures) {
  const [measure, name, unit] = row;
  const ours = figures.get(size)[name];
  if (ours === undefined) return [];
  const { label, other, target } = compare(row, size, figures);
  const hasOther = other !== undefined;
  const canJudge = target && (hasOther || target.isMet.length === 1);
  return [
    [
      measure,
      size.toLocaleString('en'),
      show(ours, unit),
      hasOther ? `${label}: ${show(other, unit)}` : '',
      hasOther ? (ours / other).toFixed(2) : '',
      canJudge ? target.text : '',
      canJudge ? (target.isMet(ours, other) ? 'yes' : '**no**') : '',
    ],
  ];
}

/** `figures` maps each size to its figures by name. */
export function renderTable(figures) {
  const head = ['Measure', 'Records', 'ctxstore', 'Beside', 'Ratio', 'Target', 'Met'];
  const rule = ['---', '--:', '--:', '---', '--:', '---', '---'];
  const rows = ROWS.flatMap((row) => [...figures.keys()].flatMap((size) => cellsOf(row, size, figures)));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
