import { expect, it } from '@jest/globals';
import { startApp, startWithSite } from '../support/app.js';
import { range } from '../support/upstream.js';
import { button, fill, openDashboard, press, rowOf, see } from './browser.js';

/** 110 series that are tagged "old" and 10 that are not, none of which is ever scanned. */
async function selectAllOld() {
  const app = await startApp();
  const manga = range(101, 220).map((number) => ({
    manga_url: `https://comics.example/manga/${number}/`,
    series_title: `Story ${number}`,
    auto_sync_enabled: false,
    tags: number > 110 ? ['old'] : [],
  }));
  await app.ok('POST', '/manga/bulk', { manga });
  const page = await openDashboard(app, 'series');
  await page.getByLabel('Tag', { exact: true }).selectOption('old');
  await see(page, '110 series found');
  await page.getByLabel('Select Story 111').check();
  await press(page, 'Select all 110');
  return { app, page, totalOf: async (query) => (await app.ok('GET', `/manga?${query}`)).total };
}

it('edits all that match, after a dry run', async () => {
  const { app, page, totalOf } = await selectAllOld();
  await press(page, 'Next');
  await see(page, '51–100 of 110');
  await see(page, 'All 110 selected');
  await press(page, 'Edit');
  await fill(page, 'Tags to add', 'a'.repeat(101));
  await press(page, 'Dry run');
  await see(page.getByRole('alert'), /^"Tags to add"/);
  await fill(page, 'Tags to add', 'weekly, long');
  await fill(page, 'Tags to remove', 'old');
  await fill(page, 'Priority', 0);
  await fill(page, 'Interval in minutes', 90);
  await press(page, 'Dry run');
  await see(page, '110 of 110 series would change.');
  expect(await totalOf('tag=weekly')).toBe(0);

  await press(page, 'Change 110 series');
  await see(page, 'Changed 110 series.');
  expect([await totalOf('tag=weekly'), await totalOf('tag=old')]).toEqual([110, 0]);
  const [series] = (await app.ok('GET', '/manga?tag=long')).manga;
  expect(series).toMatchObject({ check_interval_minutes: 90, auto_sync_enabled: false, guard: true });
});

it('deletes all that match, and drops such a selection when the filters change', async () => {
  const { page, totalOf } = await selectAllOld();
  await fill(page, 'Search', 'Story');
  await button(page, 'Delete').waitFor({ state: 'detached' });

  await page.getByLabel('Select all on this page').check();
  await press(page, 'Select all 110');
  await press(page, 'Delete');
  await press(page.getByRole('dialog', { name: 'Delete 110 series?' }), 'Delete');
  await see(page, 'Deleted 110 series.');
  expect(await totalOf('')).toBe(10);
});

it("shows each series' size", async () => {
  const { app, site } = await startWithSite();
  const { id } = await app.sync({
    manga_url: site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] }).url,
    tags: ['weekly'],
  });
  const { size_bytes: bytes } = await app.ok('GET', `/manga/${id}`);
  const page = await openDashboard(app, 'series');
  await see(rowOf(page, 'Crow'), `${Math.ceil(bytes / 1000)} kB`);
});
