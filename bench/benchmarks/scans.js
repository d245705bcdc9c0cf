// What a routine scan costs: requests for a long series, and bytes written for one that has not changed.
import { is, range } from '../harness/simulators.js';
import { until } from '../harness/waiting.js';
import { count } from '../lib/figures.js';
import { NO_DELAY, registerShelf, startWithSite, untilStatus } from '../lib/site.js';
import { writtenBytes } from '../lib/usage.js';

export { lacksProc as reasonToSkip } from '../lib/usage.js';

const atMost = (what, value, most, unit = '') => ({
  what,
  figure: `${value}${unit}`,
  target: `at most ${most}${unit}`,
  isMet: value <= most,
});

export async function* measure(world, { quick }) {
  const { upstream, server } = await startWithSite(world, { ...NO_DELAY, DEDUP_STALE_HOURS: 0 });
  world.calls = [];
  const scan = async (series) => {
    const before = (await server.ok('GET', `/manga/${series.mangaId}`)).last_scanned_at;
    await server.ok('POST', '/webhooks/source', { manga_id: series.mangaId });
    await until(
      'the scan',
      60_000,
      async () => (await untilStatus(server, series.mangaId, 'idle')).last_scanned_at !== before,
    );
  };
  const requestsOf = async (series) => {
    world.calls.length = 0;
    await scan(series);
    return world.calls.filter((call) => call.method === 'GET' && !is.pages(call)).length;
  };

  const long = upstream.addSeries({ slug: 'long', chapters: range(1, 1200), have: range(1, 1200) });
  await registerShelf(server, [long]);
  await untilStatus(server, long.mangaId, 'idle');
  yield atMost('Requests for 1,200 chapters, unchanged', await requestsOf(long), 3);
  long.release(1201);
  yield atMost('With a release', await requestsOf(long), 5);
  long.release(1201.5);
  yield atMost('With a release whose number is not whole', await requestsOf(long), 5);

  const shelf = range(1, quick ? 10 : 500).map((number) =>
    upstream.addSeries({
      domain: `d${number % 10}.example`,
      slug: `s${number}`,
      chapters: range(1, 100),
      have: range(1, 100),
    }),
  );
  for (const { chapters } of shelf) chapters.forEach((chapter) => (chapter.date = '3 hours ago'));
  const scanAll = async () => {
    world.calls.length = 0;
    await registerShelf(server, shelf);
    await until('the scans', 300_000, () => world.calls.filter(is.list).length >= shelf.length);
    await until('their ends', 60_000, async () => (await server.ok('GET', '/overview')).series.scanning === 0);
  };
  await scanAll();
  const before = writtenBytes(server);
  await scanAll();
  const kilobytes = Math.round((writtenBytes(server) - before) / shelf.length / 1000);
  yield atMost(
    `Written by each of ${count(shelf.length)} unchanged scans of 100 chapters dated "3 hours ago"`,
    kilobytes,
    30,
    ' kB',
  );
}
