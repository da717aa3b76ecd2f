import { StoreError } from '../model/errors.ts';
import { iconv } from './libraries.ts';

/** A `-bom` encoding starts with a byte order mark. */
export type Encoding = `${'utf-8' | 'utf-16le' | 'utf-16be'}${'' | '-bom'}` | 'cp949';

const BOM = '\uFEFF';
const decoders = new Map<string, InstanceType<typeof TextDecoder>>();

/** The text has no BOM and keeps its line endings. It fails unless `encode` would give back the very same bytes. */
export function decode(bytes: Uint8Array): { text: string; encoding: Encoding } {
  const unicode = guessUnicode(bytes);
  const text = findUnicodeText(bytes, unicode);
  if (text?.startsWith(BOM)) return { text: text.slice(1), encoding: `${unicode}-bom` };
  if (text !== undefined) return { text, encoding: unicode };
  const korean = findKoreanText(bytes);
  if (korean !== undefined) return { text: korean, encoding: 'cp949' };
  throw new StoreError('broken-file', 'The file is not text in UTF-8, UTF-16 or CP949.', 'Save it as UTF-8.');
}

export function encode(text: string, encoding: Encoding = 'utf-8'): Uint8Array {
  if (encoding === 'cp949') return encodeKorean(text);
  const marked = encoding.endsWith('-bom') ? BOM + text : text;
  if (encoding.startsWith('utf-8')) return Buffer.from(marked);
  const bytes = Buffer.from(marked, 'utf16le');
  return encoding.startsWith('utf-16be') ? bytes.swap16() : bytes;
}

/** Without a BOM, UTF-16 shows in the zero byte of the ASCII mark (`-`, `#`) that a file starts with. */
function guessUnicode(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const first = bytes[0];
  const second = bytes[1];
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

function findUnicodeText(bytes: Uint8Array, label: string): string | undefined {
  const decoder = decoders.get(label) ?? new TextDecoder(label, { fatal: true, ignoreBOM: true });
  decoders.set(label, decoder);
  try {
    const text = decoder.decode(bytes);
    // Zeros this early are a binary file, UTF-32, or what a crash left behind.
    return text.slice(0, 4).includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

function findKoreanText(bytes: Uint8Array): string | undefined {
  if (!isMostlyCommonHangul(bytes)) return undefined;
  const text = iconv().decode(Buffer.from(bytes), 'cp949');
  return iconv().encode(text, 'cp949').equals(bytes) ? text : undefined;
}

/** Shift JIS and Windows-1252 are often valid CP949 too, but come out as syllables that Korean hardly uses. */
function isMostlyCommonHangul(bytes: Uint8Array): boolean {
  let balance = 0;
  for (let at = 0; at < bytes.length; at++) {
    const lead = bytes[at] ?? 0;
    if (lead < 0x80) continue;
    const trail = bytes[++at] ?? 0;
    balance += lead >= 0xa1 && lead <= 0xc8 && trail >= 0xa1 ? 1 : -1;
  }
  return balance > 0;
}

function encodeKorean(text: string): Uint8Array {
  const bytes = iconv().encode(text, 'cp949');
  const stored = iconv().decode(bytes, 'cp949');
  if (stored === text) return bytes;
  const kept = new Set(stored);
  const lost = [...text].find((character) => !kept.has(character));
  throw new StoreError(
    'broken-file',
    `The file is saved in CP949, which cannot hold "${lost}".`,
    'Save the file as UTF-8, or leave that character out.',
  );
}
