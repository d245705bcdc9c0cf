import { expect, it } from '@jest/globals';
import { cbz, startShelf } from '../matching/shelf.js';
import { range, startUpstream } from '../support/upstream.js';
import { callsTo, failCalls, holdCalls, until, world } from '../support/world.js';
import { button, fill, follow, openDashboard, press, rowOf, see, seePicture } from './browser.js';

const isSearch = (call) => call.service === 'mangadex' && call.path === '/manga';
const TREES = ['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Hazel', 'Larch', 'Maple', 'Oak', 'Pine'];
const FIFTY = ['Clerk', 'Market', 'Orchard', 'Signal', 'Tram'].flatMap((noun) =>
  TREES.map((tree) => `${tree} ${noun}`),
);

async function matchTitles(app, titles) {
  const page = await openDashboard(app, 'matches');
  await fill(page, 'Titles, one a line', titles.join('\n'));
  await press(page, 'Find these titles');
  return page;
}

it('turns a folder of fifty series into a library in two clicks, with nothing typed or fetched twice', async () => {
  const { dex, app, place, registry } = await startShelf();
  for (const [index, title] of FIFTY.entries()) {
    dex.addSeries({ title, chapters: index === 0 ? [1, 2] : [1], pages: 4 });
    place({ [`${title} (2019) (Digital)/Chapter 1.cbz`]: cbz() });
  }
  const page = await openDashboard(app);
  await see(page, '50 folders were found in your library');
  await press(page, 'Find their series');
  await button(page, 'Add 50 series').click({ timeout: 90_000 });
  await see(page, '50 folders have their series.');
  await see(rowOf(page, 'Oak Tram'), 'Added, with its folder');

  const series = await registry();
  expect(series.map(({ folder }) => folder).sort()).toEqual(FIFTY.map((title) => `${title} (2019) (Digital)`).sort());
  for (const { id } of series) await app.waitFor(id, (one) => one.status === 'idle' && one.last_scanned_at);
  expect(app.books()).toHaveLength(51);
  expect(callsTo(({ service }) => service === 'mangadex-images')).toHaveLength(4);
}, 240_000);

it('lets a person pick, search again, give a URL and leave out, and shows each outcome', async () => {
  const { dex, madara, app, know, registry } = await startShelf();
  const [, twin] = ['Twin', 'Twin', 'Ash', 'Night Tram', 'Pair', 'Pair'].map((title) =>
    dex.addSeries({ title, chapters: [1] }),
  );
  madara.addSeries({ slug: 'birch', title: 'Birch', chapters: [1] });
  await know(madara);
  const { url } = madara.addSeries({ slug: 'reed', title: 'Reed Market', chapters: [1] });
  const page = await matchTitles(app, ['Ash', 'Birch', 'Yoru no Densha', 'Ashi Ichiba', 'Twin', 'Pair']);
  await button(page, 'Look again').waitFor();
  await see(page.getByRole('row').nth(1), 'mangadex.org has 2 series of this name');
  await seePicture(rowOf(page, 'Birch').locator('img'));

  await rowOf(page, 'Twin').locator(`label:has(a[href*="${twin.id}"])`).getByRole('radio').check();
  await press(rowOf(page, 'Birch'), 'Leave out');
  for (const [title, typed, verb, found] of [
    ['Yoru no Densha', 'Night Tram', 'Search', 'Night Tram'],
    ['Ashi Ichiba', url, 'Look it up', 'Reed Market'],
  ]) {
    await press(rowOf(page, title), 'Find…');
    await fill(page, 'Title or URL', typed);
    await press(page, verb);
    await see(page.getByRole('dialog').getByRole('listitem'), found);
    await press(page.getByRole('dialog').getByRole('listitem').filter({ hasText: found }), 'Choose');
  }
  await press(page, 'Add 4 series');
  await see(page, 'Added 4 series.');
  await see(rowOf(page, 'Ashi Ichiba'), 'Added');
  await see(rowOf(page, 'Ashi Ichiba'), madara.domain);
  await see(rowOf(page, 'Birch'), 'Left out');
  const urls = (await registry()).map(({ manga_url }) => manga_url);
  expect(urls).toHaveLength(4);
  expect(urls).toEqual(expect.arrayContaining([url, expect.stringContaining(twin.id)]));

  await press(rowOf(page, 'Birch'), 'Undo');
  await press(page, 'Add 1 series');
  await see(page, 'Added 1 series.');
});

it("keeps choices through paging and a reload, for a MangaDex list's rows", async () => {
  const { dex, app, registry } = await startShelf();
  const members = range(101, 152).map((number) => dex.addSeries({ title: `Tale ${number}`, chapters: [] }));
  const page = await openDashboard(app, 'matches');
  await fill(page, 'Address of the list', members[0].url);
  await press(page, 'Read the list');
  await see(page, '"Address of the list" must be like');
  await fill(page, 'Address of the list', dex.addList(members));
  await press(page, 'Read the list');

  const leftOut = [];
  for (const turn of ['Next', 'Previous']) {
    const row = page.getByRole('table', { name: 'Matches', exact: true }).getByRole('row').nth(1);
    leftOut.push(await row.locator('strong').innerText());
    await press(row, 'Leave out');
    await press(page, turn);
    await see(page, turn === 'Next' ? '51–52 of 52' : '1–50 of 52');
  }
  await page.reload();
  await see(rowOf(page, leftOut[0]), 'Left out');
  await press(page, 'Add 50 series');
  await see(page, 'Added 50 series.');
  expect((await registry()).filter(({ series_title }) => leftOut.includes(series_title))).toEqual([]);
});

it('shows progress and what it waits for, and can be cancelled, resumed and deleted', async () => {
  const { dex, app } = await startShelf();
  const titles = ['Ash', 'Birch'].map((title) => dex.addSeries({ title, chapters: [1] }).title);
  const isForBirch = (call) => isSearch(call) && call.query.get('title') === 'Birch';
  const release = holdCalls(isForBirch);
  const page = await matchTitles(app, titles);
  await see(page, 'Searching: 1 of 2');
  await press(page, 'Cancel');
  await see(page, 'Cancelled after 1 of 2');
  release();

  failCalls(isForBirch, { status: 429, headers: { 'retry-after': '600' } });
  await press(page, 'Resume');
  await see(page.getByRole('status'), '429');
  await follow(page, 'Overview');
  await button(page, 'Search').waitFor();
  await see(page, 'Pasted titles: 1 series is ready to add.');
  await follow(page, 'Match a collection');
  await see(rowOf(page, 'Pasted titles'), 'Waiting');
  await press(page, 'Delete');
  await press(page.getByRole('dialog'), 'Delete');
  await until('no match', async () => (await app.ok('GET', '/matches')).total === 0);
});

it("reads a file, and asks for each row's manga id with a site's library", async () => {
  const { dex, app, registry } = await startShelf((await startUpstream(world, {})).env);
  for (const title of ['Ash', 'Birch', 'Twin', 'Twin']) dex.addSeries({ title, chapters: [1] });
  const page = await openDashboard(app, 'matches');
  const send = async (buffer) => {
    await page
      .getByLabel('File', { exact: true })
      .setInputFiles({ name: 'mine', mimeType: 'application/json', buffer });
    await press(page, 'Read the file');
  };
  await send(Buffer.from([0x1f, 0x8b, 8, 0, 1]));
  await see(page.getByRole('alert'), /damaged|cut/);
  await page.locator('button[aria-busy=true]').waitFor({ state: 'detached' });
  await send(Buffer.from('Ash\nBirch\nTwin\n'));

  const mangaId = crypto.randomUUID();
  await fill(page, 'Manga id of Twin', crypto.randomUUID());
  await fill(page, 'Manga id of Ash', '17');
  await press(page, 'Add 2 series');
  await see(page, 'The manga id of “Ash” is not a UUID.');
  await fill(page, 'Manga id of Ash', mangaId);
  await press(page, 'Add 2 series');
  await see(rowOf(page, 'Birch'), 'It needs its manga id');
  expect(await registry()).toMatchObject([{ series_title: 'Ash', manga_id: mangaId }]);
});

it("finds another source for a site's series, from Domains", async () => {
  const { madara, themesia, app, know, registry } = await startShelf();
  await app.sync({ manga_url: madara.addSeries({ slug: 'iron', title: 'Iron', chapters: [1] }).url });
  const { url } = themesia.addSeries({ slug: 'iron', title: 'Iron', chapters: [1, 2] });
  await know(themesia);
  const page = await openDashboard(app, 'domains');
  await button(page, 'Find another source').waitFor();
  await press(rowOf(page, madara.domain), 'Find another source');
  await page.getByLabel('Where to look').selectOption(themesia.domain);
  await press(page, 'Find other sources');
  await press(page, 'Move 1 series');
  await see(rowOf(page, 'Iron'), 'Moved');
  expect(await registry()).toMatchObject([{ manga_url: url }]);
});
