import { setTimeout as sleep } from 'node:timers/promises';
import { until, within } from '../bench/harness/waiting.js';
import { canLie, LIES } from './lies.js';
import { leftToTheTimer, STORIES } from './stories.js';

const MOST_STORIES_AT_ONCE = 20;
/** A story that is held up for longer makes room for the next. Its chapters are still owed. */
const STORY_PATIENCE_MS = 20_000;
/** A lie is told only to a library that has the first chapters, however long the faults keep them out. */
const CHAPTER_PATIENCE_MS = 600_000;
const LIAR_EVERY = 2;
const RETRY_EVERY_MS = 1000;
/** The rest may be waiting for a regular scan. */
const SHARE_UNDER_FAULTS = 0.98;
/** The shortest check interval is a minute, which only a run with this many series still to come has to spare. */
const TIMER_STORY = { seriesToCome: 100, chance: 0.1 };

const sumOver = (items, countOf) => items.reduce((sum, item) => sum + countOf(item), 0);

/** Plays a story for each series, several at a time, and retries what fails meanwhile. */
export class Workload {
  isOver = false;
  #waiting;
  #progressBySeries = new Map();

  constructor(allSeries, operator, library, random) {
    this.allSeries = allSeries;
    this.operator = operator;
    this.library = library;
    let [deck, lies] = [[], []];
    this.#waiting = allSeries.map((series, index) => {
      if (lies.length === 0) lies = random.shuffled(LIES);
      if (index % LIAR_EVERY === 1 && canLie(series)) return { series, story: lies.pop(), random: random.fork() };
      if (deck.length === 0) deck = random.shuffled(STORIES);
      const hasTimeToSpare = allSeries.length - index > TIMER_STORY.seriesToCome;
      const story = hasTimeToSpare && random.chance(TIMER_STORY.chance) ? leftToTheTimer : deck.pop();
      return { series, story, random: random.fork() };
    });
  }

  /** In chapters: all those of the stories that have ended, and those that the others have seen arrive. */
  get progress() {
    return sumOver(this.allSeries, (series) => this.#progressBySeries.get(series) ?? 0);
  }

  /** How many chapters the library has. */
  get arrived() {
    return sumOver(this.allSeries, (series) => this.library.count(series));
  }

  /** `beforeStory` can hold back the next story. */
  async run(beforeStory) {
    const atOnce = Math.min(Math.ceil(this.#waiting.length / 2), MOST_STORIES_AT_ONCE);
    const players = Array.from({ length: atOnce }, () => this.#playWaiting(beforeStory));
    const stories = Promise.all(players)
      .then(() => this.#awaitStragglers())
      .finally(() => (this.isOver = true));
    await Promise.all([stories, this.#keepRetrying()]);
  }

  async #playWaiting(beforeStory) {
    while (this.#waiting.length > 0) {
      const next = this.#waiting.shift();
      await beforeStory();
      await this.#play(next);
    }
  }

  async #play({ series, story, random }) {
    const arrival = (count) => within(STORY_PATIENCE_MS, () => this.#countArrived(series) >= count);
    const someOf = (count) => Math.ceil(count * random.between(0.1, 0.7));
    const untilArrived = (count) => this.#untilArrived(series, count);
    const { operator, library } = this;
    const outcome = await story({ series, operator, library, untilArrived, arrival, someOf, random });
    await arrival(outcome?.expected ?? series.numbers.length);
    this.#progressBySeries.set(series, series.numbers.length);
  }

  /** Patience is for each chapter, since the new releases of other series go before this one's backlog. */
  async #untilArrived(series, count) {
    for (let next = 1; next <= count; next++) {
      await until(`${next} chapters of ${series.title}`, CHAPTER_PATIENCE_MS, () => this.#countArrived(series) >= next);
    }
  }

  /** On a slow machine, stories end with chapters still owed, and those must meet the faults too. */
  async #awaitStragglers() {
    const total = sumOver(this.allSeries, (series) => series.numbers.length);
    while (this.arrived < total * SHARE_UNDER_FAULTS) {
      const before = this.arrived;
      if (!(await within(STORY_PATIENCE_MS, () => this.arrived > before))) return;
    }
  }

  #countArrived(series) {
    const count = this.library.count(series);
    this.#progressBySeries.set(series, count);
    return count;
  }

  async #keepRetrying() {
    while (!this.isOver) {
      await this.operator.retryWhatFailed();
      await sleep(RETRY_EVERY_MS);
    }
  }
}
