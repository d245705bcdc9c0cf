// The two libraries as a reader sees them, without asking the product.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readLibrary, samePages } from '../bench/harness/simulators.js';
import { PAGES } from './catalogue.js';

export class SiteLibrary {
  /** When each purge began that met no fault. */
  purgeTimes = [];

  constructor(upstream) {
    this.env = upstream.env;
    this.rowsById = upstream.published;
  }

  count(series) {
    return this.rowsById.get(series.mangaId).length;
  }

  holds(series, number) {
    return this.rowsById.get(series.mangaId).some((row) => row.chapter_number === number);
  }

  /** The backend has only the pages' names. The inspector saw their contents on the way to the uploader. */
  chaptersOf(series) {
    return this.rowsById.get(series.mangaId).map(({ chapter_number, chapter_images }) => ({
      number: chapter_number,
      isWhole: chapter_images.length === PAGES && chapter_images.every((name, at) => parseInt(name) === at + 1),
    }));
  }

  strangers() {
    return [];
  }

  isPurgeOwed() {
    const lastPurgeAt = this.purgeTimes.at(-1) ?? 0;
    return [...this.rowsById.values()].flat().some((row) => row.at > lastPurgeAt);
  }
}

export class FolderLibrary {
  canReplace = true;

  constructor(upstream, root) {
    this.env = { SCRAPER_BASE_URL: upstream.env.SCRAPER_BASE_URL, LIBRARY_PATH: root };
    this.root = root;
  }

  count(series) {
    return namesIn(join(this.root, series.title)).filter((name) => name.endsWith('.cbz')).length;
  }

  chaptersOf(series) {
    return readLibrary(join(this.root, series.title)).map(({ number, pages }) => ({
      number,
      isWhole: series.numbers.includes(number) && samePages(pages, series.pagesOf(number)),
    }));
  }

  /** Folders of no series, such as a second one for a series that was registered again. */
  strangers(allSeries) {
    const titles = new Set(allSeries.map(({ title }) => title));
    return namesIn(this.root).filter((name) => !name.startsWith('.') && !titles.has(name));
  }

  /** A folder has no cache. */
  isPurgeOwed() {
    return false;
  }
}

function namesIn(folder) {
  return existsSync(folder) ? readdirSync(folder) : [];
}
