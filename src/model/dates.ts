/** The local day, as records' `created` and `updated` hold it. */
export function dayOf(time: Date = new Date()): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function daysBetween(earlierDay: string, laterDay: string): number {
  return (Date.parse(laterDay) - Date.parse(earlierDay)) / 86_400_000;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
/** Most of the days that the product writes, which need no calendar. */
const ALWAYS_A_DAY = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const YEAR_FIRST = /^(\d{4}) ?[-/.년年] ?(\d\d?) ?[-/.월月] ?(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?!\d)/;

/** Every day, as YYYY-MM-DD, that the text may mean: none if it is no date, and two for `01/02/2026`. */
export function possibleDays(typed: string): string[] {
  if (ALWAYS_A_DAY.test(typed)) return [typed];
  const text = typed.slice(0, 80).normalize('NFKC').toLowerCase();
  return [...new Set(candidates(text).flatMap(([year, month, day]) => findDay(year, month, day) ?? []))];
}

function candidates(text: string): (number | undefined)[][] {
  const numbers = (match: RegExpExecArray): number[] => match.slice(1).filter(Boolean).map(Number);
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return [numbers(yearFirst)];
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [first, second, year] = numbers(yearLast);
    return [
      [year, first, second],
      [year, second, first],
    ];
  }
  const month = MONTHS.findIndex((name) => text.includes(name)) + 1;
  return [[Number(/\b\d{4}\b/.exec(text)?.[0]), month, Number(/(?<![\d:])\d\d?(?![\d:])/.exec(text)?.[0])]];
}

function findDay(year = 0, month = 0, day = 0): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}` : undefined;
}
