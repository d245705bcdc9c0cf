// Pages are streamed to disk, so a chapter's size must not show in the server's memory.
import { Server } from '../harness/server.js';
import { startMangaDex } from '../harness/simulators.js';
import { NO_DELAY, untilStatus } from '../lib/site.js';
import { peakMemoryMb } from '../lib/usage.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const PAGE = { side: 1400, megabytes: 2 };
const CHAPTERS = [1, 2, 3];
const MOST_MEMORY_MB = 300;

export async function* measure(world, { quick }) {
  const mangadex = await startMangaDex(world, { side: PAGE.side });
  const server = await Server.start(world, { ...mangadex.env, ...NO_DELAY });

  async function peakAfterChaptersOf(pages) {
    const { url } = mangadex.addSeries({ title: `Heavy ${pages}`, chapters: CHAPTERS, pages });
    const { id } = await server.ok('POST', '/manga', { manga_url: url });
    const { backend_chapter_count: arrived } = await untilStatus(server, id, 'idle');
    if (arrived !== CHAPTERS.length) throw new Error(`Only ${arrived} of ${CHAPTERS.length} chapters arrived.`);
    return peakMemoryMb(server);
  }
  const pages = quick ? 10 : 100;
  const smallMb = await peakAfterChaptersOf(pages / 10);
  const largeMb = await peakAfterChaptersOf(pages);
  yield {
    what: `Peak memory, ${CHAPTERS.length} chapters of ${pages * PAGE.megabytes} MB at once`,
    figure: `${largeMb} MB (${(largeMb / smallMb).toFixed(2)}× the ${smallMb} MB for chapters a tenth the size)`,
    target: `at most ${MOST_MEMORY_MB} MB`,
    isMet: largeMb <= MOST_MEMORY_MB,
  };
}
