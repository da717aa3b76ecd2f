import { refuse, refuseIfMissing } from '../checks.ts';

const LOG = '(?:logs?|logged|logfile|journal(?:ctl|d)?|syslog|dmesg|stderr)';
const NEAR = String.raw`[^\n]{0,60}?`;
const NOTHING = String.raw`(?:nothing|(?:zero|0) (?:matches|hits|lines|entries|results)|no (?:\S+ ){0,3}(?:entr(?:y|ies)|lines?|errors?|warnings?|traces?|records?|messages?|output|hits?|match(?:es)?|signs?|requests?|events?|mention))`;
const SILENCE = new RegExp(
  [
    String.raw`\b${NOTHING}\b${NEAR}\b${LOG}\b`,
    String.raw`\b${LOG}\b${NEAR}\b(?:${NOTHING}|empty|silent|clean|quiet)\b`,
    String.raw`\b${LOG} (?:(?:does|do|did)(?: not|n['’]t)|never|(?:shows?|showed|ha[sd]|have|contains?) no)\b`,
    String.raw`(?:\b(?:no|not|never|empty|silent|clean)|n['’]t) (?:\S+ )?${LOG}\b`,
    String.raw`(?:\b(?:not|never|absent|missing)|n['’]t|\bno \S+) (?:\S+ ){0,3}(?:in|from) (?:\S+ ){0,2}\S*\b${LOG}\b`,
    `(?:로그(?!인|아웃)|\\b${LOG})${NEAR}(?:없|안 ?(?:찍|남|나|보|뜸|뜨|떠)|지 않|비어|비었|깨끗|조용)`,
    `ログ(?!イン|アウト)${NEAR}(?:ない|なし|無|ません|空)`,
  ].join('|'),
  'i',
);

export interface Evidence {
  readonly evidence?: string;
  readonly route?: string;
  readonly route_carries?: boolean;
}

/**
 * "Nothing in the log" must name the log, and say whether the event would have reached it. If it would not, that may
 * be noted, but it decides nothing.
 */
export function refuseEmptySilence({ evidence = '', route, route_carries }: Evidence, decides: boolean): void {
  // Some models fill every flag, so route_carries means nothing without a route.
  if (!SILENCE.test(evidence) && (route === undefined || route_carries === undefined)) return;
  refuseIfMissing(
    '"Nothing in the log"',
    { route, route_carries: route_carries?.toString() },
    { route: 'the log that was read', route_carries: 'true if this event would be written there' },
  );
  if (decides && !route_carries) {
    refuse(`${route} would not carry the event, so its silence shows nothing.`, 'Read a log route that would.');
  }
}
