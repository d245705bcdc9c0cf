// A page of the history must be as quick at a million entries as at ten thousand.
import { Server } from '../harness/server.js';
import { count, timed } from '../lib/figures.js';
import { LongHistory, seriesId } from '../lib/long-history.js';
import { judgeLatency } from '../lib/tenfold.js';

const ROUNDS = 15;

const PAGES = {
  'The first page': () => ({}),
  'One series': () => ({ manga_id: seriesId(7) }),
  'The commonest type': () => ({ type: 'chapter.published' }),
  'A rare type': () => ({ type: 'series.deleted' }),
  'A type that was common long ago': () => ({ type: 'series.failed' }),
  'A busy key': () => ({ actor: 'site' }),
  'A key that was busy long ago': () => ({ actor: 'old script' }),
  "A busy key's rare type": () => ({ actor: 'site', type: 'series.deleted' }),
  'One series, by type and key': () => ({ manga_id: seriesId(7), type: 'series.changed', actor: 'site' }),
  'Since halfway': (history) => ({ since: history.timeAt(0.5) }),
  'Published today': (history) => ({ type: 'chapter.published', since: history.timeAt(0.9995) }),
  'Until long ago': (history) => ({ until: history.timeAt(0.15) }),
  'The parts of an old import': (history) => ({ bulk_id: history.importId }),
  'A cursor far back': (history) => ({ before: history.idAt(0.15) }),
  'A cursor far back, within a span': (history) => ({
    before: history.idAt(0.3),
    since: history.timeAt(0.1),
    until: history.timeAt(0.99),
  }),
};

export async function* measure(world, { quick, postgres }) {
  const sizes = quick ? [5000, 20_000] : [10_000, 1_000_000];
  const sides = [];
  for (const size of sizes) sides.push(await startWithHistory(world, size, postgres));

  for (const [name, queryOf] of Object.entries(PAGES)) {
    const times = sides.map(() => []);
    // In turns, so that other work on the machine slows both alike.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, side] of sides.entries()) times[index].push(await msForPage(side, queryOf));
    }
    const medians = times.map((ms) => ms.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
    yield judgeLatency(`${name}, from ${sizes.map(count).join(' to ')} entries`, ...medians);
  }
}

async function startWithHistory(world, size, isOnPostgres) {
  const settings = isOnPostgres ? { DATABASE_URL: await newPostgres(world) } : {};
  // The first start makes the tables.
  const server = await Server.start(world, settings, `history-${size}`);
  await server.kill();
  const history = new LongHistory(size);
  await history.writeTo(server.env);
  await server.start();
  return { server, history };
}

async function newPostgres(world) {
  const { startPostgres } = await import('../../scripts/lib/postgres.js');
  const postgres = await startPostgres();
  world.closers.push(() => postgres.stop());
  return postgres.url;
}

function msForPage({ server, history }, queryOf) {
  const path = `/activity?${new URLSearchParams(queryOf(history))}`;
  return timed(async () => {
    if ((await server.ok('GET', path)).activity.length === 0) throw new Error(`${path} is empty.`);
  });
}
