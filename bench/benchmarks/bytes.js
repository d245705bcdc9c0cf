// The processor time that a gigabyte of pages takes, against gallery-dl's for the same pages in ZIPs.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Server } from '../harness/server.js';
import { png, range, startMangaDex, startWordPressSite } from '../harness/simulators.js';
import { percent, seconds } from '../lib/figures.js';
import { NO_DELAY } from '../lib/site.js';
import { cpuMs, lacksProc } from '../lib/usage.js';
import { reasonToSkip as lacksPeer } from './gallery-dl.js';

const PAGES = 40;
/** In pixels. It makes a page of 500 kB. */
const SIDE = 707;

export const reasonToSkip = () => lacksProc() ?? lacksPeer();

export async function* measure(world, { quick }) {
  const shape = { chapters: range(1, quick ? 2 : 50), pages: PAGES };
  // Made once, so that the simulators leave the processor to the two programs.
  const pages = range(0, PAGES).map((number) => ({
    headers: { 'content-type': 'image/png' },
    body: png(`page ${number}`, SIDE),
  }));
  const isPage = ({ path, service }) => path.includes('WP-manga') || service === 'mangadex-images';
  world.fault = (call) => (isPage(call) ? pages[parseInt(call.path.split('/').pop())] : undefined);
  const [[first, second], theirs] = [await cpuMsOfProduct(world, shape), await cpuMsOfPeer(world, shape)];
  const judge = (what, ours) => ({
    what: `Processor time for ${what} ${shape.chapters.length} chapters of ${PAGES} pages of 500 kB, against gallery-dl's`,
    figure: `${percent(ours / theirs)} (${seconds(ours)} against ${seconds(theirs)})`,
    target: 'at most 80%',
    isMet: ours <= 0.8 * theirs,
  });
  yield judge('the first', first);
  yield judge('the next', second);
}

/** After six chapters, when Node is still compiling the code that it runs most, and then once more. */
async function cpuMsOfProduct(world, shape) {
  const site = await startWordPressSite(world, { theme: 'madara' });
  const server = await Server.start(world, {
    ...NO_DELAY,
    PRIVATE_SOURCE_HOSTS: site.domain,
    SOURCE_REQUESTS_PER_SECOND: 1000,
  });
  const sync = async ({ url, chapters }) => {
    const { id } = await server.ok('POST', '/manga', { manga_url: url });
    // Seldom, since answering costs processor time too.
    while ((await server.ok('GET', `/manga/${id}`)).backend_chapter_count < chapters.length) await sleep(500);
  };
  await sync(site.addSeries({ slug: 'warm', chapters: shape.chapters.slice(0, 6), pages: PAGES }));
  const costs = [];
  for (const slug of ['first', 'second']) {
    const before = cpuMs(server);
    await sync(site.addSeries({ slug, ...shape }));
    costs.push(cpuMs(server) - before);
  }
  return costs;
}

async function cpuMsOfPeer(world, shape) {
  const mangadex = await startMangaDex(world, { rateLimits: false, side: 8 });
  const options = [`extractor.mangadex.api-server=${mangadex.apiUrl}`, `cache.file=${join(world.folder, 'cache')}`];
  const flags = [
    '--config-ignore',
    '--quiet',
    '--zip',
    '--destination',
    join(world.folder, 'peer'),
    ...options.flatMap((text) => ['-o', text]),
  ];
  const timed = [
    '-c',
    'TIMEFORMAT="%U %S"; time "$@"',
    '_',
    'gallery-dl',
    ...flags,
    mangadex.addSeries({ title: 'Race', ...shape }).url,
  ];
  const { stderr } = await promisify(execFile)('bash', timed);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return (user + system) * 1000;
}
