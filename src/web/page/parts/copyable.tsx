import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

const COPIED_MILLISECONDS = 1500;

/** A path or a command to take to a terminal: the page itself changes nothing. */
export function Copyable({ text, label }: { text: string; label?: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), COPIED_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <p class="copyable">
      {label && <span class="aside">{label}</span>}
      <span class="path">{text}</span>
      <button type="button" class="button" onClick={copy}>
        <Icon name={isCopied ? 'check' : 'copy'} label={isCopied ? 'Copied' : 'Copy'} />
      </button>
    </p>
  );
}
