// What can happen to a series in a run. Whatever the story, somebody still wants every chapter at its end.
// `arrival(count)` waits until the library has that many of the series' chapters, or patience runs out.
import { until } from '../bench/harness/waiting.js';

const WATCH_PATIENCE_MS = 600_000;

async function followedAsItIsReleased({ series, operator, arrival, someOf }) {
  series.releaseUpTo(someOf(series.numbers.length));
  await operator.register(series);
  await arrival(someOf(series.released));
  series.releaseAll();
  await operator.announceRelease(series);
}

/** A watch that fails hands over to timed scans, which are hours away, so only then is the release announced. */
async function leftToTheWatch({ series, operator, library, untilArrived, someOf }) {
  const watchState = async () => (await operator.get(`/domains/${series.domain}`)).watch_state;
  series.releaseUpTo(someOf(series.numbers.length));
  await operator.register(series);
  await untilArrived(series.released);
  await until(`a first read of ${series.domain}`, WATCH_PATIENCE_MS, async () => (await watchState()) !== 'off');
  const before = series.released;
  series.releaseAll();
  await until(`the watch to find a release of ${series.title}`, WATCH_PATIENCE_MS, async () => {
    if (library.count(series) > before || before === series.released) {
      operator.actions.add('releases left to the watch');
      return true;
    }
    return (await watchState()) === 'failing' && operator.announceRelease(series).then(() => true);
  });
}

async function fetchedByJob({ series, operator }) {
  series.releaseAll();
  await operator.createJob(series);
}

async function wantedBySeriesAndJob({ series, operator, arrival, someOf, random }) {
  series.releaseAll();
  const jobId = await operator.createJob(series, { start_chapter: random.pick(series.numbers) });
  await operator.register(series);
  await arrival(someOf(series.numbers.length));
  if (random.chance(0.5)) await operator.deleteJob(jobId);
}

async function jobDeletedAndSplit({ series, operator, arrival, someOf, random }) {
  series.releaseAll();
  const jobId = await operator.createJob(series);
  await arrival(someOf(series.numbers.length));
  await operator.deleteJob(jobId);
  const inBothJobs = random.pick(series.numbers);
  await operator.createJob(series, { end_chapter: inBothJobs });
  await operator.createJob(series, { start_chapter: inBothJobs });
}

async function deletedAndRegisteredAgain({ series, operator, arrival, someOf }) {
  series.releaseAll();
  await operator.register(series);
  await arrival(someOf(series.numbers.length));
  await operator.deleteSeries(series);
  await operator.register(series);
}

/** Nobody announces the last chapter, so only the regular scan can find it, a minute later. */
export async function leftToTheTimer({ series, operator, arrival }) {
  const count = Math.max(series.numbers.length - 1, 1);
  series.releaseUpTo(count);
  await operator.register(series, { check_interval_minutes: 1 });
  await arrival(count);
  series.releaseAll();
  return { expected: count };
}

export const STORIES = [
  followedAsItIsReleased,
  leftToTheWatch,
  fetchedByJob,
  wantedBySeriesAndJob,
  jobDeletedAndSplit,
  deletedAndRegisteredAgain,
];
