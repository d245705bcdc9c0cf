// The product, publishing from the simulated scraper to the simulated site.
import { Server } from '../harness/server.js';
import { range, startUpstream } from '../harness/simulators.js';
import { until } from '../harness/waiting.js';

const PATIENCE_MS = 300_000;

export const NO_DELAY = { DEFAULT_DOMAIN_DELAY_MS: 0 };

let started = 0;

export async function startWithSite(world, settings = {}, latency = {}) {
  const upstream = await startUpstream(world, latency);
  return { upstream, server: await Server.start(world, { ...upstream.env, ...settings }, `server-${++started}`) };
}

/** Adds one series on each of `domains` domains. */
export function addShelf(upstream, name, { domains, chapters }) {
  return range(1, domains).map((number) =>
    upstream.addSeries({ domain: `${name}-${number}.example`, slug: name, chapters: range(1, chapters) }),
  );
}

export function registerShelf(server, shelf) {
  return server.ok('POST', '/manga/bulk', { manga: shelf.map((series) => series.body) });
}

/** When the backend took each chapter, earliest first. */
export function publishTimes(shelf) {
  return shelf.flatMap((series) => series.rows.map((row) => row.at)).sort((a, b) => a - b);
}

export function assertNoneDoubled(shelf) {
  const doubled = shelf.find((series) => new Set(series.published()).size !== series.rows.length);
  if (doubled) throw new Error(`A chapter of ${doubled.url} was published twice.`);
}

/** From the registration to the last chapter's arrival. */
export async function msToPublish(server, shelf) {
  const startedAt = performance.now();
  await registerShelf(server, shelf);
  await until('every chapter', PATIENCE_MS, () => shelf.every(({ rows, chapters }) => rows.length >= chapters.length));
  assertNoneDoubled(shelf);
  return publishTimes(shelf).at(-1) - startedAt;
}

/** The series' detail, once a scan has ended and left it in `status`. */
export function untilStatus(server, id, status) {
  return until(`the status ${status}`, PATIENCE_MS, async () => {
    const series = await server.ok('GET', `/manga/${id}`);
    if (series.status === 'error') throw new Error(`${series.series_title} failed. ${series.last_error}`);
    return series.status === status && series.last_scanned_at && series;
  });
}
