import type { JSX } from 'preact';
import type { Fields } from '../../shapes.ts';
import { labelOf } from '../wording.ts';

const CODE_FIELDS = /^(?:paths?|commands?|done_when|sources)$/;

/** Values as chips under their names: run together in a row, or as a table. */
export function Labelled({ fields, layout = 'run' }: { fields: Fields; layout?: 'run' | 'table' }): JSX.Element | null {
  if (Object.keys(fields).length === 0) return null;
  return (
    <dl class={`labelled ${layout}`}>
      {Object.entries(fields).map(([name, values]) => (
        <div key={name}>
          <dt>{labelOf(name)}</dt>
          <dd>
            {[...new Set(values)].map((value) => (
              <span key={value} class={CODE_FIELDS.test(name) ? 'chip code' : 'chip'}>
                {name === 'always' ? 'in every briefing' : value}
              </span>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
