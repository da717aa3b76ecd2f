/** One host's copy of a task's log. `clock` is the hour that the host believes it is. */
export function hostLog(host = 'mac', { clock = 12, log = [] } = {}) {
  let ticks = 0;
  return {
    host,
    log: [...log],
    add(entry) {
      const time = new Date(Date.UTC(2026, 0, 5, clock, 0, ticks++)).toISOString();
      if (entry) this.log.push({ fields: {}, text: '', ...entry, host, time });
      return entry;
    },
  };
}

export function sync(a, b) {
  const all = [...new Set([...a.log, ...b.log])].sort((x, y) => x.time.localeCompare(y.time));
  a.log = [...all];
  b.log = [...all];
}

/** The message and the next step, as the caller reads them. */
export function refusalOf(attempt) {
  try {
    attempt();
  } catch (error) {
    if (error.next === undefined) throw error;
    return `${error.message} ${error.next}`;
  }
  return 'It was accepted.';
}
