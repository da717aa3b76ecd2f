import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { isIP, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { StoreError } from '../model/errors.ts';
import { isLoopbackHost } from '../model/loopback.ts';
import type { Place } from '../store/place.ts';

const MIN_TOKEN_CHARACTERS = 16;
const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** A request that is refused before it reaches the protocol. */
export class HttpRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface Access {
  readonly token: string;
  /** Names besides loopback's under which clients reach the server. */
  readonly hosts: readonly string[];
  /** True when it listens beyond loopback, where clients may use any of the machine's addresses. */
  readonly anyAddress: boolean;
}

/** From CTXSTORE_TOKEN, else from a file in the user's folder, made on first use. `source` says which. */
export function readToken({ env, home }: Place): { token: string; source: string } {
  const file = join(home, 'http-token');
  if (!env.CTXSTORE_TOKEN && !existsSync(file)) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flag: 'wx' });
  }
  const [token, source] = env.CTXSTORE_TOKEN
    ? [env.CTXSTORE_TOKEN, 'CTXSTORE_TOKEN']
    : [readFileSync(file, 'utf8'), file];
  if (token.trim().length >= MIN_TOKEN_CHARACTERS) return { token: token.trim(), source };
  const message = `The token in ${source} has fewer than ${MIN_TOKEN_CHARACTERS} characters.`;
  throw new StoreError('usage', message, 'Use a longer one, or remove it to have one made.');
}

/** The name that a Host header would carry. People also give it with a port, or paste the client's whole URL. */
export function readHostName(typed: string): string {
  const url = typed.includes('://') ? typed : `http://${isIPv6(typed) ? `[${typed}]` : typed}`;
  const name = URL.canParse(url) ? nameOf(new URL(url).hostname) : '';
  if (/^[\w.:-]+$/.test(name)) return name;
  throw new StoreError('usage', `"${typed}" is not a host name.`, 'Give each name in full, as in vps.example.com.');
}

export function checkAccess({ headers }: IncomingMessage, { token, hosts, anyAddress }: Access): void {
  const isNamed = (host: string): boolean => isLoopbackHost(host) || hosts.includes(nameOf(host));
  const host = headers.host ?? '';
  // DNS rebinding lets a web page send its own name as the Host, but never a bare IP address.
  if (!isNamed(host) && !(anyAddress && isIP(nameOf(host)))) {
    throw new HttpRefusal(403, `This Host is not allowed. Start the server with --allow-host ${nameOf(host)}.`);
  }
  if (headers.origin !== undefined && !isNamed(/^https?:\/\/(.*)$/.exec(headers.origin)?.[1] ?? '')) {
    throw new HttpRefusal(403, 'This Origin is not allowed.');
  }
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new HttpRefusal(401, 'Send the token in the header "Authorization: Bearer TOKEN".');
  }
}

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // The stream must outlive a refusal, or the client would get a reset instead of the reason.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new HttpRefusal(413, `A request may have ${MAX_BODY_BYTES} bytes at most.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString('utf8'));
  } catch {
    throw new HttpRefusal(400, 'The body is not JSON.');
  }
}

function nameOf(host: string): string {
  return host
    .toLowerCase()
    .replace(/:\d+$/, '')
    .replace(/^\[|\]$/g, '');
}

/** Digests have one length, which a comparison in constant time needs. */
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
