// Stories in which the source lies, once the library has its first chapters. The operator answers truthfully,
// so each chapter must still end under its own number, with its own pages.
import { range } from '../bench/harness/simulators.js';

const FIRST_CHAPTERS = 4;
const SHIFT = 20;

export const canLie = ({ source, numbers }) => source !== 'mangadex' && numbers.length >= 2 * FIRST_CHAPTERS;

/** Gives the highest number so far, which is whole, as the next one is. */
async function begin({ series, operator, untilArrived }, doubt, options) {
  const { numbers } = series;
  const count = numbers.findIndex((number, index) => index >= FIRST_CHAPTERS && number === numbers[index - 1] + 1);
  series.doubt = doubt;
  series.releaseUpTo(count < 0 ? FIRST_CHAPTERS : count);
  await operator.register(series, options);
  await untilArrived(series.released);
  return Math.floor(numbers[series.released - 1]);
}

async function end({ series, operator }) {
  series.releaseAll();
  await operator.announceRelease(series);
}

async function renumbers(story) {
  const { series, operator } = story;
  await begin(story, 'renumbered');
  series.titleOf = (number) => `Chapter ${number + SHIFT}`;
  for (const [number, entry] of series.entries) entry.title = series.titleOf(number);
  await end(story);
  await operator.approve(await operator.awaitReview(series));
}

async function restartsItsSeasons(story) {
  const { series, operator } = story;
  const last = await begin(story, 'numbers_restart');
  series.titleOf = (number) => `Season 2 Chapter ${number - last}`;
  await end(story);
  await operator.approve(await operator.awaitReview(series));
}

async function showsAnotherSeries(story) {
  const { series, operator } = story;
  await begin(story, 'other_series');
  const own = series.simulated.chapters.splice(0);
  for (const number of range(1, 3 * own.length)) series.list(`Chapter ${number}`, `other-chapter-${number}`);
  await operator.announceRelease(series);
  await operator.awaitReview(series);
  series.simulated.chapters.splice(0, Infinity, ...own);
  await end(story);
}

async function postsAPlaceholder(story) {
  const { series, operator } = story;
  const last = await begin(story, 'placeholder');
  const placeholder = series.list(`Chapter ${last + 1} - Coming Soon`, 'soon');
  await operator.announceRelease(series);
  await operator.awaitReview(series);
  series.unlist(placeholder);
  await end(story);
}

/** A site's backend keeps the first version. */
async function uploadsAnew(story) {
  const { series, library } = story;
  const last = await begin(story, null, { upgrade: 'any' });
  series.unlist(series.entries.get(last));
  series.entries.set(last, series.list(`Chapter ${last}`, `chapter-${last}-v2`));
  if (library.canReplace) series.replaced.add(last);
  await end(story);
}

export const LIES = [renumbers, restartsItsSeasons, showsAnotherSeries, postsAPlaceholder, uploadsAnew];
