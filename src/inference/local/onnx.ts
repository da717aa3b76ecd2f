import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { TextRole } from '../embedder.ts';
import { type ModelRecipe, readModelJson, readRecipe } from './model-files.ts';

// The runtime is installed on request, so the parts of it that are used are described here.
interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

interface OnnxSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor>>;
}

interface OnnxRuntime {
  InferenceSession: { create(path: string, options: object): Promise<OnnxSession> };
  Tensor: new (type: 'int64', data: BigInt64Array, dims: number[]) => Tensor;
}

interface Tokenizers {
  Tokenizer: new (definition: unknown, config: unknown) => { encode(text: string): { ids: number[] } };
}

export type EmbedText = (text: string, role: TextRole) => Promise<number[]>;

/** One core, and no memory kept in reserve between texts. */
const SESSION_OPTIONS = {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  enableCpuMemArena: false,
  enableMemPattern: false,
  logSeverityLevel: 3,
};

/** Texts go in one at a time: with 8-bit weights, a vector would depend on the other texts of its batch. */
export async function loadOnnxModel(runtimeFolder: string, folder: string, weights: string): Promise<EmbedText> {
  const load = createRequire(join(runtimeFolder, 'package.json'));
  const { Tokenizer }: Tokenizers = load('@huggingface/tokenizers');
  const { InferenceSession, Tensor }: OnnxRuntime = load('onnxruntime-node');
  const recipe = readRecipe(folder);
  const tokenizer = new Tokenizer(
    JSON.parse(readFileSync(join(folder, 'tokenizer.json'), 'utf8')),
    readModelJson(folder, 'tokenizer_config.json'),
  );
  // Building the tokenizer leaves much garbage. Freed now, it does not add to the peak.
  for (let round = 0; round < 2; round++) globalThis.gc?.();
  const session = await InferenceSession.create(join(folder, weights), SESSION_OPTIONS);
  return async (text, role) => {
    const { ids } = tokenizer.encode(recipe.prefixes[role] + text);
    // The last token marks the end, so a cut keeps it.
    if (ids.length > recipe.maxTokens) ids.splice(recipe.maxTokens - 1, ids.length - recipe.maxTokens);
    const inputs = session.inputNames.map((name) => [
      name,
      new Tensor('int64', BigInt64Array.from(inputValues(name, ids), BigInt), [1, ids.length]),
    ]);
    const outputs = await session.run(Object.fromEntries(inputs));
    return pool((outputs.sentence_embedding ?? outputs[session.outputNames[0] ?? '']) as Tensor, recipe.pooling);
  };
}

function inputValues(name: string, ids: readonly number[]): readonly number[] {
  if (name === 'input_ids') return ids;
  if (name === 'position_ids') return ids.map((_, position) => position);
  return ids.map(() => (name === 'attention_mask' ? 1 : 0));
}

/** One vector from those of the tokens. The sum stands for the mean, because only the direction counts. */
function pool({ data, dims }: Tensor, pooling: ModelRecipe['pooling']): number[] {
  const size = dims.at(-1) ?? data.length;
  if (pooling === 'first') return Array.from(data.subarray(0, size));
  if (pooling === 'last') return Array.from(data.subarray(-size));
  const sum = new Array<number>(size).fill(0);
  for (let at = 0; at < data.length; at++) (sum[at % size] as number) += data[at] as number;
  return sum;
}
