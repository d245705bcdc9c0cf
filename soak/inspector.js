import { is, range, readZip, samePages } from '../bench/harness/simulators.js';
import { PAGES, zipPathOf } from './catalogue.js';
import { ONCE, WHOLE } from './checks/promises.js';

const DOWNLOAD_FAILED = { status: 400, json: { error: 'Failed to download ZIP: the connection was lost' } };

/** Reads what the scraper and the uploader are sent. They keep no pages, so this is the one chance to check them. */
export class Inspector {
  #seriesById;

  constructor(allSeries, library, findings) {
    this.#seriesById = new Map(allSeries.map((series) => [series.mangaId, series]));
    this.library = library;
    this.findings = findings;
  }

  /** Gives a reply only in place of a service that could not have done its job. */
  async inspect(call) {
    if (is.zip(call)) this.#inspectZipOrder(call.body);
    return is.upload(call) ? this.#inspectUpload(call) : undefined;
  }

  #inspectZipOrder({ manga_id, chapterNumber, imageDataArray }) {
    const series = this.#seriesById.get(manga_id);
    const chapter = series.entries.get(Number(chapterNumber));
    const expected = range(1, PAGES).map((page) => `${encodeURIComponent(chapter?.url)}/${page}.png`);
    const ordered = imageDataArray.map(({ download_url }) => new URL(download_url).pathname.slice(1));
    if (ordered.join() !== expected.join()) {
      this.findings.add(WHOLE, `The ZIP for ${series.nameOf(chapterNumber)} was ordered with other pages.`);
    }
  }

  async #inspectUpload({ body, url }) {
    const { manga_id, chapter_number: number, zip_url } = body;
    const series = this.#seriesById.get(manga_id);
    const name = series.nameOf(number);
    if (this.library.holds(series, number)) {
      this.findings.add(ONCE, `An upload of ${name} came after its create, and so deleted the published images.`);
    }

    const zipPath = zipPathOf(manga_id, number);
    if (series.source === 'scraper') {
      if (new URL(zip_url).pathname !== zipPath) this.findings.add(WHOLE, `Another ZIP was uploaded as ${name}.`);
      return undefined;
    }
    const archive = await download(zip_url);
    if (!archive) return DOWNLOAD_FAILED;
    if (!hasPages(archive, series.pagesOf(number))) {
      this.findings.add(WHOLE, `The archive that was uploaded as ${name} does not hold its pages.`);
    }
    // The simulator takes the scraper's ZIPs as read, which spares a second download.
    body.zip_url = url.origin + zipPath;
    return undefined;
  }
}

/** Nothing if the server refuses, or is killed meanwhile. */
async function download(url) {
  try {
    const response = await fetch(url);
    const content = Buffer.from(await response.arrayBuffer());
    return response.ok ? content : undefined;
  } catch {
    return undefined;
  }
}

function hasPages(archive, expected) {
  try {
    const entries = readZip(archive);
    const pages = [...entries.keys()].sort().map((name) => entries.get(name));
    return samePages(pages, expected);
  } catch {
    return false;
  }
}
