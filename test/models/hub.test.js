import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { downloadHubFile } from '../../src/inference/local/hub.ts';
import { chooseFiles } from '../../src/inference/local/model-files.ts';
import { ctxstore } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { listen } from './mock-server.js';

const CONTENT = 'weights '.repeat(1000);
const MODEL = { repository: 'owner/tiny', revision: 'main' };
const FILE = {
  path: 'onnx/model.onnx',
  size: CONTENT.length,
  oid: '',
  lfs: { oid: createHash('sha256').update(CONTENT).digest('hex') },
};

async function download(serve, folder = scratchFolder()) {
  await downloadHubFile(MODEL, FILE, folder, { HF_ENDPOINT: await listen(serve) }, () => undefined);
  return readFileSync(join(folder, FILE.path), 'utf8');
}

describe('downloading a model', () => {
  it('continues from what an earlier attempt left', async () => {
    const folder = scratchFolder();
    writeFiles(folder, { [FILE.path]: CONTENT.slice(0, 100) });
    const rest = ({ headers }, response) => response.writeHead(206).end(CONTENT.slice(/\d+/.exec(headers.range)[0]));
    expect(await download(rest, folder)).toBe(CONTENT);
  });

  it('tries again after a broken connection, also where the server ignores the range', async () => {
    let count = 0;
    const serve = (_, response) =>
      count++ === 0 ? response.write(CONTENT.slice(0, 500), () => response.destroy()) : response.end(CONTENT);
    expect(await download(serve)).toBe(CONTENT);
  });

  it('keeps no file that fails its checksum', async () => {
    const folder = scratchFolder();
    await expect(download((_, response) => response.end(CONTENT.toUpperCase()), folder)).rejects.toThrow(/checksum/);
    expect(() => readFileSync(join(folder, FILE.path))).toThrow(/ENOENT/);
  });

  it('asks for the default model at a pinned revision, and says so when the hub lacks it', async () => {
    const HF_ENDPOINT = await listen((_, response) => response.writeHead(404).end());
    const { status, stderr } = await ctxstore(scratchProject(), ['model', 'install'], { env: { HF_ENDPOINT } });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/granite-embedding.* at revision [0-9a-f]{40}/)]);
  });

  it('takes the 8-bit file where there are two, and names what a folder lacks', () => {
    const among = (...paths) => chooseFiles('here', (path) => paths.includes(path));
    const both = among('tokenizer.json', 'onnx/model.onnx', 'onnx/model_quint8_avx2.onnx');
    expect(both.files).toEqual(['tokenizer.json', 'onnx/model_quint8_avx2.onnx']);
    expect(() => among('onnx/model.onnx')).toThrow('has no tokenizer.json');
    expect(() => among('tokenizer.json', 'model.safetensors')).toThrow('has no onnx/model.onnx');
  });
});
