import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { FiredDecision, Trial } from '../../shapes.ts';
import { useData, useSettled } from '../data.ts';
import { Copyable } from '../parts/copyable.tsx';
import { Labelled } from '../parts/fields.tsx';
import { Empty, Frame, Message, Pending } from '../parts/frame.tsx';
import { ItemLine, ItemList, Notes, RecordLink } from '../parts/items.tsx';
import { go, type RequestField, readRoute, useRoute } from '../route.ts';
import { formatCount, plural } from '../wording.ts';

const MAX_FIELD_CHARACTERS = 8000;

type Request = Readonly<Record<RequestField, string>>;

export function ContextView(): JSX.Element {
  const route = useRoute();
  const [request, setRequest] = useState(requestInUrl);
  // Typing keeps the URL equal to the fields, so the two differ only after Back or a link.
  useEffect(() => setRequest(requestInUrl()), [route]);
  const settled = useSettled(request);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const field = (name: keyof Request) => ({
    value: request[name],
    maxLength: MAX_FIELD_CHARACTERS,
    spellcheck: false,
    onInput({ currentTarget }: { currentTarget: { value: string } }): void {
      go({ ...readRoute(), [name]: currentTarget.value }, 'replace');
      setRequest(requestInUrl());
    },
  });
  return (
    <Frame title="Context" tools={<span class="aside">What an agent gets for a request</span>}>
      <div class="request">
        <textarea
          ref={box}
          rows={2}
          aria-label="Request"
          placeholder="Type a request, such as “renew the certificate” or “방화벽을 열어줘”"
          {...field('query')}
        />
        <label>
          Files <input placeholder="deploy/nginx.conf" {...field('paths')} />
        </label>
        <label>
          Command <input placeholder="nginx -s reload" {...field('command')} />
        </label>
      </div>
      {Object.values(settled).some((text) => text.trim()) ? (
        <Result request={settled} />
      ) : (
        <Empty
          icon="context"
          title="Try a request"
          text="See which decisions `get_context` serves for it, why each one fires, and what the answer costs."
        />
      )}
    </Frame>
  );
}

function requestInUrl(): Request {
  const { query = '', paths = '', command = '' } = readRoute();
  return { query, paths, command };
}

function Result({ request }: { request: Request }): JSX.Element {
  const loaded = useData('trial', request);
  if (!loaded.data) return <Pending loaded={loaded} />;
  const { decisions, omitted, nearMisses, others, nearestTopics, answer } = loaded.data;
  return (
    <>
      <Cost trial={loaded.data} />
      <ul class="rows fired">
        {decisions.map((decision) => (
          <Fired key={decision.ref} decision={decision} />
        ))}
      </ul>
      {omitted > 0 && <p class="remark">{formatCount(omitted)} more did not fit the budget.</p>}
      {nearMisses.length > 0 && (
        <section aria-label="Near misses">
          <h2 class="group">Near misses: the agent gets only their titles</h2>
          <ul class="rows">
            {nearMisses.map((miss) => (
              <li key={miss.ref} class="row finding">
                <ItemLine item={miss} />
                <p>
                  <Message text={miss.obstacle} />
                </p>
                {miss.command && <Copyable label="To make it fire" text={miss.command} />}
              </li>
            ))}
          </ul>
        </section>
      )}
      {decisions.length === 0 && nearestTopics.length > 0 && (
        <section>
          <h2 class="group">Nearest topics</h2>
          <ItemList items={nearestTopics} />
        </section>
      )}
      {others.length > 0 && (
        <section>
          <h2 class="group">Routines and related tasks</h2>
          <ItemList items={others} hasNotes />
        </section>
      )}
      <details class="answer">
        <summary>The answer, as the agent reads it</summary>
        <pre>{answer}</pre>
      </details>
    </>
  );
}

function Cost({ trial: { decisions, tokens, budget, currentTask } }: { trial: Trial }): JSX.Element {
  return (
    <div class="cost" role="status">
      <h2>{decisions.length > 0 ? plural(decisions.length, 'decision') : 'No decision applies'}</h2>
      {currentTask && (
        <span class="aside">
          while working on <RecordLink item={currentTask} />
        </span>
      )}
      <span class="progress">
        <progress value={tokens} max={budget} aria-hidden />
        <span>
          about <b>{formatCount(tokens)}</b> of {formatCount(budget)} tokens
        </span>
      </span>
    </div>
  );
}

function Fired({ decision }: { decision: FiredDecision }): JSX.Element {
  const { status, notes = [], reasons, tokens, isCut } = decision;
  const marks = [...(status && status !== 'active' ? [status] : []), ...notes, ...(isCut ? ['shortened'] : [])];
  return (
    <li class="row">
      <div class="row-head">
        <ItemLine item={decision} />
        <Notes notes={marks} />
        <span class="tokens">{plural(tokens, 'token')}</span>
      </div>
      <Labelled fields={reasons} />
    </li>
  );
}
