// Compares the server's latencies at two sizes, one ten times the other.
import { until } from '../harness/waiting.js';
import { count, medianOf, timed } from './figures.js';
import { peakMemoryMb } from './usage.js';

/** Answers take a millisecond or two, and vary by more than that. */
const NOISE_MS = 5;
const MOST_MEMORY_MB = 400;

/** `grow(more)` adds that many of `what`. */
export async function* compareTenfold({ upstream, server }, what, small, grow) {
  await grow(small);
  const before = await latencies(upstream, server, 'small');
  await grow(9 * small);
  const after = await latencies(upstream, server, 'large');

  for (const [name, smallMs] of Object.entries(before)) {
    yield judgeLatency(`${name}, from ${count(small)} to ${count(10 * small)} ${what}`, smallMs, after[name]);
  }
  const memoryMb = peakMemoryMb(server);
  yield {
    what: 'Peak memory',
    figure: `${memoryMb} MB`,
    target: `at most ${MOST_MEMORY_MB} MB`,
    isMet: memoryMb <= MOST_MEMORY_MB,
  };
}

export function judgeLatency(what, smallMs, largeMs) {
  return {
    what,
    figure: `${(largeMs / smallMs).toFixed(2)}× (${smallMs.toFixed(1)} → ${largeMs.toFixed(1)} ms)`,
    target: `at most 2×, plus ${NOISE_MS} ms`,
    isMet: largeMs <= 2 * smallMs + NOISE_MS,
  };
}

async function latencies(upstream, server, label) {
  const msToGet = (path) => medianOf(21, () => timed(() => server.ok('GET', path)));
  const msToFirstChapter = async (round) => {
    const series = upstream.addSeries({ domain: 'fresh.example', slug: `${label}-${round}`, chapters: [1] });
    const startedAt = performance.now();
    await server.ok('POST', '/manga', series.body);
    return (await until('the chapter', 60_000, () => series.rows[0])).at - startedAt;
  };
  return {
    'A page of the list': await msToGet('/manga?sort=series_title'),
    Health: await msToGet('/health'),
    "A new series' first chapter": await medianOf(11, msToFirstChapter),
  };
}

export function judgeFlat(what, smallMs, largeMs) {
  const figure = `${(largeMs / smallMs).toFixed(2)}× (${smallMs.toFixed(1)} → ${largeMs.toFixed(1)} ms)`;
  return { what, figure, target: 'at most 1.3×', isMet: largeMs <= 1.3 * smallMs };
}
