import fs, { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, jest } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { PageWriter } from '../../src/sources/page-writer.js';
import { startWithSite } from '../support/app.js';
import { listFiles, png, samePages, strayFiles, writeZip } from '../support/files.js';
import { serve } from '../support/http.js';
import { untilAtRest } from '../support/rest.js';
import { range } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';

const isPageOf = (chapter) => (call) => chapter.imageUrls.includes(call.url.href);

async function start(settings = {}, chapters = [1, 2, 3]) {
  const { site, app } = await startWithSite(settings);
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters });
  const library = app.env.LIBRARY_PATH;
  const sync = (status = 'idle') => app.sync({ manga_url: series.url }, status);
  const fileOf = (number) => join(library, 'Crow', `Crow Ch. 000${number}.cbz`);
  const expectWhole = (numbers) => {
    expect(app.books().map(({ number }) => number)).toEqual(numbers);
    for (const book of app.books()) expect(samePages(book.pages, series.pagesOf(book.number))).toBe(true);
  };
  return { site, app, series, library, sync, fileOf, expectWhole };
}

describe("a series' folder", () => {
  it('holds its chapters, a cover and series.json, and nothing else', async () => {
    const { library, sync, expectWhole } = await start({}, [1, 2.5, 12.25]);
    expect((await sync()).library_folder).toBe('Crow');
    expectWhole([1, 2.5, 12.25]);
    expect(readdirSync(join(library, 'Crow')).sort()).toEqual([
      'Crow Ch. 0001.cbz',
      'Crow Ch. 0002.5.cbz',
      'Crow Chapter 0012.25.cbz',
      'cover.png',
      'series.json',
    ]);
  });

  it('loses at the next start what a crash left half-written, and nothing else', async () => {
    const { app, library, sync } = await start({ DATABASE_URL: '' });
    await sync();
    const names = ['.chapter_9-0123456789ab.part', '.file-0123456789ab.part', '.another-tool.part'];
    for (const name of names) writeFileSync(join(library, 'Crow', name), 'half');
    await app.restart();
    expect(readdirSync(join(library, 'Crow')).filter((name) => name.endsWith('.part'))).toEqual(['.another-tool.part']);
  });

  it.each([
    { other: 'language', slug: 'crow', options: { language: 'es' } },
    { other: 'series of the same site', slug: 'crow-novel', options: {} },
  ])('is not adopted, once free, by another $other', async ({ slug, options }) => {
    const { site, app, sync } = await start();
    await app.ok('DELETE', `/manga/${(await sync()).id}`);
    const { url } = site.addSeries({ slug, title: 'Crow', chapters: [1] });
    expect((await app.sync({ manga_url: url, ...options })).library_folder).toBe('Crow (2)');
  });

  it('has a series.json with all that Komga requires, which follows the series', async () => {
    const { app, series, library, sync } = await start({ DEFAULT_CHAPTERS_PER_MANGA: 8 }, range(1, 8));
    const metadata = () => JSON.parse(readFileSync(join(library, 'Crow', 'series.json'), 'utf8')).metadata;
    const { id } = await sync();
    const texts = ['type', 'publisher', 'comicid', 'booktype', 'comic_image', 'publication_run'];
    expect(metadata()).toMatchObject({
      ...Object.fromEntries(texts.map((key) => [key, expect.any(String)])),
      name: 'Crow',
      year: expect.any(Number),
      total_issues: 8,
      status: 'Continuing',
      description_text: expect.stringContaining('A courier & her crow'),
    });

    series.status = 'Completed';
    await app.rescan(id);
    await until('series.json to say so', () => metadata().status === 'Ended');
  });

  it('has the final count in series.json, even if an earlier write of it is slow', async () => {
    const { app, series, library, sync } = await start({}, [1]);
    const { id } = await sync();
    const isLast = isPageOf([2, 3].map(series.release)[1]);
    const release = holdCalls(isLast);
    const realOpen: any = fs.open;
    let delayMs = 500;
    jest.spyOn(fs, 'open').mockImplementation((path, ...rest) => {
      if (!delayMs || !String(path).includes('/.file-')) return realOpen(path, ...rest);
      setTimeout(realOpen, delayMs, path, ...rest);
      delayMs = 0;
      release();
    });
    await app.rescan(id);
    expect(JSON.parse(readFileSync(join(library, 'Crow', 'series.json'), 'utf8')).metadata.total_issues).toBe(3);
  });

  it('is distinct for equal titles, as is the name that readers group by', async () => {
    const { site, app } = await start();
    const twins = ['Twin: Star', 'TWIN STAR', 'Twin: Star'].map((title, n) =>
      site.addSeries({ slug: `twin-${n}`, title, chapters: [1] }),
    );
    const details = await Promise.all(twins.map(({ url }) => app.sync({ manga_url: url })));
    const folders = details.map(({ library_folder }) => library_folder.toLowerCase());
    expect(folders.sort()).toEqual(['twin star', 'twin star (2)', 'twin star (3)']);
    expect(new Set(app.books().map((book) => book.field('Series'))).size).toBe(3);
  });

  it('stays put when the title changes', async () => {
    const { app, series, sync } = await start({}, [1]);
    const { id } = await sync();
    await app.update(id, { series_title: 'Raven' });
    series.release(2);
    await app.rescan(id);
    expect(app.books().map((book) => [book.path, book.field('Series')])).toEqual([
      ['Crow/Crow Ch. 0001.cbz', 'Crow'],
      ['Crow/Crow Ch. 0002.cbz', 'Crow'],
    ]);
  });

  it('stays inside the library, whatever the title', async () => {
    const { site, app } = await start();
    await app.sync({ manga_url: site.addSeries({ slug: 'up', title: '../../<Up> & "Out"', chapters: [1] }).url });
    expect(app.books().map((book) => [book.path, book.field('Series')])).toEqual([
      ['Up & Out/Up & Out Ch. 0001.cbz', '../../&lt;Up&gt; &amp; "Out"'],
    ]);
  });

  it('outlives its series, and is found again by a new registration', async () => {
    const { site, app, sync } = await start();
    await sync();
    const twin = { manga_url: site.addSeries({ slug: 'twin', title: 'Crow', chapters: [1] }).url };
    await app.ok('DELETE', `/manga/${(await app.sync(twin)).id}`);
    expect(await app.sync(twin)).toMatchObject({ library_folder: 'Crow (2)', sync_progress: { total: 0 } });
  });

  it('gets back a file that was deleted', async () => {
    const { app, sync, fileOf, expectWhole } = await start();
    const { id } = await sync();
    rmSync(fileOf(2));
    expect((await app.rescan(id)).sync_progress.total).toBe(1);
    expectWhole([1, 2, 3]);
  });

  it('has only its changed archives opened by a scan, also after a restart', async () => {
    const { app, sync, fileOf } = await start();
    const { id } = await sync();
    await app.restart();
    const open = jest.spyOn(fs, 'open');
    const opened = () => open.mock.calls.map(([path]) => String(path)).filter((path) => path.endsWith('.cbz'));
    await app.rescan(id);
    expect(opened()).toEqual([]);

    writeFileSync(fileOf(2), writeZip([['1.png', png('other')]]));
    await app.rescan(id);
    expect(opened()).toEqual([fileOf(2)]);
  });

  it('is not written to while publishing is paused', async () => {
    const { library, sync } = await start({ START_PAUSED: true });
    await sync('syncing');
    await untilAtRest();
    expect(readdirSync(library).filter((name) => !name.startsWith('.'))).toEqual([]);
  });
});

describe('a chapter with a bad page', () => {
  const asPng = (body) => ({ headers: { 'content-type': 'image/png' }, body });

  it.each([
    { name: 'HTML called a PNG', reply: asPng('<html>Slow down</html>') },
    { name: 'an image that is cut off', reply: asPng(png('cut').subarray(0, 2000)) },
    { name: 'nothing', reply: asPng('') },
    { name: 'a 404', reply: { status: 404 } },
  ])('is not stored, and leaves nothing behind: $name', async ({ reply }) => {
    const { app, series, library, sync, expectWhole } = await start({ MAX_TASK_RETRIES: 1 }, [1, 2]);
    failCalls((call) => call.url.href === series.chapters[1].imageUrls[2], reply);
    expect((await sync('error')).failed_tasks).toMatchObject([{ chapter_number: 2 }]);
    expectWhole([1]);
    expect(strayFiles(library)).toEqual([]);
    await until('the spool to empty', () => listFiles(join(app.folder, 'data', 'spool')).length === 0);
  });
});

describe('verify and refetch', () => {
  it('find damaged archives, and repair only those, and only when asked', async () => {
    const { app, series, sync, fileOf, expectWhole } = await start({}, range(1, 5));
    const { id } = await sync();
    fs.truncateSync(fileOf(2), 5000);
    writeFileSync(fileOf(3), readFileSync(fileOf(3)).fill(0, 6000, 6200));
    writeFileSync(fileOf(4), writeZip([['1.png', png('cut').subarray(0, 2000)]]));
    writeFileSync(fileOf(5), writeZip([]));
    world.calls.length = 0;
    expect(await app.ok('POST', `/manga/${id}/verify`)).toMatchObject({ damaged: [2, 3, 4, 5], repairing: [] });
    expect((await app.detail(id)).status).toBe('idle');

    await app.ok('POST', `/manga/${id}/verify`, { repair: true });
    expect((await app.waitForStatus(id)).backend_chapter_count).toBe(5);
    expectWhole(range(1, 5));
    expect(callsTo(isPageOf(series.chapters[0]))).toEqual([]);
    expect(await app.ok('POST', `/manga/${id}/verify`)).toMatchObject({ checked: 5, damaged: [] });
  });

  it('keep the old file until the new one is whole', async () => {
    const { app, series, sync, fileOf, expectWhole } = await start({ MAX_TASK_RETRIES: 0 }, [1]);
    const { id } = await sync();
    const old = writeZip([['1.png', png('old')]]);
    writeFileSync(fileOf(1), old);
    failCalls(isPageOf(series.chapters[0]), { status: 500 });
    await app.ok('POST', `/manga/${id}/chapters/1/refetch`);
    await app.waitForStatus(id, 'error');
    expect(readFileSync(fileOf(1)).equals(old)).toBe(true);

    heal();
    await app.ok('POST', `/manga/${id}/retry`);
    await app.waitForStatus(id);
    expectWhole([1]);
  });

  it('refuse a chapter that no source lists, and what is no number', async () => {
    const { app, sync } = await start({}, [1]);
    const { id } = await sync();
    expect((await app.call('POST', `/manga/${id}/chapters/9/refetch`)).status).toBe(404);
    expect((await app.call('POST', `/manga/${id}/chapters/one/refetch`)).status).toBe(400);
  });
});

describe('an outage of the library', () => {
  const SETTINGS = { MAX_TASK_RETRIES: 0, CIRCUIT_BREAKER_RESET_MS: 10 * MINUTE_MS };

  it.each(['is an empty mount point', 'is gone'])('is a folder that %s, and nothing goes into it', async (state) => {
    const { app, series, library, sync, expectWhole } = await start(SETTINGS, [1]);
    const { id } = await sync();
    await app.stop();
    renameSync(library, `${library}-unmounted`);
    if (state !== 'is gone') mkdirSync(library);
    series.release(2);
    await app.start();
    await app.ok('POST', `/manga/${id}/force-scan`);
    expect(await app.waitFor(id, (one) => one.waiting_for)).toMatchObject({ consecutive_failures: 0 });
    expect((await app.health()).services['library-folder']).toMatchObject({
      state: 'down',
      reason: expect.stringMatching(/vanished/),
    });
    expect(existsSync(library) && readdirSync(library)).toEqual(state === 'is gone' ? false : []);

    rmSync(library, { recursive: true, force: true });
    renameSync(`${library}-unmounted`, library);
    await app.advance(11 * MINUTE_MS);
    expect((await app.waitForStatus(id)).sync_progress.total).toBe(1);
    expectWhole([1, 2]);
  });

  it('is a folder that vanishes during a fetch', async () => {
    const { app, series, library, sync } = await start(SETTINGS, [1]);
    const { id } = await sync();
    const isSecond = isPageOf(series.release(2));
    const release = holdCalls(isSecond);
    await app.ok('POST', `/manga/${id}/force-scan`);
    await untilCalls(isSecond);
    renameSync(library, `${library}-unmounted`);
    mkdirSync(library);
    release();
    await app.waitFor(id, (one) => one.waiting_for?.includes('vanished'));
    expect(readdirSync(library)).toEqual([]);
  });

  it('puts the pages that were in memory on disk, where they outlast a restart', async () => {
    const { app, series, library, sync, expectWhole } = await start(SETTINGS, [1]);
    const { id } = await sync();
    const isSecond = isPageOf(series.release(2));
    const release = holdCalls(isSecond);
    await app.ok('POST', `/manga/${id}/force-scan`);
    await untilCalls(isSecond);
    renameSync(library, `${library}-unmounted`);
    release();
    await app.waitFor(id, (one) => one.waiting_for);
    await app.stop();
    renameSync(`${library}-unmounted`, library);
    await app.start();
    await app.advance(11 * MINUTE_MS);
    await app.waitForStatus(id);
    expectWhole([1, 2]);
    expect(callsTo(isSecond)).toHaveLength(series.pagesOf(2).length);
  });

  it('is not a library that was copied without its hidden files', async () => {
    const { app, library, sync } = await start(SETTINGS, [1]);
    const { id } = await sync();
    rmSync(join(library, '.scraper-worker'));
    expect((await app.rescan(id)).backend_chapter_count).toBe(1);
  });

  it.each([
    { code: 'ENOSPC', place: 'library', reason: /full disk/ },
    { code: 'EACCES', place: 'library', reason: /denies permission.*uid \d+/ },
    { code: 'ENOSPC', place: 'data', reason: /data folder is on a full disk/ },
  ])('is $code in the $place folder, which costs no attempt', async ({ code, place, reason }) => {
    const { app, library, sync, expectWhole } = await start(SETTINGS);
    const realOpen: any = fs.open;
    const error = Object.assign(new Error(code), { code, syscall: 'open' });
    const open =
      place === 'data'
        ? jest.spyOn(PageWriter.prototype, 'add').mockRejectedValue(error)
        : jest.spyOn(fs, 'open').mockImplementation((path, flags, ...rest: any[]) => {
            const isRefused = String(path).startsWith(join(app.folder, place)) && String(flags).startsWith('w');
            if (!isRefused) return realOpen(path, flags, ...rest);
            process.nextTick(rest.at(-1), error);
          });
    const { id } = await sync('syncing');
    expect((await app.waitFor(id, (one) => one.waiting_for)).waiting_for).toMatch(reason);
    expect(Object.values((await app.health()).services)).toContainEqual(expect.objectContaining({ state: 'down' }));

    open.mockRestore();
    await until('a probe', async () => {
      await app.advance(11 * MINUTE_MS);
      return !(await app.detail(id)).waiting_for;
    });
    await app.waitForStatus(id);
    expectWhole([1, 2, 3]);
    expect(strayFiles(library)).toEqual([]);
  });
});

it('tells Komga and Kavita of new files once per interval, and a dead one holds up neither', async () => {
  const { app, series, sync } = await start(
    {
      KOMGA_URL: `${await serve(world, 'komga', () => ({ status: 202 }))}/komga/`,
      KOMGA_API_KEY: 'komga-key',
      KOMGA_LIBRARY_ID: 'shelf',
      KAVITA_URL: await serve(world, 'kavita', () => ({ status: 200 })),
      KAVITA_API_KEY: 'kavita-key',
      KAVITA_FOLDER: '/manga',
      CACHE_PURGE_INTERVAL_MS: HOUR_MS,
    },
    [1],
  );
  const [toKomga, toKavita] = ['komga', 'kavita'].map((name) => (call) => call.service === name);
  failCalls(toKavita, 'hang');
  const { id } = await sync();
  expect(await untilCalls(toKomga)).toMatchObject([
    { method: 'POST', path: '/komga/api/v1/libraries/shelf/scan', headers: { 'x-api-key': 'komga-key' } },
  ]);
  expect(await untilCalls(toKavita)).toMatchObject([
    { path: '/api/Library/scan-folder', body: { apiKey: 'kavita-key', folderPath: '/manga/Crow' } },
  ]);

  [2, 3].forEach(series.release);
  await app.rescan(id);
  expect(callsTo(toKomga)).toHaveLength(1);
  await app.advance(HOUR_MS);
  await untilCalls(toKomga, 2);
});
