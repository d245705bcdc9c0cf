import { expect, it } from '@jest/globals';
import { startWithSite } from '../support/app.js';
import { strayFiles } from '../support/files.js';
import { createProcess } from '../support/process.js';
import { callsTo, failCalls, heal, until, world } from '../support/world.js';

const KILLER = new URL('../support/kill-at-rename.js', import.meta.url);
const isImage = (call) => call.path.includes('WP-manga');

async function start(options = {}) {
  const { site, app } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2, 3] });
  const { id } = await app.sync({ manga_url: series.url, ...options });
  world.calls.length = 0;
  /** `slugs` has the chapter at the source that each number must hold. */
  const expectBooks = (slugs) => {
    const wanted = Object.entries(slugs).map(([number, slug]) => [
      `Crow/Crow Ch. 000${number}.cbz`,
      Number(number),
      series.pagesOf(slug),
    ]);
    expect(app.books().map(({ path, number, pages }) => [path, number, pages])).toEqual(wanted);
    expect(strayFiles(app.env.LIBRARY_PATH)).toEqual([]);
  };
  return { app, series, id, expectBooks };
}

it('shows the moves in a preview, and makes them only when the option is saved', async () => {
  const { app, series, id, expectBooks } = await start();
  series.release(4);
  const preview = await app.ok('POST', '/sources/preview', { manga_url: series.url, number_offset: 1 });
  expect(preview).toMatchObject({
    in_library: [2, 3, 4],
    would_fetch: [5],
    notices: [],
    would_move: [1, 2, 3].map((from) => ({ from, to: from + 1 })),
  });
  expectBooks({ 1: 1, 2: 2, 3: 3 });
  await app.update(id, { number_offset: 1 });
  await app.waitForStatus(id);
  expectBooks({ 2: 1, 3: 2, 4: 3, 5: 4 });
  expect(callsTo(isImage)).toHaveLength(3);
});

// The first three renames put a rewritten file in place, and the rest give the new names.
it.each([
  ['shift', 2],
  ['shift', 4],
  ['shift', 6],
  ['rotation', 2],
  ['rotation', 5],
  ['rotation', 7],
])('finishes a %s that was killed at rename %d, and fetches nothing', async (kind, count) => {
  const { app, series, id, expectBooks } = await start();
  await app.stop();
  const server = await createProcess({ ...app.env, NODE_OPTIONS: `--import=${KILLER}`, KILL_AT_RENAME: count });
  await server.start();
  const overrides = Object.fromEntries(series.chapters.map(({ url }, index) => [url, ((index + 1) % 3) + 1]));
  await server
    .update(id, kind === 'shift' ? { number_offset: 1 } : { chapter_overrides: overrides })
    .catch(() => undefined);
  await until('the kill', () =>
    server.health().then(
      () => false,
      () => true,
    ),
  );

  await app.start();
  expect((await app.waitForStatus(id)).notices).toEqual([]);
  expectBooks(kind === 'shift' ? { 2: 1, 3: 2, 4: 3 } : { 1: 3, 2: 1, 3: 2 });
  expect(callsTo(isImage)).toEqual([]);
});

it('keeps the old file until a re-upload is whole, and then replaces it once', async () => {
  const { app, series, id, expectBooks } = await start({ upgrade: 'any' });
  const old = series.pagesOf(3);
  series.chapters.pop();
  const { imageUrls } = series.release({ title: 'Chapter 3', slug: 'fixed' });
  failCalls((call) => call.url.href === imageUrls[2], { status: 404 });
  await app.rescan(id, 'error');
  expect(app.books().at(-1).pages).toEqual(old);

  heal();
  await app.restart();
  await app.rescan(id);
  expectBooks({ 1: 1, 2: 2, 3: 'fixed' });
  world.calls.length = 0;
  expect([(await app.rescan(id)).notices, callsTo(isImage)]).toEqual([[], []]);
});

it('takes a newer version when the chapter is fetched again', async () => {
  const { app, series, id, expectBooks } = await start();
  series.chapters.pop();
  series.release({ title: 'Chapter 3', slug: 'fixed' });
  expect((await app.rescan(id)).notices).toMatchObject([{ kind: 'newer_version' }]);
  await app.ok('POST', `/manga/${id}/chapters/3/refetch`);
  await until('the file', () => app.books().at(-1).field('Web').includes('fixed'));
  await app.waitForStatus(id);
  expectBooks({ 1: 1, 2: 2, 3: 'fixed' });
  expect((await app.rescan(id)).notices).toEqual([]);
});
