import { describe, expect, it } from '@jest/globals';
import { cbz, startShelf } from '../matching/shelf.js';
import { callsTo, failCalls, until } from '../support/world.js';
import { button, fill, follow, openDashboard, press, see, seePicture } from './browser.js';

const resultAt = (page, domain) =>
  page.getByRole('region', { name: 'Results' }).getByRole('listitem').filter({ hasText: domain });

it('adds a series by its title, with a fallback and ignored chapters', async () => {
  const { dex, madara, themesia, app, know, registry } = await startShelf();
  dex.addSeries({ title: 'Dr.Crow', chapters: [1, 2, 3, 4] });
  const other = madara.addSeries({ slug: 'crow', title: 'Dr.Crow', chapters: [1, 2, 3, 4] });
  await Promise.all([madara, themesia].map(know));
  failCalls(({ service }) => service === `site:${themesia.domain}`, { status: 500 });
  const page = await openDashboard(app, 'add');
  await fill(page, 'Title or URL', 'Dr.Crow');
  await page.getByText('Options').click();
  await fill(page, 'Ignored chapters', '1, 3-4');
  await press(page, 'Search');
  await see(page, `No results from ${themesia.domain}`);
  await seePicture(resultAt(page, madara.domain).locator('img'));

  await press(resultAt(page, 'mangadex.org'), 'Choose');
  await resultAt(page, madara.domain).getByLabel('Fallback').check();
  await button(page, 'Add and fetch 1 chapter').waitFor();
  await see(page.getByRole('region', { name: 'Preview' }), /^4 chapters$/);
  await press(page, 'Add and fetch 1 chapter');
  await button(page, 'Present 1').waitFor();
  const [series] = await registry();
  expect(series).toMatchObject({
    source_domain: 'mangadex.org',
    fallback_urls: [other.url],
    ignored_chapters: [1, '3-4'],
  });

  await page.goBack();
  await fill(page, 'Title or URL', 'Dr.Crow');
  await press(page, 'Search');
  await see(resultAt(page, 'mangadex.org'), 'already added');
  await follow(resultAt(page, 'mangadex.org'), 'Open');
  expect(page.url()).toContain(series.id);
});

it('fetches only what comes later, with "New chapters only"', async () => {
  const { madara, app, registry } = await startShelf();
  const series = madara.addSeries({ slug: 'crow', chapters: [1, 1.5, 2] });
  const page = await openDashboard(app, 'add');
  await fill(page, 'Title or URL', series.url);
  await press(page, 'Preview');
  await page.getByLabel('New chapters only').check();
  await page.getByText('Options').click();
  await fill(page, 'Language', 'en');
  await press(page, 'Preview');
  await press(page, 'Add and watch for chapters');
  await see(page, 'The series is added.');
  const [{ id }] = await registry();
  await app.waitFor(id, (one) => one.status === 'idle' && one.last_scanned_at);
  expect(app.books()).toEqual([]);

  series.release(2.5);
  await app.ok('POST', `/manga/${id}/force-scan`);
  await app.waitFor(id, (one) => one.status === 'idle' && one.backend_chapter_count > 0);
  expect(app.books().map(({ number }) => number)).toEqual([2.5]);
});

it('offers a series that is followed at another site as its fallback', async () => {
  const { dex, madara, app, registry } = await startShelf();
  await app.sync({ manga_url: dex.addSeries({ title: 'Crow', chapters: [1] }).url });
  const { url } = madara.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
  const page = await openDashboard(app, 'add');
  await fill(page, 'Title or URL', url);
  await press(page, 'Preview');
  await see(page, 'adding it fetches its chapters a second time');
  await press(page, 'Add as its fallback');
  await button(page, 'Present 2').waitFor();
  expect(await registry()).toMatchObject([{ source_domain: 'mangadex.org', fallback_urls: [url] }]);
});

it("warns of files that lie in no series' folder", async () => {
  const { app, place } = await startShelf();
  place({ 'Crow 001.cbz': cbz(), 'Crow 002.cbz': cbz(), '._Crow 002.cbz': 'x', 'Moss/Moss 001.cbz': cbz() });
  await see(await openDashboard(app), '2 files lie in the library outside');
});

describe('a folder for a series that is added already', () => {
  async function previewFolder(app, url) {
    const page = await openDashboard(app, 'transfer');
    await follow(page, 'Give it a URL');
    await fill(page, 'Title or URL', url);
    await press(page, 'Preview');
    await button(page, 'Give it this folder').waitFor();
    return page;
  }

  it('is set, and its chapters are not fetched again', async () => {
    const { dex, app, place } = await startShelf();
    const { url } = dex.addSeries({ title: 'Crow', chapters: [1, 2], pages: 4 });
    const id = await app.register({ manga_url: url, auto_sync_enabled: false, number_offset: 10 });
    place({ 'old stuff/Chapter 11.cbz': cbz() });
    const page = await previewFolder(app, url);
    expect(await page.getByText('left behind').count()).toBe(0);
    await press(page, 'Give it this folder');
    await see(page, 'The series has the folder.');

    await app.ok('PUT', `/manga/${id}`, { auto_sync_enabled: true });
    await app.call('POST', `/manga/${id}/force-scan`);
    await app.waitFor(id, (series) => series.status === 'idle' && series.backend_chapter_count === 2);
    expect(await app.ok('GET', `/manga/${id}`)).toMatchObject({ library_folder: 'old stuff', number_offset: 10 });
    expect(callsTo(({ service }) => service === 'mangadex-images')).toHaveLength(4);
  });

  it('comes with a warning if the series has files in another', async () => {
    const { dex, app, place } = await startShelf();
    const { url } = dex.addSeries({ title: 'Crow', chapters: [1, 2] });
    await app.sync({ manga_url: url });
    place({ 'old stuff/Chapter 1.cbz': cbz() });
    const page = await previewFolder(app, url);
    await see(page, 'has 2 chapters in “Crow”');
  });
});

it('adds a site that has no series, says if its search fails, and forgets its address', async () => {
  const { madara, themesia, app } = await startShelf();
  failCalls(({ service }) => service === `site:${themesia.domain}`, { status: 500 });
  const page = await openDashboard(app, 'domains');
  await press(page, 'Add a site to search');
  for (const [address, answer] of [
    ['my comics', 'is not an address'],
    [themesia.origin, 'a trial search failed'],
    [madara.origin, `${madara.domain} is searched from now on`],
  ]) {
    await fill(page, 'Address of the site', address);
    await press(page, 'Add the site');
    await see(page, answer);
    await page.locator('button[aria-busy=true]').waitFor({ state: 'detached' });
  }

  await press(page.getByRole('row').filter({ hasText: `Searched by title at ${madara.origin}` }), 'Limits');
  await fill(page, 'Address for searches', '');
  await press(page, 'Save');
  await until('no address', async () => (await app.ok('GET', `/domains/${madara.domain}`)).site_url === null);
});
