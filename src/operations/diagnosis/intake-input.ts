import { text } from '../schema.ts';

/** The arguments that both tools start from. */
export const INTAKE_ARGUMENTS = {
  symptom: text("The request or symptom, in the reporter's own words"),
  seen: text('What they saw that made them say so'),
  event_time: text('When it happened, or "unknown"'),
  observed_time: text('When they noticed'),
  stage: text("Where in the system it belongs: one of the topic's stages"),
  skip_intake: text('Why there is no intake'),
};
