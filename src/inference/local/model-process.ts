// The entry of the process that holds the model. It is a script of its own, so that it holds nothing else.
import { constants, getPriority, setPriority } from 'node:os';
import { serveModel } from './model-server.ts';
import { loadOnnxModel } from './onnx.ts';

/** Long enough for an agent to restart, or for a person's next command. */
const LINGER_MS = 45_000;

const [socketPath = '', runtimeFolder = '', folder = '', weights = ''] = process.argv.slice(2);
process.title = 'ctxstore-model';
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
void serveModel({ socketPath, lingerMs: LINGER_MS, load: () => loadOnnxModel(runtimeFolder, folder, weights) }).finally(
  () => process.exit(),
);
