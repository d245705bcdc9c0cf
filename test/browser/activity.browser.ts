import { expect, it } from '@jest/globals';
import { startApp, startWithSite } from '../support/app.js';
import { range } from '../support/upstream.js';
import { button, fill, follow, openDashboard, press, see, seePicture } from './browser.js';

const HOUR_MS = 3_600_000;

const entryOf = (page, text) => page.getByRole('listitem').filter({ hasText: text });

async function startWithStories(total) {
  const app = await startApp();
  const manga = range(1, total).map((number) => ({
    manga_url: `https://comics.example/manga/${number}/`,
    series_title: `Story ${number}`,
    auto_sync_enabled: false,
  }));
  await app.ok('POST', '/manga/bulk', { manga });
  const stored = (await app.ok('GET', '/manga?page_size=100')).manga;
  return { app, first: stored.find(({ series_title: title }) => title === 'Story 1') };
}

it("counts and groups chapters by the reader's days, and tells each one's way", async () => {
  const { app, site } = await startWithSite();
  const add = (title, chapters) => app.sync({ manga_url: site.addSeries({ slug: title, title, chapters }).url });
  // Tokyo's midnight is at 15:00 in UTC, so these two are of one day in UTC and of two there.
  const twoPm = new Date(Date.now() + 24 * HOUR_MS).setUTCHours(14, 0, 0, 0);
  await app.advance(twoPm - Date.now());
  await add('Crow', [1, 2]);
  await app.advance(2 * HOUR_MS);
  await add('Tram', [7]);
  const page = await openDashboard(app, '', { timezoneId: 'Asia/Tokyo' });
  await page.clock.setFixedTime(twoPm + 3 * HOUR_MS);
  await page.reload();

  await follow(page, 'Published today 1');
  const [today, yesterday] = ['Today', 'Yesterday'].map((name) => page.getByRole('region', { name }));
  await see(today, /^1 chapter$/);
  await see(entryOf(today, 'Tram'), /At 1:0\d\sAM/);
  await see(entryOf(yesterday, 'Crow'), /2 chapters, the last at 11:0\d\sPM/);
  await seePicture(today.locator('.cover img'));

  await press(today, 'Timeline of chapter 7');
  await see(page.getByRole('dialog'), /^Chapter 7 was /);
  await see(page.getByRole('list', { name: 'Steps' }).getByRole('listitem').last(), /1:0\d:\d\d\sAM/);
  await see(page.getByRole('dialog').getByRole('listitem').first(), /^\w+ \d+, \d{4}$/);
  await press(page, 'Close');
  await follow(today, 'Tram');
  await press(page, 'Chapter 7: Present');
  await see(page, /^Chapter 7 was /);
  await button(page, 'Timeline of chapter 7').waitFor();

  await follow(page, 'Activity');
  await follow(page, 'Everything');
  await fill(page, 'To', new Date(twoPm).toISOString().slice(0, 10));
  await today.waitFor({ state: 'detached' });
  await see(yesterday, 'Published chapter 2.');
});

it("shows a change in the form's words, and undoes it or says why not", async () => {
  const { app, first } = await startWithStories(1);
  await app.ok('PUT', `/manga/${first.id}`, { check_interval_minutes: 90, check_mode: 'adaptive' });
  await app.ok('PUT', `/manga/${first.id}`, { check_interval_minutes: 45 });
  await app.ok('PUT', '/domains/comics.example', { delay_between_chapters_ms: 7500 });
  const page = await openDashboard(app, `series/${first.id}`);
  await follow(page, 'History');
  const earlier = entryOf(page, 'Check: At the interval → By the rhythm of releases');
  await press(earlier, 'Undo');
  await see(earlier.getByRole('alert'), '"Interval in minutes" has been changed again since.');
  await press(entryOf(page, 'Interval in minutes: 90 → 45'), 'Undo');
  await see(page, 'Interval in minutes: 45 → 90');
  await press(earlier, 'Undo');
  await see(earlier, /^Undone$/);
  expect(await app.ok('GET', `/manga/${first.id}`)).toMatchObject({ check_interval_minutes: 360, check_mode: 'fixed' });

  await follow(earlier, 'admin');
  await page.getByLabel('What').selectOption('Domain changed');
  await entryOf(page, 'Story 1').first().waitFor({ state: 'detached' });
  await see(page, /Seconds between chapters: [\d.]+ → 7\.5/);
  await fill(page, 'Who', 'nobody');
  await see(page, 'Nothing matches');
});

it('opens a bulk change, and names the parts that cannot be undone', async () => {
  const { app, first } = await startWithStories(12);
  await app.ok('PATCH', '/manga', { filter: { source_domain: 'comics.example' }, changes: { priority: 5 } });
  await app.ok('PUT', `/manga/${first.id}`, { priority: 9 });
  const page = await openDashboard(app, 'activity?tab=all', { viewport: { width: 360, height: 740 } });
  const bulk = entryOf(page, 'Changed 12 series at once.');
  await press(bulk, 'Show each');
  await see(bulk, 'Priority: 0 → 5');
  expect(await bulk.getByRole('listitem').count()).toBe(10);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await press(bulk, 'Older');
  await bulk.getByRole('listitem').nth(2).waitFor({ state: 'detached' });
  await press(bulk, 'Hide them');
  await press(bulk, 'Undo');
  await see(page, 'Undid 11 changes.');
  await see(bulk.getByRole('alert'), 'Story 1: "Priority" has been changed again since.');
});

it('offers to undo a delete at once, of one series or of many, and later from its history', async () => {
  const { app, first } = await startWithStories(3);
  const page = await openDashboard(app, `series/${first.id}`);
  const remove = async () => {
    await press(page, 'Delete');
    await press(page.getByRole('dialog'), 'Delete');
  };
  await remove();
  await see(page, /^2 series$/);
  await press(page, 'Undo');
  await see(page, 'Brought back 1 series.');
  await see(page, /^3 series$/);

  await page.getByLabel('Select all on this page').check();
  await remove();
  await see(page, 'Add your first series');
  await press(page, 'Undo');
  await see(page, 'Brought back 3 series.');

  await app.ok('DELETE', `/manga/${first.id}`);
  await page.goto(`${app.url}/#/series/${first.manga_id}`);
  await see(page, 'This series is not registered');
  await press(page, 'Undo');
  await page.getByRole('heading', { level: 1, name: 'Story 1' }).waitFor();
});
