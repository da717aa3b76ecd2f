/** The local day, as records' `created` and `updated` hold it. */
export function dayOf(time: Date = new Date()): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function daysBetween(earlierDay: string, laterDay: string): number {
  return (Date.parse(laterDay) - Date.parse(earlierDay)) / 86_400_000;
}
