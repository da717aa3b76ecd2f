// The first script of every hook. It is small, because a hook that a server answers needs nothing else.
import { readdirSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { connectTo, isPrivateFolder, onMessage, sendMessage, socketFolder } from '../fs/sockets.ts';
import { type HookCall, placeOfHook, type ServerMessage, socketPrefix } from './hook-socket.ts';
import { isInputTerminal, print, readInput } from './stdio.ts';

/** A server that is busy with a long call, or suspended, is not worth waiting for. */
const ACCEPT_WAIT_MS = 300;
/** It may have to read a large store first, as the hook itself would. */
const ANSWER_WAIT_MS = 5000;

/** Lets a running server answer the event on standard input, and otherwise calls `answerAlone`. It never throws. */
export async function relayHook(
  client: string,
  root: string | undefined,
  answerAlone: (input?: string) => Promise<void>,
): Promise<void> {
  let input: string | undefined;
  try {
    input = isInputTerminal() ? undefined : await readInput();
    if (input && (await askServer({ client, root, input, cwd: process.cwd(), env: process.env }, print))) return;
  } catch {
    // Whatever is wrong with the event, the hook's own code says it.
  }
  await answerAlone(input);
}

/** Returns whether a server gave the output. If none did, nothing has been printed or counted as delivered. */
export async function askServer(call: HookCall, printOutput: (output: string) => Promise<void>): Promise<boolean> {
  const place = placeOfHook(call, JSON.parse(call.input).cwd || undefined);
  const folder = socketFolder(place.home);
  if (!isPrivateFolder(folder)) return false;
  const prefix = socketPrefix(place);
  for (const name of readdirSync(folder)) {
    const socket = name.startsWith(prefix) && (await connectTo(join(folder, name)));
    if (socket) return converse(socket, call, printOutput);
  }
  return false;
}

function converse(socket: Socket, call: HookCall, printOutput: (output: string) => Promise<void>): Promise<boolean> {
  let printing: Promise<unknown> | undefined;
  // On a busy machine the timer can be due before a waiting reply has been read.
  let timer = setTimeout(() => setImmediate(() => socket.bytesRead === 0 && socket.destroy()), ACCEPT_WAIT_MS);
  onMessage<ServerMessage>(socket, (message) => {
    clearTimeout(timer);
    timer = setTimeout(() => socket.destroy(), ANSWER_WAIT_MS);
    if (!('output' in message)) return;
    printing = printOutput(message.output).then(
      () => sendMessage(socket, { printed: true }),
      () => socket.destroy(),
    );
  });
  sendMessage(socket, call);
  return new Promise((resolve) => {
    socket.on('close', () => {
      clearTimeout(timer);
      resolve(printing ? printing.then(() => true) : false);
    });
  });
}
