// What the user's chat model is asked to write. Nothing here touches the store.
import { z } from 'zod';
import { StoreError } from '../../model/errors.ts';
import { splitText } from '../semantic/passages.ts';
import { askChatModel, type ChatModel } from './chat.ts';

/** Ollama's default context is 4,096 tokens, and it drops what does not fit without saying so. */
const PART_TOKENS = 2000;
const MAX_NOTE_CHARACTERS = 1500;

// Control characters could hide text from the person who is asked to confirm it.
const prose = (maxCharacters: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(maxCharacters)
    .regex(/\p{L}/u, 'has no words')
    .regex(/^(?:[^\p{Cc}]|[\n\t])*$/u, 'has control characters');
const line = prose(200).regex(/^.*$/, 'has several lines');

const PHRASES = z.object({ when: z.array(line).min(1).max(4), asks: z.array(line).min(1).max(10) });
const NOTE = z.object({ note: prose(MAX_NOTE_CHARACTERS) });
const PROPOSAL = z.object({ title: line, body: prose(MAX_NOTE_CHARACTERS), when: z.array(line).min(1).max(4) });

export type Phrases = z.infer<typeof PHRASES>;
export type Proposal = z.infer<typeof PROPOSAL>;

export function writePhrases(model: ChatModel, decision: string, languages: string): Promise<Phrases> {
  const instructions = [
    'The user gives a rule of a software project. Answer in JSON with two lists of short phrases.',
    '"when": 2 or 3 situations in which the rule applies, such as "changing the proxy config".',
    '"asks": 8 different things that a person might type to a coding agent when the rule matters: symptoms, goals,',
    "and requests that would break it. Use everyday words, and avoid the rule's own.",
    `Write them in ${languages}.`,
  ].join('\n');
  return askChatModel(model, { instructions, text: splitText(decision, PART_TOKENS)[0] ?? '', schema: PHRASES });
}

export async function writeNote(model: ChatModel, text: string, progress: (text: string) => void): Promise<string> {
  return summarise(model, await shorten(model, text, progress));
}

export async function writeProposal(
  model: ChatModel,
  text: string,
  progress: (text: string) => void,
): Promise<Proposal> {
  const instructions = [
    'State the one rule for later work that the text teaches, in the language of the text. Answer in JSON.',
    '"title": the rule in one line. "body": what to do and why, in at most 80 words.',
    '"when": 1 to 3 short situations in which it applies.',
  ].join('\n');
  return askChatModel(model, { instructions, text: await shorten(model, text, progress), schema: PROPOSAL });
}

async function summarise(model: ChatModel, text: string): Promise<string> {
  const instructions = [
    'Condense the text into at most 120 words, in its own language. Answer in JSON, with the key "note".',
    'Keep errors, causes, commands, numbers and what was decided. Add nothing.',
  ].join('\n');
  return (await askChatModel(model, { instructions, text, schema: NOTE })).note;
}

/** Summarises each part, and then the summaries, until all fits in one request. */
async function shorten(model: ChatModel, text: string, progress: (text: string) => void): Promise<string> {
  const parts = splitText(text, PART_TOKENS);
  if (parts.length <= 1) return text;
  const notes: string[] = [];
  for (const part of parts) {
    progress(`Reading part ${notes.length + 1} of ${parts.length}…`);
    notes.push(await summarise(model, part));
  }
  const shorter = notes.join('\n\n');
  if (splitText(shorter, PART_TOKENS).length < parts.length) return shorten(model, shorter, progress);
  throw new StoreError('refused', `${model.name} did not make the text shorter.`, 'Choose a larger model.');
}
