export const IS_LONG = Boolean(process.env.CTXSTORE_LONG_TESTS);

const QUICK_SHARE = 0.2;

/** How often a property test repeats: `count` times with CTXSTORE_LONG_TESTS=1, and otherwise a fifth of that. */
export function runs(count) {
  return IS_LONG ? count : Math.ceil(count * QUICK_SHARE);
}
