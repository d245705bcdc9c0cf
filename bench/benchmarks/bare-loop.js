// The price of records, limits and checks: the product against a loop that makes the same calls and keeps nothing.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { count, percent } from '../lib/figures.js';
import { addShelf, msToPublish, NO_DELAY, startWithSite } from '../lib/site.js';

const BARE_CLIENT = fileURLToPath(new URL('../lib/bare-client.js', import.meta.url));
export const SLOTS = { MAX_CONCURRENT_SYNCS: 20, DEFAULT_CHAPTERS_PER_MANGA: 3 };
export const shapeOf = (quick) => (quick ? { domains: 10, chapters: 10 } : { domains: 50, chapters: 100 });

export async function* measure(world, { quick }) {
  const shape = shapeOf(quick);
  const { upstream, server } = await startWithSite(world, { ...NO_DELAY, ...SLOTS });
  const bareMs = await msForBareLoop(upstream.env, addShelf(upstream, 'bare', shape));
  const ourMs = await msToPublish(server, addShelf(upstream, 'ours', shape));

  const total = shape.domains * shape.chapters;
  const perSecond = (ms) => Math.round((total * 1000) / ms);
  yield {
    what: `Share of a bare loop's speed, ${count(total)} chapters with no delays`,
    figure: `${percent(bareMs / ourMs)} (${perSecond(ourMs)} against ${perSecond(bareMs)} chapters/s)`,
    target: 'at least 50%',
    isMet: bareMs / ourMs >= 0.5,
  };
}

/** It gets a process of its own, as the product does. */
async function msForBareLoop(env, shelf) {
  const chapters = shelf.flatMap((series) =>
    series.chapters.map(({ url }, index) => ({ url, number: index + 1, manga_id: series.mangaId })),
  );
  const concurrency = SLOTS.MAX_CONCURRENT_SYNCS * SLOTS.DEFAULT_CHAPTERS_PER_MANGA;
  const loop = promisify(execFile)(process.execPath, [BARE_CLIENT]);
  loop.child.stdin.end(JSON.stringify({ env, chapters, concurrency }));
  return Number((await loop).stdout);
}
