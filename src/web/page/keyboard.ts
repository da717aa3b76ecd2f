import { go, readRoute, SECTIONS, sectionRoute } from './route.ts';

export const SHORTCUTS = [
  [['1', '…', '7'], 'Go to a view'],
  [['/'], 'Search'],
  [['j', 'k'], 'Next or previous row'],
  [['h', 'l'], 'Fold or unfold a task; change column'],
  [['Enter'], 'Open the record, and go into it'],
  [['g'], 'Graph around the record'],
  [['[', ']'], 'Previous or next page'],
  [['Esc'], 'Leave the field; close the record'],
  [['t'], 'Light or dark'],
  [['?'], 'This list'],
] as const;

/** By the key's place and not its letter, so that they work while a Korean layout is on. */
const LETTERS: Record<string, () => void> = {
  KeyJ: () => moveBy(1),
  KeyK: () => moveBy(-1),
  KeyH: () => moveSideways(-1),
  KeyL: () => moveSideways(1),
  KeyG: showGraph,
  KeyT: () => find('#theme')?.click(),
};

const SIGNS: Record<string, () => void> = {
  '/': () => find('#search')?.focus(),
  '?': () => find('#help')?.click(),
  '[': () => find('main a[rel=prev]')?.click(),
  ']': () => find('main a[rel=next]')?.click(),
  Escape: closeRecord,
  ...Object.fromEntries(SECTIONS.map(({ view }, at) => [at + 1, () => go(sectionRoute(view, readRoute()))])),
};

/** Only on a row: anywhere else the arrows scroll. */
const ARROWS: Record<string, (() => void) | undefined> = {
  ArrowDown: LETTERS.KeyJ,
  ArrowUp: LETTERS.KeyK,
  ArrowLeft: LETTERS.KeyH,
  ArrowRight: LETTERS.KeyL,
};

const IN_SEARCH_BOX: Record<string, (() => void) | undefined> = {
  ArrowDown: LETTERS.KeyJ,
  Enter: () => readRoute().view === 'search' && go({ ...readRoute(), pick: 'first' }, 'replace'),
};

export function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || find('dialog[open]')) return;
  const action = actionOf(event, event.target as HTMLElement);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionOf({ key, code }: KeyboardEvent, target: HTMLElement): (() => void) | undefined {
  if (target.matches('input, textarea, select')) {
    if (key === 'Escape') return () => target.blur();
    return target.id === 'search' ? IN_SEARCH_BOX[key] : undefined;
  }
  if (key === 'Enter' && focusedRow()?.matches('.line')) return () => enterRecord(focusedRow()?.dataset.row);
  const letter = /^[a-z]$/.test(key) ? `Key${key.toUpperCase()}` : code;
  return SIGNS[key] ?? LETTERS[letter] ?? (focusedRow() && ARROWS[key]);
}

/** Opens a record with the focus in it, so that Tab and the arrows work there. `j` and `k` still move in the list. */
export function enterRecord(ref: string | undefined, how?: 'replace'): void {
  go({ ...readRoute(), pick: undefined, open: ref }, how);
  if (ref === undefined) return;
  // A record that is not open yet takes the focus itself, when nothing else has it.
  (document.activeElement as HTMLElement | null)?.blur();
  find('.record .scroller')?.focus();
}

/** Returns the focus to the row that the record was opened from. */
export function closeRecord(): void {
  const row = find('main [data-row][aria-current=true]');
  go({ ...readRoute(), open: undefined });
  // On a narrow screen the list is hidden until the next frame.
  if (!focusedRow()) requestAnimationFrame(() => requestAnimationFrame(() => row?.focus()));
}

/** A row that an update moves, such as a card to another column, loses the focus. The function returned gives it back. */
export function holdFocus(): () => void {
  const ref = focusedRow()?.dataset.row;
  return () => {
    if (ref === undefined || document.activeElement !== document.body) return;
    rowsIn(find('main'))
      .find((row) => row.dataset.row === ref)
      ?.focus({ preventScroll: true });
  };
}

function find(selector: string): HTMLElement | null {
  return document.querySelector(selector);
}

function rowsIn(parent: Element | null | undefined): HTMLElement[] {
  return [...(parent?.querySelectorAll<HTMLElement>('[data-row]') ?? [])];
}

function focusedRow(): HTMLElement | undefined {
  return rowsIn(find('main')).find((row) => row === document.activeElement);
}

function moveBy(step: number): void {
  const rows = rowsIn(find('main'));
  const from = focusedRow() ?? rows.find((row) => row.ariaCurrent === 'true');
  moveTo(from ? rows[rows.indexOf(from) + step] : rows[0]);
}

/** An open record follows the focus. */
function moveTo(row: HTMLElement | undefined): void {
  if (!row) return;
  row.focus({ preventScroll: true });
  (row.closest('li') ?? row).scrollIntoView({ block: 'nearest', inline: 'nearest' });
  if (readRoute().open) go({ ...readRoute(), open: row.dataset.row }, 'replace');
}

function moveSideways(step: number): void {
  const row = focusedRow();
  const fold = row?.closest('li')?.querySelector<HTMLElement>('[aria-expanded]');
  if (fold?.ariaExpanded === String(step < 0)) fold.click();
  const columns = [...document.querySelectorAll('.column')].map(rowsIn).filter((rows) => rows.length > 0);
  const at = columns.findIndex((rows) => row && rows.includes(row));
  if (!row || at < 0) return;
  const next = columns[at + step];
  moveTo(next?.[columns[at]?.indexOf(row) ?? 0] ?? next?.at(-1));
}

function showGraph(): void {
  const around = readRoute().open ?? focusedRow()?.dataset.row;
  if (around) go({ view: 'graph', around });
}
