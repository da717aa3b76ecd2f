/** Names a file's content. It is written into synced files, so it must be the same on every host and in every version. */
export function hashBytes(bytes: Uint8Array | string): string {
  // Loading the module takes a tenth of a hook's time, and a hook that finds nothing changed has no use for it.
  return process.getBuiltinModule('node:crypto').hash('sha256', bytes, 'buffer').toString('hex', 0, 8);
}

/** A short name for a short text (64-bit FNV-1a), for local state. It is slow on long ones, and loads nothing. */
export function hashName(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
