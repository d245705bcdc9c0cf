import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 500;
/** Longer than the minute that a series may have to wait for its regular scan. */
const STANDSTILL_MS = 75_000;

/** With the faults over, retries what failed until nothing is left to do, or nothing moves. The checks tell which. */
export async function settle({ operator, library, allSeries, servers }) {
  const statesSeen = new Set();
  let movedAt = performance.now();
  while (performance.now() - movedAt < STANDSTILL_MS) {
    for (const server of servers) server.assertRunning();
    await operator.retryWhatFailed();
    await sleep(POLL_MS);

    const shortSeries = allSeries.filter((series) => library.count(series) < series.numbers.length);
    const jobs = await operator.list('/sync-jobs', 'jobs');
    const openJobs = jobs.filter(({ status }) => status !== 'completed');
    const queue = await operator.queue();
    if (shortSeries.length === 0 && openJobs.length === 0 && isEmpty(queue)) return;

    // Only a new state is progress: a chapter that fails after each retry goes round in a circle.
    const state = JSON.stringify([shortSeries.length, openJobs.length, queue.deliveries, sumOf(queue.chapters)]);
    if (!statesSeen.has(state)) movedAt = performance.now();
    statesSeen.add(state);
  }
}

function isEmpty({ series, chapters, scans, deliveries }) {
  return series.syncing + series.error + sumOf(chapters) + scans + deliveries === 0;
}

function sumOf(counts) {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}
