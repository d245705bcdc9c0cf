import { useEffect } from 'react';
import { Store, useStore } from '../store';
import { send } from './client';
import { refresh, refreshAfterEvents } from './queries';

export type Connection = 'connecting' | 'live' | 'lost';

export const connection = new Store<Connection>('connecting');

/** The server sends a heartbeat every 15 s. A stream that misses two is dead, even if its socket is open. */
const SILENCE_MS = 35_000;
const RETRY_MS = { first: 500, most: 5000 };
const LEAST_REST_MS = 700;
/** Refreshing rests this many times as long as it took, so that a busy server is not kept busier. */
const REST_FACTOR = 4;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Follows `/events` while the tab is shown. A hidden tab lets go, as a browser has only six connections to a host. */
export function useLiveUpdates(): Connection {
  useEffect(() => {
    let following = new AbortController();
    const restart = (): void => {
      following.abort();
      following = new AbortController();
      if (!document.hidden) void follow(following.signal);
    };
    restart();
    document.addEventListener('visibilitychange', restart);
    return () => {
      document.removeEventListener('visibilitychange', restart);
      following.abort();
      connection.set('connecting');
    };
  }, []);
  return useStore(connection);
}

async function follow(signal: AbortSignal): Promise<void> {
  const onEvent = paced(refreshAfterEvents);
  let waitMs = RETRY_MS.first;
  const onOpen = (): void => {
    waitMs = RETRY_MS.first;
    connection.set('live');
    // Nothing is replayed, so whatever happened in between is read anew.
    void refresh();
  };
  for (;;) {
    await listen(signal, onOpen, onEvent).catch(() => undefined);
    if (signal.aborted) return;
    connection.set('lost');
    await sleep(waitMs);
    waitMs = Math.min(waitMs * 2, RETRY_MS.most);
  }
}

/** Read with fetch, since EventSource cannot send the key in a header. An event only says that it is time to look. */
async function listen(signal: AbortSignal, onOpen: () => void, onEvent: () => void): Promise<void> {
  const silence = new AbortController();
  const watch = (): number => setTimeout(() => silence.abort(), SILENCE_MS);
  let watchdog = watch();
  try {
    const { body, headers } = await send('GET /events', { signal: AbortSignal.any([signal, silence.signal]) });
    if (!body || !headers.get('content-type')?.includes('event-stream')) return;
    onOpen();
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = (unfinished + chunk.value).split('\n');
      unfinished = lines.pop() ?? '';
      if (lines.some((line) => line.startsWith('data:'))) onEvent();
    }
  } finally {
    clearTimeout(watchdog);
  }
}

/** Runs `work` at once, and once more after a rest for all the calls that came meanwhile. */
function paced(work: () => Promise<void>): () => void {
  let [isWanted, isRunning] = [false, false];
  const run = async (): Promise<void> => {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      const startedMs = performance.now();
      await work();
      await sleep(Math.max(LEAST_REST_MS, (performance.now() - startedMs) * REST_FACTOR));
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void run();
  };
}
