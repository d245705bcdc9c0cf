import { useLayoutEffect } from 'react';

const WAIT_FOR_CONTENT_MS = 3000;

history.scrollRestoration = 'manual';
/** By the id that each entry of the history is given. */
const positions = new Map<number, number>();
const entryId = (): number | undefined => (history.state as { id?: number } | null)?.id;

/** A new page starts at the top, and one that is gone back to where it was left. */
export function useKeptScroll(path: string): void {
  useLayoutEffect(() => {
    const id = entryId() ?? Math.random();
    history.replaceState({ id }, '');
    const top = positions.get(id) ?? 0;
    // The page may be too short until its data has come.
    const growth = new ResizeObserver(() => {
      scrollTo({ top });
      if (scrollY >= top - 1) growth.disconnect();
    });
    growth.observe(document.body);
    const timer = setTimeout(() => growth.disconnect(), WAIT_FOR_CONTENT_MS);
    const remember = (): unknown => entryId() === id && positions.set(id, scrollY);
    addEventListener('scroll', remember);
    // A scroll is told of a frame late, which is too late if a link is followed at once.
    addEventListener('click', remember, true);
    return () => {
      removeEventListener('scroll', remember);
      removeEventListener('click', remember, true);
      growth.disconnect();
      clearTimeout(timer);
    };
  }, [path]);
}
