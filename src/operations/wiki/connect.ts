import { join } from 'node:path';
import type { Source } from '../../exporters/contents.ts';
import { WikiApi, type WikiLogin } from '../../exporters/mediawiki/api.ts';
import { RemoteWiki } from '../../exporters/mediawiki/remote.ts';
import { Site } from '../../exporters/mediawiki/site.ts';
import { hashName } from '../../fs/hash.ts';
import { StoreError } from '../../model/errors.ts';
import { isLoopbackHost } from '../../model/loopback.ts';
import { stateFolder } from '../../store/state-folder.ts';
import { prefixOf, sourceOf } from '../export/request.ts';
import type { Session } from '../session.ts';
import type { PullInput } from './wiki.ts';

export interface WikiConnection {
  readonly source: Source;
  readonly site: Site;
  readonly remote: RemoteWiki;
}

/** The address and the password come from the caller alone: a store that could name them could also redirect them. */
export async function connect(session: Session, input: PullInput, access: 'read' | 'write'): Promise<WikiConnection> {
  const { place } = session;
  const url = getUrl(input.url ?? place.env.CTXSTORE_WIKI_URL);
  const login = findLogin(place.env, access);
  const source = await sourceOf(session, input.global);
  const prefix = prefixOf(session, input.prefix);
  const api = new WikiApi(url, (text) => session.progress(text));
  if (login && url.protocol === 'http:' && !isLoopbackHost(url.host)) {
    session.warn(`${url.origin} is not encrypted, so others on the network can read the password. Use https.`);
  }
  if (login) await api.logIn(login);
  const remote = new RemoteWiki(
    api,
    join(stateFolder(place, 'project'), 'wiki', `${hashName(`${url} ${prefix}`)}.json`),
  );
  return { source, remote, site: new Site(source, prefix, remote.givenTitles()) };
}

function getUrl(typed: string | undefined): URL {
  const next = 'Set CTXSTORE_WIKI_URL, or give --url, as in https://wiki.example.com/w/api.php.';
  if (!typed) throw new StoreError('usage', 'No wiki is named.', next);
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.username || url?.password) {
    throw new StoreError(
      'usage',
      "The wiki's address holds a login.",
      'Put it in CTXSTORE_WIKI_USER and CTXSTORE_WIKI_PASSWORD.',
    );
  }
  if (!url || !/^https?:$/.test(url.protocol)) throw new StoreError('usage', `"${typed}" is not a web address.`, next);
  // People copy the address from their browser.
  return new URL(url.pathname.replace(/\/(?:api|index)\.php.*|\/$/, '').concat('/api.php'), url);
}

function findLogin(env: NodeJS.ProcessEnv, access: 'read' | 'write'): WikiLogin | undefined {
  const { CTXSTORE_WIKI_USER: user, CTXSTORE_WIKI_PASSWORD: password } = env;
  if (user && password) return { user, password };
  if (access === 'read' && !user && !password) return undefined;
  throw new StoreError(
    'usage',
    `${user ? 'CTXSTORE_WIKI_PASSWORD' : 'CTXSTORE_WIKI_USER'} is not set.`,
    "Make a bot password on the wiki's Special:BotPasswords page, and set CTXSTORE_WIKI_USER and CTXSTORE_WIKI_PASSWORD.",
  );
}
