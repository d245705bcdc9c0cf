import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { withoutMarkdown } from '../../src/sources/mangadex/without-markdown.js';
import { startApp } from '../support/app.js';
import { png, samePages } from '../support/files.js';
import { startMangaDex } from '../support/mangadex.js';
import { callsTo, failCalls, world } from '../support/world.js';

async function start(given = {}, settings = {}) {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const app = await startApp({ ...mangadex.env, ...settings });
  const series = mangadex.addSeries({ title: 'Crow', chapters: [1], ...given });
  const seriesJson = () => JSON.parse(readFileSync(join(app.env.LIBRARY_PATH, 'Crow/series.json'), 'utf8')).metadata;
  return { mangadex, app, series, seriesJson, sync: (status = 'idle') => app.sync({ manga_url: series.url }, status) };
}

it('takes from the origin only the page that the image server lacks, and reports only the server', async () => {
  const { app, series, sync } = await start({}, { MAX_TASK_RETRIES: 0 });
  failCalls(({ service, path }) => service === 'mangadex-images' && path.includes('/2-'), { status: 404 });
  await sync();
  expect(samePages(app.books()[0].pages, series.pagesOf(1))).toBe(true);
  expect(callsTo(({ path }) => path.startsWith('/data/'))).toMatchObject([{ path: expect.stringContaining('/2-') }]);
  expect(callsTo(({ path, body }) => path === '/report' && new URL(body.url).pathname.startsWith('/data/'))).toEqual(
    [],
  );
});

it.each([
  { name: 'no end', page: png('cut').subarray(0, -12) },
  { name: 'one pixel', page: png('dot', 1) },
])('keeps a page of $name only if its checksum proves it, and verify agrees', async ({ page }) => {
  const { mangadex, app, sync } = await start({}, { MAX_TASK_RETRIES: 0 });
  const offer = (checksum) => {
    const files = { '1.png': png('1'), [`2-${checksum}.png`]: page };
    world.fault = ({ path }) => {
      const server = { json: { baseUrl: mangadex.apiUrl, chapter: { hash: 'ab', data: Object.keys(files) } } };
      if (path.startsWith('/at-home/')) return server;
      return path.startsWith('/data/') ? { body: files[path.split('/').at(-1)] } : undefined;
    };
  };
  offer('0'.repeat(64));
  const { id } = await sync('error');
  offer(createHash('sha256').update(page).digest('hex'));
  await app.rescan(id);
  expect(samePages(app.books()[0].pages, [png('1'), page])).toBe(true);
  expect(await app.ok('POST', `/manga/${id}/verify`)).toMatchObject({ checked: 1, damaged: [] });
});

it('tells of chapters that were taken down, unless another upload stands', async () => {
  const down = (number, title = undefined) => ({ number, title, unavailable: true });
  const { app, sync } = await start({
    chapters: [down(1), down(1, 'Again'), down(2, 'Old'), { number: 2, title: 'New' }, down(null, 'Art')],
  });
  expect((await sync()).notices.map(({ kind, message }) => `${kind}: ${message}`).sort()).toEqual([
    'unavailable: "Art" was taken down from MangaDex.',
    'unavailable: Chapter 1 was taken down from MangaDex.',
  ]);
  expect(app.books().map(({ number }) => number)).toEqual([2]);
});

it('names the other languages of a series that has none in ours', async () => {
  const { app, series, sync } = await start({ chapters: ['pt-br', 'es'].map((language) => ({ number: 1, language })) });
  const { id, notices } = await sync();
  expect(notices).toEqual([{ kind: 'other_language', message: expect.stringContaining('es, pt-br') }]);
  series.release(1);
  expect((await app.rescan(id)).notices).toEqual([]);
});

it("leads from a chapter's address to its series, and knows that under its slug too", async () => {
  const { app, series } = await start({ chapters: [1, 2] });
  const ofChapter = { manga_url: `https://mangadex.org/chapter/${series.chapters[1].id}/3` };
  const { id, manga_url, backend_chapter_count } = await app.sync(ofChapter);
  expect([manga_url, backend_chapter_count]).toEqual([`https://mangadex.org/title/${series.id}`, 2]);
  expect((await app.call('POST', '/manga', { manga_url: `${manga_url}/slug` })).status).toBe(409);
  await app.update(id, { manga_url: series.url });
  expect((await app.ok('POST', '/sources/preview', ofChapter)).registered_id).toBe(id);
});

it.each([
  { attributes: { contentRating: 'erotica' }, rating: ['Mature 17+', '17+'], direction: undefined, year: 2024 },
  { attributes: { tags: [], year: null }, rating: ['Everyone', 'All'], direction: 'YesAndRightToLeft', year: 2026 },
])('describes a series with $attributes to readers', async ({ attributes, rating, direction, year }) => {
  const { app, series, sync, seriesJson } = await start();
  series.attributes = { ...attributes, description: { en: 'A **long** way.' } };
  await sync();
  const [{ field }] = app.books();
  expect([field('AgeRating'), seriesJson().age_rating]).toEqual(rating);
  expect([field('Manga'), seriesJson().year, field('Summary')]).toEqual([direction, year, 'A long way.']);
});

it.each([
  [
    '*Rain*\n\n---\n**Links:**\n- [Raw](https://comics.example/a_(b))\n- [Art][1]\n\n[1]: https://art.example',
    'Rain\nLinks:\nRaw\nArt',
  ],
  ['# Title\n> Said &quot;so&quot;  \nagain<br>and', 'Title\nSaid "so"\nagain\nand'],
  ['**Note: **she ||wins|| ~sigh~ 5*3*2 ~~times~~', 'Note: she wins ~sigh~ 5*3*2 times'],
  ['[b]Old[/b] [url=https://comics.example]style[/url]', 'Old style'],
  [
    'The novel <Salt King> is 2 * 3 * 4 <3 snake_case_name [sic]',
    'The novel <Salt King> is 2 * 3 * 4 <3 snake_case_name [sic]',
  ],
])('takes the Markdown, and nothing else, out of %j', (summary, text) => {
  expect(withoutMarkdown(summary)).toBe(text);
});
