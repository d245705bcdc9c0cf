// The product against gallery-dl, both on their defaults, downloading from a simulated MangaDex.
import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Server } from '../harness/server.js';
import { listFiles, range, readLibrary, startMangaDex } from '../harness/simulators.js';
import { seconds, timed } from '../lib/figures.js';
import { untilStatus } from '../lib/site.js';

const SOURCE = { latency: { api: 50, image: 200 }, side: 500 };

const peerVersion = () => spawnSync('gallery-dl', ['--version'], { encoding: 'utf8' }).stdout?.trim();

export const reasonToSkip = () => (peerVersion() ? undefined : 'gallery-dl is not on PATH');

export async function* measure(world, { quick }) {
  const shape = { title: 'Race', chapters: range(1, quick ? 2 : 8), pages: quick ? 5 : 20 };
  // One source each, because MangaDex's limits are for each client.
  const ours = await downloadWithProduct(world, await startMangaDex(world, SOURCE), shape);
  const theirs = await downloadWithPeer(world, await startMangaDex(world, SOURCE), shape);

  const pages = shape.chapters.length * shape.pages;
  if (ours.pages !== pages || theirs.pages !== pages) {
    throw new Error(`Of ${pages} pages, the product got ${ours.pages} and gallery-dl ${theirs.pages}.`);
  }
  yield {
    what: `Speed against gallery-dl ${peerVersion()}, ${shape.chapters.length} chapters of ${shape.pages} pages`,
    figure: `${(theirs.ms / ours.ms).toFixed(1)}× (${seconds(ours.ms)} against ${seconds(theirs.ms)})`,
    target: 'at least 3×',
    isMet: theirs.ms / ours.ms >= 3,
  };
}

async function downloadWithProduct(world, mangadex, shape) {
  const server = await Server.start(world, mangadex.env);
  const { url } = mangadex.addSeries(shape);
  const ms = await timed(async () => {
    const { id } = await server.ok('POST', '/manga', { manga_url: url });
    await untilStatus(server, id, 'idle');
  });
  return { ms, pages: readLibrary(server.env.LIBRARY_PATH).flatMap((book) => book.pages).length };
}

async function downloadWithPeer(world, mangadex, shape) {
  const folder = join(world.folder, 'gallery-dl');
  const options = [`extractor.mangadex.api-server=${mangadex.apiUrl}`, `cache.file=${join(world.folder, 'cache')}`];
  const flags = ['--config-ignore', '--quiet', '--destination', folder, ...options.flatMap((text) => ['-o', text])];
  const { url } = mangadex.addSeries(shape);
  const ms = await timed(() => promisify(execFile)('gallery-dl', [...flags, url]));
  return { ms, pages: listFiles(folder).length };
}
