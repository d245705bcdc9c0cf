import { describe, expect, it } from '@jest/globals';
import { startUpstream } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls, world } from '../support/world.js';
import { cbz, startShelf } from './shelf.js';

const isSearch = (call) => call.service === 'mangadex' && call.path === '/manga';
const isImage = (call) => call.service === 'mangadex-images';

describe('titles', () => {
  it('adds the sure ones and the choices, once', async () => {
    const { dex, match, registry } = await startShelf();
    const [, , , second] = ['Night Tram', 'Night Tram 2', 'Twin', 'Twin', 'Ash'].map((title) =>
      dex.addSeries({ title, chapters: [1] }),
    );
    const found = await match({ titles: ['Night Tram', 'Twin', 'Never Drawn', 'Ash'] });
    expect(found.rows.map((row) => `${row.title}: ${row.confidence}`)).toEqual([
      'Twin: likely',
      'Never Drawn: none',
      'Night Tram: sure',
      'Ash: sure',
    ]);
    expect(found.progress).toMatchObject({ total: 4, completed: 4, sure: 2, ready: 2 });

    const { manga_url } = found.row('Twin').candidates.find((one) => one.manga_url.includes(second.id));
    const choices = [
      { id: found.row('Twin').id, manga_url },
      { id: found.row('Ash').id, manga_url: null },
    ];
    const both = await Promise.all([found.apply(choices), found.apply(choices)]);
    expect(both[0].registered + both[1].registered).toBe(2);
    expect(await registry()).toMatchObject([{ series_title: 'Night Tram' }, { series_title: 'Twin', manga_url }]);
  });

  it('shows the series that was chosen by hand', async () => {
    const { madara, match, show } = await startShelf();
    const { url } = madara.addSeries({ slug: 'reed', title: 'Reed Market', chapters: [1] });
    const found = await match({ titles: ['Ashi Ichiba'] });
    await found.apply([{ id: found.rows[0].id, manga_url: url }]);
    const [row] = (await show(found.id)).rows;
    expect(row.candidates).toMatchObject([{ manga_url: url, registered_id: row.series_id }]);
  });

  it('refuses more than 5 MB of JSON, though a file may be larger', async () => {
    const { app } = await startShelf();
    const reply = await app.call('POST', '/matches', { titles: ['a'.repeat(5 * 1024 * 1024)] });
    expect(reply).toMatchObject({ status: 413, text: expect.stringContaining('limit for JSON is 5 MB') });
  });

  it('asks a lesser site only for what the best one lacks, and reads on for a namesake', async () => {
    const { dex, madara, match, know } = await startShelf();
    dex.addSeries({ title: 'Ash', chapters: [1] });
    dex.addSeries({ title: 'Birch', chapters: [{ number: 1, language: 'fr' }] });
    const titles = ['Ash', 'Birch', 'Elm', ...Array.from({ length: 10 }, (_, n) => `Elm Street ${n}`), 'Elm'];
    titles.forEach((title, index) => madara.addSeries({ slug: `s${index}`, title, chapters: [1] }));
    await know(madara);
    const found = await match({ titles: ['Ash', 'Birch', 'Elm'] });
    expect(found.confidences).toEqual({ Ash: 'sure', Birch: 'sure', Elm: 'likely' });
    expect(found.row('Birch').candidates[0].source_domain).toBe(madara.domain);
    expect(callsTo(({ query }) => query.get('s') === 'Ash')).toEqual([]);
  });

  it('asks before it adds a series that is registered at another site', async () => {
    const { dex, madara, app, match } = await startShelf();
    dex.addSeries({ title: 'Ash', chapters: [1] });
    const { id } = await app.sync({ manga_url: madara.addSeries({ slug: 'ash', title: 'Ash', chapters: [1] }).url });
    expect((await match({ titles: ['Ash'] })).rows).toMatchObject([
      { confidence: 'likely', candidates: [{ registered_id: id }, { source_domain: 'mangadex.org' }] },
    ]);
  });

  it('asks before it adds a series that is registered under one of its other titles', async () => {
    const { dex, madara, app, match } = await startShelf();
    Object.assign(dex.addSeries({ title: 'Toneriko', chapters: [1] }), { attributes: { altTitles: [{ en: 'Ash' }] } });
    await app.sync({ manga_url: madara.addSeries({ slug: 'ash', title: 'Ash', chapters: [1] }).url });
    expect((await match({ titles: ['Toneriko'] })).confidences).toEqual({ Toneriko: 'likely' });
  });

  it('adds a series once though two rows lead to it at two sites, unless a person chooses both', async () => {
    const { dex, madara, match, show, registry } = await startShelf();
    dex.addSeries({ title: 'Ash', chapters: [1] });
    const { url } = madara.addSeries({ slug: 'ash', title: 'Ash', chapters: [1] });
    const found = await match({ titles: ['Ash', url] });
    expect(await found.apply()).toMatchObject({ registered: 1, failed: 1 });
    expect((await show(found.id)).rows[0]).toMatchObject({ id: 2, confidence: 'likely' });
    expect((await found.apply()).results).toEqual([]);
    expect(await registry()).toHaveLength(1);
    expect(await found.apply([{ id: 2, manga_url: url }])).toMatchObject({ registered: 1 });
  });

  it('doubts a folder whose files link to a series and to its sequel', async () => {
    const { madara, match, place } = await startShelf();
    const first = madara.addSeries({ slug: 'ash', title: 'Ash', chapters: [1] });
    const sequel = madara.addSeries({ slug: 'ash-2', title: 'Ash 2', chapters: [2] });
    place({
      'Ash/Ash c1.cbz': cbz({ Number: 1, Web: first.url }),
      'Ash/Ash c2.cbz': cbz({ Number: 2, Web: sequel.url }),
    });
    expect((await match({ folders: true })).confidences).toEqual({ Ash: 'likely' });
  });

  it("needs each row's manga_id with a site's library", async () => {
    const upstream = await startUpstream(world, {});
    const { dex, match, registry } = await startShelf(upstream.env);
    dex.addSeries({ title: 'Ash', chapters: [1] });
    const found = await match({ titles: ['Ash'] });
    expect((await found.apply()).results).toMatchObject([
      { outcome: 'failed', reason: expect.stringContaining('manga_id') },
    ]);
    const manga_id = crypto.randomUUID();
    await found.apply([{ id: 1, manga_id }]);
    expect(await registry()).toMatchObject([{ manga_id }]);
  });
});

describe('in the background', () => {
  it('goes on after a restart and after a cancel, and asks for no row again', async () => {
    const { dex, app, show, ended } = await startShelf();
    const titles = ['Ash', 'Birch', 'Cedar'].map((title) => dex.addSeries({ title, chapters: [1] }).title);
    const isFor = (title) => (call) => isSearch(call) && call.query.get('title') === title;
    const release = holdCalls(isFor('Birch'));
    const { id } = await app.ok('POST', '/matches', { titles });
    await untilCalls(isFor('Birch'));
    await app.restart();
    await untilCalls(isFor('Birch'), 2);
    await app.ok('POST', `/matches/${id}/cancel`);
    release();
    expect(await show(id)).toMatchObject({ status: 'cancelled', progress: { completed: 1 } });

    await app.ok('POST', `/matches/${id}/resume`);
    expect((await ended(id)).progress.sure).toBe(3);
    expect(callsTo(isFor('Ash'))).toHaveLength(1);
    await app.ok('DELETE', `/matches/${id}`);
    expect((await app.ok('GET', '/matches')).total).toBe(0);
  });

  it('waits when a site asks it to, and says so', async () => {
    const { dex, app, show, ended } = await startShelf();
    dex.addSeries({ title: 'Ash', chapters: [1] });
    failCalls(isSearch, { status: 429, headers: { 'retry-after': '600' } }, 1);
    const { id } = await app.ok('POST', '/matches', { titles: ['Ash'] });
    expect(await until('the wait', async () => (await show(id)).waiting_for)).toContain('429');
    app.clock.advance(601_000);
    await app.restart();
    expect(await ended(id)).toMatchObject({ waiting_for: null, progress: { sure: 1 } });
  });

  it('rests a dead site, says which rows it left open, and can look again', async () => {
    const { dex, app, match, ended } = await startShelf();
    const titles = [...'abcdefgh'].map((letter) => dex.addSeries({ title: `Tale ${letter}`, chapters: [1] }).title);
    failCalls(isSearch, { status: 500 });
    const found = await match({ titles });
    expect(found.progress).toMatchObject({ none: 8, incomplete: 8 });
    expect(found.rows.at(-1).note).toContain('500');
    expect(callsTo(isSearch)).toHaveLength(6);
    heal();
    await app.ok('POST', `/matches/${found.id}/resume`);
    expect((await ended(found.id)).progress).toMatchObject({ sure: 8, incomplete: 0 });
  });
});

it('looks again for the rows that no site had, once another site is known', async () => {
  const { dex, madara, app, match, ended, know } = await startShelf();
  dex.addSeries({ title: 'Ash', chapters: [1] });
  madara.addSeries({ slug: 'birch', title: 'Birch', chapters: [1] });
  const { id, confidences } = await match({ titles: ['Ash', 'Birch'] });
  expect(confidences).toEqual({ Ash: 'sure', Birch: 'none' });
  await know(madara);
  await app.ok('POST', `/matches/${id}/resume`);
  expect((await ended(id)).progress).toMatchObject({ sure: 2, none: 0 });
  expect(callsTo((call) => isSearch(call) && call.query.get('title') === 'Ash')).toHaveLength(1);
});

describe('folders', () => {
  it('are known by their names, their files and their series.json, and nothing is fetched twice', async () => {
    const { dex, madara, app, place, match, registry } = await startShelf();
    const [, , , twin] = ['Dune Clerk', 'Reed Market', 'Twin', 'Twin', 'Gull'].map((title) =>
      dex.addSeries({ title, chapters: [1, 2], pages: 4 }),
    );
    const onSite = madara.addSeries({ slug: 'tin', title: 'Tin Orchard', chapters: [1, 2] });
    place({
      'Dune Clerk (2019) (Digital) (Someone)/Chapter 1.cbz': cbz(),
      'misc/a.cbz': cbz({ Series: 'Reed Market', Number: 1 }),
      'Twin/1.cbz': cbz({
        Number: 1,
        Web: `https://anilist.co/manga/7 https://mangadex.org/chapter/${twin.chapters[0].id}`,
      }),
      'x/1.cbz': cbz({ Number: 1, Web: onSite.chapters[0].url }),
      'y/Chapter 1.cbz': cbz(),
      'y/series.json': JSON.stringify({ metadata: { name: 'Gull', comicid: 7 } }),
    });
    const found = await match({ folders: true });
    expect(found.progress).toMatchObject({ total: 5, sure: 5 });
    expect(found.row('Twin').candidates[0].manga_url).toContain(twin.id);
    expect((await found.apply()).adopted).toBe(5);
    for (const { id } of await registry()) expect((await app.waitForStatus(id)).backend_chapter_count).toBe(2);
    expect(callsTo(isImage)).toHaveLength(4 * 4);
    expect(app.books()).toHaveLength(10);
  });

  it('asks about a mixture, and gives no series two folders', async () => {
    const { dex, place, match } = await startShelf();
    dex.addSeries({ title: 'Ash', chapters: [1] });
    place({
      'Ash/Chapter 1.cbz': cbz(),
      'old/Ash (2019)/Chapter 1.cbz': cbz(),
      'pile/a.cbz': cbz({ Series: 'Ash', Number: 1 }),
      'pile/b.cbz': cbz({ Series: 'Birch', Number: 1 }),
    });
    const found = await match({ folders: true });
    expect(found.row('pile')).toMatchObject({ confidence: 'likely', note: 'Its files name several series.' });
    expect(await found.apply()).toMatchObject({ adopted: 1, failed: 1 });
  });
});

it('brings over a MangaDex list, and names the cause if it cannot', async () => {
  const { dex, app, match } = await startShelf();
  const members = Array.from({ length: 101 }, (_, n) => dex.addSeries({ title: `Tale ${n}`, chapters: [] }));
  expect((await match({ list_url: dex.addList(members) })).progress.sure).toBe(101);
  expect(callsTo(isSearch)).toHaveLength(2);
  const refusalOf = async (list_url) => (await app.call('POST', '/matches', { list_url })).json.error;
  expect(await refusalOf(`https://mangadex.org/list/${crypto.randomUUID()}`)).toContain('Is the list public?');
  expect(await refusalOf(members[0].url)).toContain('must be like');
});

it("tells namesakes apart by a MyAnimeList export's ids", async () => {
  const { dex, match } = await startShelf();
  const twins = ['7', '8'].map((mal) =>
    Object.assign(dex.addSeries({ title: 'Twin', chapters: [1] }), { attributes: { links: { mal } } }),
  );
  const xml =
    '<myanimelist><manga><manga_title>Twin</manga_title><manga_mangadb_id>8</manga_mangadb_id></manga></myanimelist>';
  const [row] = (await match(Buffer.from(xml))).rows;
  expect([row.confidence, row.candidates[0].manga_url]).toEqual(['sure', expect.stringContaining(twins[1].id)]);
});

it("moves a dead site's series to another, and fetches only what is new", async () => {
  const { madara, themesia, app, match, know } = await startShelf();
  const add = (site, title, chapters) => site.addSeries({ slug: title.toLowerCase(), title, chapters });
  const { id } = await app.sync({ manga_url: add(madara, 'Iron', [1, 2]).url });
  await app.sync({ manga_url: add(madara, 'Left', [1]).url });
  await app.sync({ manga_url: add(madara, 'Shifted', [1]).url, number_offset: 5 });
  const moved = add(themesia, 'Iron', [1, 2, 3]);
  add(themesia, 'Shifted', [6]);
  const body = { from_domain: madara.domain, to_domain: themesia.domain };
  expect((await app.call('POST', '/matches', body)).json).toMatchObject({ code: 'conflict', field: 'to_domain' });

  await know(themesia);
  failCalls(({ service }) => service === `site:${madara.domain}`, 'drop');
  const found = await match(body);
  expect(found.confidences).toEqual({ Iron: 'sure', Left: 'none', Shifted: 'likely' });
  expect((await found.apply()).moved).toBe(1);
  await app.waitFor(id, (series) => series.backend_chapter_count === 3 && series.manga_url === moved.url);
  expect(app.books()).toHaveLength(5);
});

it.each([{}, { folders: false }, { titles: ['a'], folders: true }, { to_domain: 'a.example' }])(
  'refuses %j',
  async (body) => {
    const { app } = await startShelf();
    expect((await app.call('POST', '/matches', body)).json.error).toContain('exactly one of');
  },
);
