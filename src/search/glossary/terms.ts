import { ACTIONS } from './actions.ts';
import { CODE } from './code.ts';
import { DATA } from './data.ts';
import { NETWORK_SECURITY } from './network-security.ts';
import { PROCESS } from './process.ts';
import { PRODUCTS } from './products.ts';
import { SERVERS } from './servers.ts';
import { SYMPTOMS } from './symptoms.ts';
import { WEB } from './web.ts';

/**
 * Everyday development and operations terms in English, Korean and Japanese (model-written).
 *
 * One line is one concept: lower-case synonyms and translations separated by `|`, English first. A term may be a
 * phrase, and a word with two senses stands on two lines. Terms are base forms, except that native Korean verbs and
 * adjectives also list their contracted stems. One-syllable Korean words are left out: they match too much.
 *
 * Where a word mostly means something else in technical text, a line has it only within a phrase: the line of `photo`
 * has `image upload`, because `image` alone would bring the rules on containers.
 */
export const GLOSSARY: string = [ACTIONS, SYMPTOMS, SERVERS, NETWORK_SECURITY, DATA, WEB, CODE, PROCESS, PRODUCTS]
  .map((subject) => subject.trim())
  .join('\n');
