type Place = 'localStorage' | 'sessionStorage';

// Two servers may share an origin under different sub-paths.
const scoped = (name: string): string => `scraper-worker:${location.pathname}:${name}`;

export function readStored(place: Place, name: string): string | null {
  try {
    return window[place].getItem(scoped(name));
  } catch {
    return null;
  }
}

export function writeStored(place: Place, name: string, value: string | null): void {
  try {
    if (value === null) window[place].removeItem(scoped(name));
    else window[place].setItem(scoped(name), value);
  } catch {
    // A browser may forbid storage. The value then lasts until the page is closed.
  }
}
