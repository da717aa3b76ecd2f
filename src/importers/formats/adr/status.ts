// Reads what a decision record says about its own status. Retiring a live record is the worse mistake, so only a plain
// statement retires one. Anything less keeps it in force, with a doubt for the report.
import type { DecisionStatus } from '../../../model/records.ts';
import { findDecisionStatus } from '../../../model/statuses.ts';

export interface StatedStatus {
  readonly status: DecisionStatus;
  /** The source says more than the status does, so a reader has to see its words. */
  readonly saysMore: boolean;
  /** For the report: why the record is kept in force although its status may say otherwise. */
  readonly doubt?: string | undefined;
  /** By its own words. It then stays in force whatever a later record claims. */
  readonly isPartlyReplaced?: true;
}

/** How a record stands to the one that a sentence names. A `refined_by` is stored as the other's `refines`. */
export type Relation = 'supersedes' | 'superseded_by' | 'refines' | 'refined_by';

export interface StatedRelation {
  readonly relation: Relation;
  /** The part of the sentence that names the other records. */
  readonly others: string;
  /** It speaks of replacing, but not plainly of a whole record. */
  readonly isPartial?: boolean;
}

const PARTLY =
  /\b(?:part(?:ial)?ly|partial|in part|parts? of|mostly|largely|except|sections?|clauses?|points?|aspects?|regarding|with respect to|as regards|only (?:for|in|on|the|its|where)|for .{1,40} only)\b|§|일부|부분|一部|部分/i;
const REST_HOLDS =
  /\b(?:still (?:holds?|appl(?:y|ies)|stands?|valid|in (?:force|effect))|(?:rest|remainder|everything else|otherwise)\b[^.]{0,60}\b(?:holds?|stands?|unchanged|valid|appl(?:y|ies)|in (?:force|effect)))\b|나머지.{0,20}유효|(?:残り|それ以外).{0,20}有効/i;
const REPLACED = /\b(?:super[sc]ee?ded|replaced)\b|(?:대체|교체)(?:됨|되었)|置き?換え(?:られ|済)|置換済/i;
const REPLACES = /\b(?:super[sc]ee?des|replaces)\b|대체(?:함|한다)|置き換える/i;
const AMENDED = /\b(?:amended|clarified|extended|refined)[ _-]by\b/i;
const AMENDS = /\b(?:amends|clarifies|extends|refines)\b/i;
/** After the verb: "Supersedes nothing", "Superseded by: —". */
const NO_OBJECT =
  /^(?:[ _-]?by)?[\s:：|]*(?:\(?(?:nothing|none|no\b|n\/a|null|tbd|없음|なし)|[-–—]\s*(?:\||$))|^[ _-]?by[\s:：|]*$|^[:：|]\s*$/i;
const NOT_A_FACT =
  /\b(?:not|never|nothing|will|would|may|might|could|should|to be|if|when|once|until|unless)\b|예정|予定/i;
const ITSELF =
  /\b(?:status|this|it|adr|decision|record|document|one|is|was|has|been|now|since|later|also|and|then|but|fully|entirely|completely|on|in|as of|accepted|approved|proposed|deprecated|obsolete|rejected)\b|[^\p{L}]/giu;
/** `ADR 5`, `0005`, `#5` or a link, at the start of a text. `relationsIn` masks each link with U+E000. */
const RECORD = String.raw`(?:(?:adr|decision|record)s?[\s_#-]*)?(?:\uE000+|[#[]?\d{1,5}\b\]?(?:-[\w.-]+)?)`;
const OPENS_WITH_RECORD = new RegExp(String.raw`^[\s:：|]*(?:the |both )?${RECORD}(?!['’]s)`, 'i');
const IS_RECORD = new RegExp(String.raw`^\W*?(?:so |and )?${RECORD} (?:is|was|are|has been)(?: now| hereby)? $`, 'i');
const NEXT_CLAIM = /\b(?:see|builds|relate[sd]|cf|which|extends|amends|complements|keeps|but|not|super[sc]ede[sd])\b/i;
const LINK = /\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])/g;

const MORE_SPELLINGS: readonly [RegExp, DecisionStatus][] = [
  [/^(?:implemented|agreed|done|final|current|amended|amends|super[sc]edes)\b/i, 'active'],
  [/^(?:승인|채택|수락|확정|承認|採用|採択|受理|決定済)(?!.*(?:대기|待|予定|예정))/, 'active'],
  [
    /^(?:incomplete|on hold|deferred|postponed|open|wip|tbd|(?:in|under) (?:progress|review|discussion))\b/i,
    'proposed',
  ],
  [/^(?:보류|제안|검토|승인 ?대기|保留|提案|検討中|承認待)/, 'proposed'],
  [/^not (?:accepted|approved|adopted)\b|^(?:거부|거절|기각|却下|否認)/i, 'rejected'],
  [/^(?:abandoned|cancell?ed|reverted)\b|^(?:폐기|廃止|非推奨)/i, 'obsolete'],
];

/** A record with no status is in force. So is one whose status is not understood, with a doubt. */
export function readStatus(text: string): StatedStatus {
  const lines = text
    .replace(/~~.*?~~|<!--[\s\S]*?-->|^[-*] \[ \].*/gm, '')
    .replace(/!\[.*?\]\([^)]*badge\/\w+[-/]([a-z]+)[^)]*\)/gi, '$1')
    .split('\n');
  const stated = lines.map((line) => line.replace(/^(?:[-*] \[x\])?[^\p{L}]*|[*_`]/giu, '').trim()).filter(Boolean);
  const [first = ''] = stated;
  if (first === '') return { status: 'active', saysMore: false };
  const saysMore = stated.length > 1 || findDecisionStatus(first.replace(/\.$/, '')) === undefined;
  const inForce = (doubt: string): StatedStatus => ({
    status: 'active',
    saysMore,
    doubt: `${doubt}, so it stays in force`,
  });
  const choices = new Set(first.split(/[|/,()[\]]/).flatMap((word) => findDecisionStatus(word) ?? []));
  if (choices.size > 2) return inForce('its status lists several choices');
  // "Superseded (이전 결정을 대체함)" is written by people who mean that this record replaces another.
  if (REPLACED.test(first) && REPLACES.test(first) && !/\bby\b|\d/i.test(first))
    return inForce('its status may mean that it replaces another');
  const relations = relationsIn(lines.join('\n'));
  const holdsInPart = REST_HOLDS.test(text);
  // adr-tools adds its line below the old status, and people leave that one in place.
  if (!holdsInPart && relations.some(({ relation }) => relation === 'superseded_by'))
    return { status: 'superseded', saysMore };
  const status = findStatus(first.replace(/^.*?(?:→|[-=]>)\s*(?=\p{L}+$)/u, ''));
  const isPartlyReplaced = relations.some(
    ({ relation, isPartial }) => relation === 'superseded_by' || (relation === 'refined_by' && isPartial),
  );
  const isPartlyRetired = status === 'obsolete' && (holdsInPart || PARTLY.test(first.replace(LINK, '')));
  if (
    isPartlyRetired ||
    (isPartlyReplaced && (status === undefined || status === 'active' || status === 'superseded'))
  ) {
    return { ...inForce('only a part of it seems to be replaced'), isPartlyReplaced: true };
  }
  if (status === undefined || (status === 'superseded' && REPLACED.test(first)))
    return inForce('its status was not understood');
  return { status, saysMore };
}

function findStatus(line: string): DecisionStatus | undefined {
  return (
    findDecisionStatus(/^\p{L}+/u.exec(line)?.[0] ?? '') ?? MORE_SPELLINGS.find(([words]) => words.test(line))?.[1]
  );
}

/** What each sentence of a status says about other records. */
export function relationsIn(text: string): StatedRelation[] {
  const plain = text.replace(/~~.*?~~|\*+|`/g, '').replace(/(?<=\bby|:)\s*\n+(?:- )?(?=\[|adr|\d)/gi, ' ');
  // A link's words, such as "Use only sections", and its full stops say nothing about the sentence.
  const masked = plain.replace(LINK, (link) => '\uE000'.repeat(link.length));
  return [...masked.matchAll(/(?:[^.;\n。]|\.(?!\s|$)|(?<=\b\d{1,2})\.(?= [A-Z]\w+ [a-z]))+/g)].flatMap(
    ({ 0: sentence, index }) => findRelation(sentence, plain.slice(index, index + sentence.length)) ?? [],
  );
}

/** `sentence` has its links masked. `written` is the same text with them. */
function findRelation(sentence: string, written: string): StatedRelation | undefined {
  const verb = [REPLACED, REPLACES, AMENDED, AMENDS].map((each) => each.exec(sentence)).find(Boolean);
  if (!verb) return undefined;
  const end = verb.index + verb[0].length;
  const [subject, object] = [sentence.slice(0, verb.index), sentence.slice(end)];
  if (NO_OBJECT.test(object) || NOT_A_FACT.test(subject)) return undefined;
  const isPartly = PARTLY.test(sentence);
  // Korean and Japanese name the other record before the verb, and leave the subject out.
  if (!/^[a-z]/i.test(verb[0]))
    return replacing(REPLACES.test(verb[0]) ? 'supersedes' : 'superseded_by', written, !isPartly);
  // "Supersedes ADR 3, and builds on ADR 1" replaces only the first.
  const more = /^\W*see/i.test(object) ? -1 : object.search(NEXT_CLAIM);
  const others = written.slice(verb.index, more < 0 ? undefined : end + more);
  if (AMENDED.test(verb[0])) return { relation: 'refined_by', others };
  if (AMENDS.test(verb[0])) return { relation: 'refines', others };
  const isOwn = !isPartly && isItself(subject);
  if (REPLACES.test(verb[0])) return replacing('supersedes', others, isOwn && OPENS_WITH_RECORD.test(object));
  if (/^ (?:by|with) this\b/i.test(object))
    return replacing('supersedes', written.slice(0, verb.index), !isPartly && IS_RECORD.test(subject));
  return IS_RECORD.test(subject) ? undefined : replacing('superseded_by', others, isOwn);
}

function replacing(relation: 'supersedes' | 'superseded_by', others: string, isWhole: boolean): StatedRelation {
  if (isWhole) return { relation, others };
  return { relation: relation === 'supersedes' ? 'refines' : 'refined_by', others, isPartial: true };
}

/** Whether the words before a verb mean the record itself: none, "This ADR is now", or an earlier status. */
function isItself(subject: string): boolean {
  return !subject.includes('\uE000') && subject.replace(ITSELF, '') === '';
}
