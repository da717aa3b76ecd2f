// The layout of an embedding model, as Hugging Face and sentence-transformers define it.
import { join } from 'node:path';
import { findBytes } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';

/** How to turn a text into a vector with one model. */
export interface ModelRecipe {
  readonly pooling: 'first' | 'mean' | 'last';
  readonly prefixes: { readonly query: string; readonly document: string };
  readonly maxTokens: number;
}

/** Best first. 8-bit weights need half the memory and rank as well. */
const WEIGHTS = ['quint8_avx2', 'quantized', 'uint8', 'int8', 'qint8_arm64']
  .map((kind) => `model_${kind}.onnx`)
  .concat('model.onnx')
  .flatMap((name) => [`onnx/${name}`, name]);
const TOKENIZER = 'tokenizer.json';
const SETTINGS = [
  'tokenizer_config.json',
  '1_Pooling/config.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
];
/** Time and memory grow faster than the length, and a passage is shorter than this. */
const MAX_TOKENS = 512;

/** The files worth having, of those that `source` offers. */
export function chooseFiles(source: string, has: (path: string) => boolean): { weights: string; files: string[] } {
  const weights = WEIGHTS.find(has);
  if (!weights || !has(TOKENIZER)) {
    throw new StoreError(
      'not-found',
      `${source} has no ${weights ? TOKENIZER : 'onnx/model.onnx, and no 8-bit file beside it'}.`,
      `Name an embedding model in ONNX format, with its ${TOKENIZER}. For other formats, see \`ctxstore model use\`.`,
    );
  }
  return { weights, files: [...SETTINGS, TOKENIZER, weights, `${weights}_data`].filter(has) };
}

export function readModelJson<Content>(folder: string, path: string): Partial<Content> {
  return JSON.parse(findBytes(join(folder, path))?.toString() ?? '{}');
}

export function readRecipe(folder: string): ModelRecipe {
  const pooling = readModelJson<Record<string, boolean>>(folder, '1_Pooling/config.json');
  const { prompts = {} } = readModelJson<{ prompts: Record<string, string> }>(
    folder,
    'config_sentence_transformers.json',
  );
  const { max_seq_length } = readModelJson<Record<string, number>>(folder, 'sentence_bert_config.json');
  const { model_max_length } = readModelJson<Record<string, number>>(folder, 'tokenizer_config.json');
  return {
    pooling: pooling.pooling_mode_cls_token ? 'first' : pooling.pooling_mode_lasttoken ? 'last' : 'mean',
    prefixes: { query: prompts.query ?? '', document: prompts.document ?? prompts.passage ?? '' },
    maxTokens: Math.min(max_seq_length ?? model_max_length ?? MAX_TOKENS, MAX_TOKENS),
  };
}
