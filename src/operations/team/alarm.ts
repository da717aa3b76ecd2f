/** A clock, and a sleep that ends early when something may have happened. */
export interface Alarm {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  close(): Promise<void>;
}

/** Rings when a file directly in one of these folders changes. A change between two sleeps ends the second at once. */
export async function watchFolders(folders: readonly string[]): Promise<Alarm> {
  const { watch } = await import('chokidar');
  let hasRung = false;
  let wake = (): void => undefined;
  const ring = (): void => {
    hasRung = true;
    wake();
  };
  // chokidar drops a change that closely follows another, but not its raw event. Errors leave the caller's poll.
  const watcher = watch([...folders], { depth: 0, ignoreInitial: true })
    .on('all', ring)
    .on('raw', ring)
    .on('ready', ring)
    .on('error', () => undefined);
  return {
    now: Date.now,
    async sleep(milliseconds) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, hasRung ? 0 : milliseconds);
      });
      clearTimeout(timer);
      hasRung = false;
    },
    close: () => watcher.close(),
  };
}
