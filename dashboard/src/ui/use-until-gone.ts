import { useEffect, useRef } from 'react';

/** Gives a way to get a signal that aborts when the component goes. */
export function useUntilGone(): () => AbortSignal | undefined {
  const controller = useRef<AbortController>(null);
  useEffect(() => {
    const mounted = new AbortController();
    controller.current = mounted;
    return () => mounted.abort();
  }, []);
  return () => controller.current?.signal;
}
