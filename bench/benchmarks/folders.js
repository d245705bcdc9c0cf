// A new series looks through the library for a folder to adopt. Ten times the folders must cost it about the same.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Server } from '../harness/server.js';
import { png, range, startUpstream, writeZip } from '../harness/simulators.js';
import { until } from '../harness/waiting.js';
import { count, medianOf } from '../lib/figures.js';
import { NO_DELAY } from '../lib/site.js';
import { judgeFlat } from '../lib/tenfold.js';

export async function* measure(world, { quick }) {
  const upstream = await startUpstream(world);
  const server = await Server.start(world, { ...NO_DELAY, SCRAPER_BASE_URL: upstream.env.SCRAPER_BASE_URL });
  const small = quick ? 50 : 1000;

  addFolders(server.env.LIBRARY_PATH, 1, small);
  const smallMs = await medianOf(11, (round) => msToFirstChapter(upstream, server, `small-${round}`));
  addFolders(server.env.LIBRARY_PATH, small + 1, 10 * small);
  const largeMs = await medianOf(11, (round) => msToFirstChapter(upstream, server, `large-${round}`));
  yield judgeFlat(
    `A new series' first chapter, from ${count(small)} to ${count(10 * small)} folders`,
    smallMs,
    largeMs,
  );
}

/** As another tool left them, so that each could be adopted. */
function addFolders(library, first, last) {
  const book = writeZip([['1.png', png('page')]]);
  for (const number of range(first, last)) {
    const folder = join(library, `The Lantern Keeper's Tale, Book ${number}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'Ch. 1.cbz'), book);
  }
}

async function msToFirstChapter(upstream, server, slug) {
  const series = upstream.addSeries({ domain: 'fresh.example', slug, chapters: [1] });
  const startedAt = Date.now();
  const { id } = await server.ok('POST', '/manga', series.body);
  const publishedAt = await until('the chapter', 60_000, async () => {
    const { chapters } = await server.ok('GET', `/manga/${id}/chapters`);
    return chapters[0]?.published_at;
  });
  return Date.parse(publishedAt) - startedAt;
}
