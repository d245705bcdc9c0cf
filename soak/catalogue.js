// The series of a run, spread over the scraper and the built-in sources.
import { randomUUID } from 'node:crypto';
import { png, range, startFeed, startMangaDex, startWordPressSite } from '../bench/harness/simulators.js';

export const PAGES = 3;
const SCRAPER_DOMAINS = 6;
const SOURCE_ORDER = ['scraper', 'madara', 'scraper', 'themesia', 'scraper'];
/** MangaDex hands out 40 chapters a minute, so it gets few series, and short ones. */
const MANGADEX = { everyNthSeries: 50, chapters: 6 };
/** Some are longer than one page of the backend's list. */
const CHAPTERS = { least: 8, most: 64 };
const FEWEST_SERIES = 8;

/** The pages in the simulated scraper's ZIP at `path`. */
export const zipPages = (path) => range(1, PAGES).map((page) => png(`${path}/${page}`));
export const zipPathOf = (mangaId, number) => `/zips/${mangaId}-chapter-${number}.zip`;

/** A series as the run knows it: what its source will have in the end, and how much of that is out. */
class Series {
  released = 0;
  /** What the source lists for each number, whatever it calls that. */
  entries = new Map();
  /** The numbers whose file is to be replaced by a newer version. */
  replaced = new Set();
  /** The one kind of question that its source gives cause for. */
  doubt = null;
  titleOf = (number) => `Chapter ${number}`;

  constructor({ title, mangaId, source, numbers, simulated, feed }) {
    Object.assign(this, { title, mangaId, source, numbers, simulated, feed });
    this.domain = new URL(simulated.url).hostname;
    this.body = { manga_url: simulated.url, manga_id: mangaId, series_title: title };
  }

  releaseUpTo(count) {
    while (this.released < count) {
      const number = this.numbers[this.released++];
      const slug = `chapter-${String(number).replace('.', '-')}`;
      this.entries.set(
        number,
        this.source === 'mangadex' ? this.simulated.release(number) : this.list(this.titleOf(number), slug),
      );
    }
  }

  /** Puts an entry at the end of the source's list. */
  list(title, slug) {
    this.simulated.release({ title, slug, url: `${this.simulated.url}${slug}/` });
    this.feed?.post(this.simulated.chapters.at(-1).url);
    return this.simulated.chapters.at(-1);
  }

  unlist(entry) {
    this.simulated.chapters.splice(this.simulated.chapters.indexOf(entry), 1);
  }

  releaseAll() {
    this.releaseUpTo(this.numbers.length);
  }

  pagesOf(number) {
    if (this.source === 'scraper') return zipPages(zipPathOf(this.mangaId, number));
    return this.simulated.pagesOf(this.source === 'mangadex' ? number : this.entries.get(number)?.slug);
  }

  nameOf(number) {
    return `chapter ${number} of ${this.title} (${this.source})`;
  }
}

/** Starts the built-in sources. `domains` is what each domain must be set to. */
export async function createCatalogue(world, upstream, chapterCount, random) {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const madara = await startWordPressSite(world, { theme: 'madara', variant: 'ajax', host: '127.0.0.2' });
  const themesia = await startWordPressSite(world, { theme: 'themesia', host: '127.0.0.3' });
  const builtIn = { mangadex, madara, themesia };

  const feeds = await Promise.all(range(1, SCRAPER_DOMAINS).map(() => startFeed(world)));
  const allSeries = [];
  const longest = Math.min(CHAPTERS.most, Math.floor(chapterCount / FEWEST_SERIES));
  for (let left = chapterCount; left > 0; left -= allSeries.at(-1).numbers.length) {
    const index = allSeries.length;
    const source = index % MANGADEX.everyNthSeries === 2 ? 'mangadex' : SOURCE_ORDER[index % SOURCE_ORDER.length];
    const length = source === 'mangadex' ? MANGADEX.chapters : random.integer(CHAPTERS.least, longest);
    const numbers = chapterNumbers(Math.min(length, left), random);

    const mangaId = randomUUID();
    const title = `Saga S${index}x`;
    const shape = { title, slug: `saga-s${index}x`, chapters: [], pages: PAGES };
    // This also makes the series known to the backend, whatever its source.
    const atScraper = upstream.addSeries({ ...shape, mangaId, domain: `comics-${index % SCRAPER_DOMAINS}.example` });
    const simulated = source === 'scraper' ? atScraper : builtIn[source].addSeries(shape);
    const feed = source === 'scraper' ? feeds[index % SCRAPER_DOMAINS] : undefined;
    allSeries.push(new Series({ title, mangaId, source, numbers, simulated, feed }));
  }

  return {
    allSeries,
    env: { ...mangadex.env, PRIVATE_SOURCE_HOSTS: `127.0.0.1,${madara.domain},${themesia.domain}` },
    domains: {
      'mangadex.org': { source: 'mangadex' },
      [madara.domain]: { source: 'madara' },
      [themesia.domain]: { source: 'mangathemesia' },
      ...Object.fromEntries(feeds.map(({ url }, index) => [`comics-${index}.example`, { watch_url: url }])),
    },
  };
}

/** 1, 2, 3 and so on, with an extra such as 2.5 now and then. The backend cannot be searched for those. */
function chapterNumbers(count, random) {
  const numbers = [1];
  while (numbers.length < count) {
    const last = numbers.at(-1);
    numbers.push(Number.isInteger(last) && random.chance(0.05) ? last + 0.5 : Math.floor(last) + 1);
  }
  return numbers;
}
