import { expect, it } from '@jest/globals';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { samePages } from '../support/files.js';
import { button, fill, follow, openDashboard, openPage, press, see, seePicture, signIn } from './browser.js';

it('leads from a fresh library to chapters on disk', async () => {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Salt and Crow', chapters: [1, 2, 3] });
  const page = await openDashboard(app);
  await see(page, 'Add your first series');

  await fill(page, 'Title or URL', series.url.replace('crow', 'nothing'));
  await press(page, 'Preview');
  await see(page.getByRole('alert'), 'could not be read');

  await fill(page, 'Title or URL', series.url);
  await press(page, 'Preview');
  const preview = page.getByRole('region', { name: 'Preview' });
  await see(preview, 'Salt and Crow');
  await see(preview, 'Chapter 3');
  await seePicture(preview.getByAltText('Cover'));
  expect((await app.ok('GET', '/manga')).total).toBe(0);

  await press(page, 'Add and fetch 3 chapters');
  await button(page, 'Present 3').waitFor();
  await seePicture(page.locator('.cover img'));
  expect(app.books().map(({ number, pages }) => samePages(pages, series.pagesOf(number)) && number)).toEqual([1, 2, 3]);
});

it("asks for the backend's id when the library is a site", async () => {
  const { app, upstream } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'crow', chapters: [1, 2], have: [1] });
  const page = await openDashboard(app);
  await fill(page, 'Title or URL', series.url);
  await fill(page, 'Manga id', crypto.randomUUID());
  await press(page, 'Preview');
  await see(page, 'Check that it has a series with this manga id.');
  await fill(page, 'Manga id', series.mangaId);
  await press(page, 'Preview');
  await press(page, 'Add and fetch 1 chapter');
  await button(page, 'Present 2').waitFor();
  expect(series.published()).toEqual([1, 2]);

  await page.goBack();
  await follow(page, 'Add a series');
  await fill(page, 'Title or URL', upstream.addSeries({ slug: 'moss', chapters: [1] }).url);
  await fill(page, 'Manga id', series.mangaId);
  await press(page, 'Preview');
  await see(page, /That manga id is taken by .+\/manga\/crow/);
});

it('refuses a wrong key, keeps the right one across a reload, and forgets it on signing out', async () => {
  const app = await startApp();
  const page = await openPage(app.url, '/#/workers');
  for (const key of ['wrong', '鍵']) {
    await signIn(page, key);
    await see(page, 'That is not the key');
  }
  await signIn(page);
  await see(page, 'Last heard from');
  await page.reload();
  await see(page, 'Last heard from');
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  await press(page, 'Sign out');
  await page.reload();
  await button(page, 'Sign in').waitFor();
});
