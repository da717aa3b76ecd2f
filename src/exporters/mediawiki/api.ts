// MediaWiki's Action API: logging in with a bot password, paged queries, edits, and waiting when the wiki asks for it.
import { setTimeout as sleep } from 'node:timers/promises';
import { oneLine } from '../../answers/lines.ts';
import { StoreError, systemCode } from '../../model/errors.ts';
import { VERSION } from '../../model/version.ts';

export interface WikiLogin {
  readonly user: string;
  readonly password: string;
}

export interface Revision {
  readonly revid: number;
  readonly user?: string;
  readonly comment?: string;
  readonly sha1?: string;
  readonly slots?: { readonly main?: { readonly content?: string } };
}

export interface QueriedPage {
  /** As it was asked for: a wiki capitalises titles, and names `Category:` in its own language. */
  readonly title: string;
  readonly revisions?: readonly Revision[];
}

interface ApiReply {
  readonly error?: { readonly code: string; readonly info: string };
  readonly continue?: Readonly<Record<string, string>>;
  readonly query?: {
    readonly pages?: readonly QueriedPage[];
    readonly normalized?: readonly { readonly from: string; readonly to: string }[];
    readonly tokens?: Readonly<Record<string, string>>;
  };
  readonly login?: { readonly result: string; readonly reason?: string };
  readonly edit?: { readonly result: string; readonly oldrevid?: number; readonly newrevid?: number };
}

type ApiParameters = Readonly<Record<string, string | number | undefined>>;

/** The value that MediaWiki recommends for a program that nobody is waiting on. */
const MAX_LAG_SECONDS = 5;
const TIMEOUT_MS = 60_000;
const MAX_ATTEMPTS = 6;
/** The first wait where the wiki names none. Each later one is twice as long, so that together they outlast a minute. */
const FIRST_WAIT_SECONDS = 5;
const MAX_WAIT_SECONDS = 120;
const BUSY_STATUSES = [429, 503];
const BUSY_CODES = ['maxlag', 'ratelimited'];
const MAX_QUOTED_CHARACTERS = 300;

/** The wiki's refusal of one request. */
export class WikiRefusal extends StoreError {
  readonly reason: string;

  constructor(reason: string, info: string) {
    const next = /denied|protected/.test(reason)
      ? 'Check the grants at Special:BotPasswords: it needs to edit and to create pages.'
      : 'Settle that on the wiki, then run this again.';
    super('refused', `The wiki refused (${reason}): ${oneLine(info, MAX_QUOTED_CHARACTERS)}`, next);
    this.reason = reason;
  }
}

export class WikiApi {
  readonly #url: URL;
  readonly #onWait: (text: string) => void;
  readonly #cookies = new Map<string, string>();
  #editToken: string | undefined;

  constructor(url: URL, onWait: (text: string) => void) {
    this.#url = url;
    this.#onWait = onWait;
  }

  async logIn({ user, password }: WikiLogin): Promise<void> {
    const lgtoken = await this.#token('login');
    const { login } = await this.#send({ action: 'login', lgname: user, lgpassword: password, lgtoken });
    if (login?.result === 'Success') return;
    throw new StoreError(
      'refused',
      `The wiki did not let ${user} log in: ${oneLine(login?.reason ?? login?.result ?? '', MAX_QUOTED_CHARACTERS)}`,
      'Make a bot password at Special:BotPasswords. Its user name has the form Name@bot.',
    );
  }

  /** Follows the reply's `continue` to the end. A page may come more than once, each time with other revisions. */
  async *query(parameters: ApiParameters): AsyncGenerator<QueriedPage> {
    let continuation: ApiReply['continue'] = {};
    while (continuation) {
      const reply = await this.#send({ action: 'query', ...parameters, ...continuation });
      const { pages = [], normalized = [] } = reply.query ?? {};
      yield* pages.map((page) => ({
        ...page,
        title: normalized.find(({ to }) => to === page.title)?.from ?? page.title,
      }));
      continuation = reply.continue;
    }
  }

  /** With no `baserevid` it only creates. It gives the revisions before and after; both are absent if nothing changed. */
  async edit(page: { title: string; text: string; summary: string; baserevid?: number | undefined }): Promise<{
    oldrevid?: number;
    newrevid?: number;
  }> {
    this.#editToken ??= await this.#token('csrf');
    const mode = page.baserevid === undefined ? { createonly: 1 } : { nocreate: 1 };
    // `assert` makes a lost session an error. Without it, the edit would be saved under this machine's address.
    const { edit } = await this.#send({
      action: 'edit',
      ...page,
      ...mode,
      bot: 1,
      assert: 'user',
      token: this.#editToken,
    });
    if (edit?.result === 'Success') return edit;
    throw new WikiRefusal(
      'failure',
      `An extension, such as a CAPTCHA or a filter, stopped the edit: ${JSON.stringify(edit)}`,
    );
  }

  async #token(type: string): Promise<string | undefined> {
    return (await this.#send({ action: 'query', meta: 'tokens', type })).query?.tokens?.[`${type}token`];
  }

  async #send(parameters: ApiParameters): Promise<ApiReply> {
    for (let attempt = 1; ; attempt++) {
      const { response, text } = await this.#post({
        format: 'json',
        formatversion: 2,
        maxlag: MAX_LAG_SECONDS,
        ...parameters,
      });
      const reply = BUSY_STATUSES.includes(response.status)
        ? { error: { code: 'ratelimited', info: `HTTP ${response.status}` } }
        : this.#parse(response, text);
      if (!reply.error) return reply;
      const { code, info } = reply.error;
      if (!BUSY_CODES.includes(code)) throw new WikiRefusal(code, info);
      const seconds = secondsToWait(response.headers.get('retry-after')) ?? FIRST_WAIT_SECONDS * 2 ** (attempt - 1);
      if (attempt === MAX_ATTEMPTS || seconds > MAX_WAIT_SECONDS) {
        throw new StoreError(
          'io',
          `The wiki is busy (${code}): ${oneLine(info)}`,
          'Run this again later: it goes on where it stopped.',
        );
      }
      this.#onWait(`The wiki is busy (${code}); waiting ${seconds} s`);
      await sleep(seconds * 1000);
    }
  }

  async #post(parameters: ApiParameters): Promise<{ response: Response; text: string }> {
    const pairs = Object.entries(parameters).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, String(value)]],
    );
    const cookie = [...this.#cookies.values()].join('; ');
    try {
      const response = await fetch(this.#url, {
        method: 'POST',
        body: new URLSearchParams(pairs),
        headers: { 'user-agent': `ctxstore/${VERSION}`, ...(cookie && { cookie }) },
        // A redirect could lead the password to another host.
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      for (const line of response.headers.getSetCookie()) {
        const [pair = ''] = line.split(';');
        this.#cookies.set(pair.replace(/=.*/, ''), pair);
      }
      return { response, text: await response.text() };
    } catch (error) {
      const { cause = error } = error as Error;
      const reason = systemCode(cause) ?? (cause as Error).message;
      throw new StoreError(
        'io',
        `${this.#url} did not answer (${reason}).`,
        'Check the address, and that the wiki is up.',
      );
    }
  }

  #parse({ status, headers }: Response, text: string): ApiReply {
    try {
      return { ...JSON.parse(text) };
    } catch {
      const location = headers.get('location');
      throw new StoreError(
        'io',
        `${this.#url} is not a wiki's API: it answered HTTP ${status}${location ? `, pointing to ${location}` : ' with no JSON'}.`,
        "Give the address of api.php, which the wiki's Special:Version page lists.",
      );
    }
  }
}

/** `Retry-After` holds seconds or a date. */
function secondsToWait(header: string | null): number | undefined {
  const seconds = /^\d+$/.test(header ?? '') ? Number(header) : (Date.parse(header ?? '') - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}
