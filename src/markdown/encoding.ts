// Turns bytes into text and back. Text is UTF-8. UTF-16 and CP949 are read too, because the first release read them.
// Few processes meet such a file, so iconv-lite and jschardet are loaded on demand.
import { isUtf8 } from 'node:buffer';
import { StoreError } from '../model/errors.ts';

/** A `-bom` encoding starts with a byte order mark. */
export type Encoding = `${'utf-8' | 'utf-16le' | 'utf-16be'}${'' | '-bom'}` | 'cp949';

export interface Decoded {
  /** Without a BOM, and with the file's own line endings. */
  readonly text: string;
  readonly encoding: Encoding;
  /** A warning for the person, if the bytes could also be in another encoding. */
  readonly doubt?: string;
}

const BOM = '\uFEFF';
const UTF_16: readonly Encoding[] = ['utf-16le-bom', 'utf-16be-bom', 'utf-16le', 'utf-16be'];
/** jschardet's own threshold. Below it, it mistakes a few words of Chinese for Korean, and the other way round. */
const SURE = 0.2;

const iconv = (): typeof import('iconv-lite') => require('iconv-lite');
const jschardet = (): typeof import('jschardet') => require('jschardet');

/** Fails unless `encode` would give back the very same bytes. */
export function decode(content: Uint8Array): Decoded {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (isUtf8(bytes) && !bytes.subarray(0, 4).includes(0)) {
    const text = bytes.toString();
    return text.startsWith(BOM) ? { text: text.slice(1), encoding: 'utf-8-bom' } : { text, encoding: 'utf-8' };
  }
  const decoded = isUtf16(bytes) ? decodeUtf16(bytes) : decodeCp949(bytes);
  if (decoded) return decoded;
  throw new StoreError('broken-file', 'The file is not text in UTF-8, UTF-16 or CP949.', 'Save it as UTF-8.');
}

/** Never fails: damaged bytes become U+FFFD. For text that is only searched or listed, and never written back. */
export function decodeLossy(content: Uint8Array): string {
  try {
    return decode(content).text;
  } catch {
    return isUtf16(content) ? iconv().decode(Buffer.from(content), 'utf-16') : new TextDecoder().decode(content);
  }
}

export function encode(text: string, encoding: Encoding = 'utf-8'): Uint8Array {
  const marked = encoding.endsWith('-bom') ? BOM + text : text;
  if (encoding.startsWith('utf-8')) return Buffer.from(marked);
  const bytes = iconv().encode(marked, encoding.replace('-bom', ''));
  if (encoding !== 'cp949') return bytes;
  const kept = new Set(iconv().decode(bytes, encoding));
  const lost = [...text].find((character) => !kept.has(character));
  if (lost === undefined) return bytes;
  const next = 'Save the file as UTF-8, or leave that character out.';
  throw new StoreError('broken-file', `The file is saved in CP949, which cannot hold "${lost}".`, next);
}

/** It starts with a BOM, or with an ASCII character and its zero byte. */
function isUtf16([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff) || (first === 0) !== (second === 0);
}

function decodeUtf16(bytes: Buffer): Decoded | undefined {
  const text = iconv().decode(bytes, 'utf-16');
  const encoding = UTF_16.find((each) => bytes.equals(encode(text, each)));
  // Zeros this early mean UTF-32 or a binary file.
  return encoding && !/^.{0,3}\0|\p{Surrogate}/su.test(text) ? { text, encoding } : undefined;
}

function decodeCp949(bytes: Buffer): Decoded | undefined {
  const text = iconv().decode(bytes, 'cp949');
  if (text.slice(0, 4).includes('\0') || !iconv().encode(text, 'cp949').equals(bytes)) return undefined;
  // Chinese and Japanese text is often valid CP949 too, so only a detector can tell them apart.
  const candidates = jschardet().detectAll(bytes, { minimumThreshold: 0 });
  const [best] = candidates;
  if (!best || !candidates.some(({ encoding }) => encoding === 'CP949')) return undefined;
  if (best.encoding === 'CP949' && best.confidence >= SURE) return { text, encoding: 'cp949' };
  if ((best.language === 'zh' || best.language === 'ja') && best.confidence >= SURE / 2) return undefined;
  const sample = /[^\0-\x7f][^\n\r]{0,11}/.exec(text)?.[0];
  const doubt = `The file is not UTF-8. It was read as Korean (CP949), which may be wrong: "${sample}". Save it as UTF-8.`;
  return { text, encoding: 'cp949', doubt };
}
