import { useState } from 'react';
import { oneOf } from '../route';
import { readStored, writeStored } from '../storage';
import { Select } from '../ui/fields';

const THEMES = { system: 'System', light: 'Light', dark: 'Dark' };

const storedTheme = (): string => oneOf(THEMES, readStored('localStorage', 'theme')) ?? 'system';

function apply(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

// Before the first render, so that the other theme does not flash.
apply(storedTheme());

export function ThemeChoice() {
  const [theme, setTheme] = useState(storedTheme);
  const choose = (chosen: string): void => {
    writeStored('localStorage', 'theme', chosen);
    apply(chosen);
    setTheme(chosen);
  };
  return <Select label="Theme" choices={THEMES} value={theme} onChange={({ target }) => choose(target.value)} />;
}
