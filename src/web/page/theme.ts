import { createContext } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

export type Theme = 'light' | 'dark';

export const CurrentTheme = createContext<Theme>('light');

const SAVED_AS = 'ctxstore-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');

/** Follows the system. Choosing the other theme is remembered until the reader switches back. */
export function useTheme(): [theme: Theme, toggle: () => void] {
  const [system, setSystem] = useState(systemTheme);
  const [chosen, setChosen] = useState(findSaved);
  const theme = chosen ?? system;
  useLayoutEffect(() => {
    systemIsDark.onchange = () => setSystem(systemTheme());
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const toggle = (): void => {
    const other = theme === 'dark' ? 'light' : 'dark';
    const next = other === system ? undefined : other;
    setChosen(next);
    save(next);
  };
  return [theme, toggle];
}

// A browser that blocks cookies throws at any use of its storage. The choice then lasts as long as the tab.
function findSaved(): Theme | undefined {
  try {
    return (['light', 'dark'] as const).find((theme) => theme === localStorage.getItem(SAVED_AS));
  } catch {
    return undefined;
  }
}

function save(theme: Theme | undefined): void {
  try {
    localStorage.setItem(SAVED_AS, theme ?? '');
  } catch {}
}
