// Sockets between this user's own processes. A hook loads this file before anything else, so it imports little.
import { lstatSync, mkdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { makeFolder } from './disk.ts';
import { hashName } from './hash.ts';

/** macOS allows 103 bytes for a socket's path, and a name here takes up to 40. */
const MAX_FOLDER_BYTES = 62;

/** Not under TMPDIR, which some clients give to their hooks and not to their servers. */
export function socketFolder(home: string): string {
  // Root may work in another user's folder, and must not take that user's place.
  const folder = join(home, `run-${process.getuid?.()}`);
  return Buffer.byteLength(folder) <= MAX_FOLDER_BYTES ? folder : `/tmp/ctxstore-${hashName(folder)}`;
}

/** Whether nobody else can open a socket in this folder, or put one there. */
export function isPrivateFolder(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
}

export function makeSocketFolder(home: string): string {
  const folder = socketFolder(home);
  makeFolder(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (isPrivateFolder(folder)) return folder;
  throw new StoreError('refused', `${folder} is open to other users, or is not yours.`, 'Remove it, then try again.');
}

/** Nothing if no process listens there. Later errors only close the socket. */
export function connectTo(path: string): Promise<Socket | undefined> {
  // A hook that finds no socket should not pay for loading the module.
  const { connect } = process.getBuiltinModule('node:net');
  return new Promise((resolve) => {
    const socket = connect(path, () => resolve(socket)).on('error', () => resolve(undefined));
  });
}

/** A message is one line of JSON. */
export function sendMessage(socket: Socket, message: object): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** A line that cannot be handled closes the socket. */
export function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  let unfinished = '';
  socket.setEncoding('utf8').on('error', () => socket.destroy());
  socket.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    try {
      for (const line of lines) handle(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
