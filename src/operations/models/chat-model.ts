import type { ChatModel } from '../../inference/chat/chat.ts';
import { readModelSettings } from '../../inference/settings.ts';
import { StoreError } from '../../model/errors.ts';
import type { Session } from '../session.ts';

export const NOT_WRITTEN =
  'Nothing was written. Add --yes, or run it at a terminal, with nothing piped in, to be asked.';

export function getChatModel({ place }: Session): ChatModel {
  const { chat } = readModelSettings(place.home);
  if (chat) return { ...chat, env: place.env };
  throw new StoreError('not-found', 'There is no chat model.', 'Name one with `ctxstore model use URL --chat NAME`.');
}

/** What a model wrote is saved only once a person has seen it, or has said `--yes`. */
export async function isAccepted(session: Session, yes: boolean | undefined, shown: string): Promise<boolean> {
  return yes === true || (await session.terminal?.confirm(shown, 'Write this?')) === true;
}
