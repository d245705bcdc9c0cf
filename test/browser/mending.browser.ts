import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { samePages } from '../support/files.js';
import { is, range } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { failCalls, heal, holdCalls, until, world } from '../support/world.js';
import { button, fill, follow, holdRequests, openDashboard, press, rowOf, see } from './browser.js';

const numbersIn = (app) => app.books().map(({ number }) => number);
const isChapter = (number) => (call) => call.service === 'site:127.0.0.2' && call.path.includes(`chapter-${number}`);

async function startWithFailedChapter() {
  const { app, site } = await startWithSite();
  const { url } = site.addSeries({ slug: 'crow', title: 'Salt and Crow', chapters: [1, 2, 3] });
  failCalls(isChapter(2), { status: 500 });
  const { id } = await app.sync({ manga_url: url }, 'error');
  return { app, id };
}

it('shows a failed chapter with its cause, and mends it from the overview', async () => {
  const { app } = await startWithFailedChapter();
  const page = await openDashboard(app);
  const attention = page.getByRole('region', { name: '1 thing needs attention' });
  await see(attention, 'Salt and Crow: 1 chapter failed');
  await see(attention, /Chapter 2.*500/);

  heal();
  await press(attention, 'Retry');
  await until('the chapter', () => numbersIn(app).length === 3);
  await see(page, 'All is well');
});

it('shows a failed chapter while the rest of its series is still being fetched', async () => {
  const { app, site } = await startWithSite();
  failCalls(isChapter(1), { status: 500 });
  holdCalls(isChapter(2));
  await app.register({ manga_url: site.addSeries({ slug: 'crow', chapters: [1, 2] }).url });
  const page = await openDashboard(app);
  await see(page.getByRole('region', { name: /attention/ }), /Chapter 1.*500/);
  await see(page.getByRole('region', { name: 'Fetching now' }), '0 of 2, 1 failed · now chapter 2');
});

it('shows a failed chapter among more series being fetched than the overview lists', async () => {
  const { app, site } = await startWithSite();
  failCalls(isChapter(1), { status: 500 });
  holdCalls(isChapter(2));
  const id = await app.register({ manga_url: site.addSeries({ slug: 'crow', chapters: [1, 2] }).url });
  await until('the failure', async () => (await app.detail(id)).sync_progress.failed === 1);
  await app.ok('POST', '/pause');
  const others = range(1, 20).map((number) => site.addSeries({ slug: `other-${number}`, chapters: [2] }));
  await app.ok('POST', '/manga/bulk', { manga: others.map(({ url }) => ({ manga_url: url })) });
  await until('the scans', async () => (await app.ok('GET', '/overview')).series.syncing === 21);

  const page = await openDashboard(app);
  await see(page, /^1 chapter failed$/);
  await press(page, 'Retry all');
  await see(page, 'with 1 failed chapter');
});

it('shows a failed scan of a series that has a failed chapter too', async () => {
  const { app, id } = await startWithFailedChapter();
  failCalls(() => true, { status: 404 });
  await app.rescan(id, 'error');
  const page = await openDashboard(app);
  await see(page, 'Salt and Crow: the scan failed');
  await follow(page, 'Salt and Crow');
  await see(page, '1 failed chapter');
  await see(page.getByRole('alert'), 'The scan failed');

  heal();
  await press(page, 'Scan again');
  await button(page, 'Chapter 2: Present').waitFor();
});

it('mends a failed chapter with a fallback', async () => {
  const { app, id } = await startWithFailedChapter();
  const other = await startWordPressSite(world, { theme: 'madara', host: '127.0.0.3' });
  const mirror = other.addSeries({ slug: 'crow', title: 'Salt and Crow', chapters: [1, 2, 3] });
  const page = await openDashboard(app, `series/${id}`);
  await button(page, 'Chapter 2: Failed').waitFor();

  await follow(page, 'Add a fallback');
  await fill(page, 'Fallback URLs', mirror.url);
  await press(page, 'Save');
  await see(page, 'The settings are saved');
  await follow(page, 'Chapters');
  await button(page, 'Chapter 2: Present').waitFor();
  expect(samePages(app.books()[1].pages, mirror.pagesOf(2))).toBe(true);
});

it('ignores a chapter that cannot be had', async () => {
  const { app, id } = await startWithFailedChapter();
  const page = await openDashboard(app, `series/${id}`);
  await press(page, 'Ignore chapter 2');
  await button(page, 'Chapter 2: Ignored').waitFor();
  await see(page, 'Up to date');
});

it('ignores both of two chapters, though the first has not been saved yet', async () => {
  const { app, site } = await startWithSite();
  failCalls((call) => isChapter(1)(call) || isChapter(2)(call), { status: 500 });
  const { id } = await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1, 2, 3] }).url }, 'error');
  const page = await openDashboard(app, `series/${id}`);
  const release = await holdRequests(page, 'PUT');
  for (const number of [1, 2]) await press(page, `Ignore chapter ${number}`);
  release();
  for (const number of [1, 2]) await see(page, `Chapter ${number} is ignored`);
  expect((await app.detail(id)).ignored_chapters).toEqual([1, 2]);
});

it.each([true, false])('gives a number to a chapter that has none (auto-sync: %s)', async (isAuto) => {
  const { app, site } = await startWithSite();
  const { url } = site.addSeries({ slug: 'crow', chapters: [1, { title: 'Winter Sketches', slug: 'winter' }, 3] });
  const { id } = await app.sync({ manga_url: url });
  await app.update(id, { auto_sync_enabled: isAuto });
  const page = await openDashboard(app, `series/${id}`);
  await button(page, 'Chapter 2: Missing at the source').waitFor();

  await fill(page, 'Chapter number', 2);
  await press(page, 'Give number');
  await button(page, 'Chapter 2: Present').waitFor();
  expect(numbersIn(app)).toEqual([1, 2, 3]);
});

it('finds a damaged file and fetches it again, and fetches one chapter again', async () => {
  const { app, site } = await startWithSite();
  const { id } = await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1, 2] }).url });
  const [first, second] = app.books().map(({ path }) => join(app.env.LIBRARY_PATH, path));
  writeFileSync(second, 'not an archive');
  const page = await openDashboard(app, `series/${id}`);

  await press(page, 'Verify');
  await press(page.getByRole('dialog'), 'Verify');
  await press(page, 'Fetch the damaged again');
  await see(page, 'Fetching chapter 2 again');
  await app.waitForStatus(id);
  expect(numbersIn(app)).toEqual([1, 2]);

  await press(page, 'Chapter 1: Present');
  await button(page, 'Fetch again').waitFor();
  rmSync(first);
  await press(page, 'Fetch again');
  await until('the chapter', () => numbersIn(app).length === 2);
});

it('shows a service that is down, and tries it again on request', async () => {
  const settings = { CIRCUIT_BREAKER_THRESHOLD: 1, CIRCUIT_BREAKER_RESET_MS: 3_600_000 };
  const { app, upstream } = await startWithUpstream(settings);
  const series = upstream.addSeries({ slug: 'crow', chapters: [1, 2] });
  failCalls(is.upload, { status: 502 });
  await app.register(series.body);
  const page = await openDashboard(app);
  await see(page, 'The uploader is down');

  heal();
  await press(page, 'Try now');
  await until('the chapters', () => series.published().length === 2);
  await see(page, 'All is well');
});

it('warns of a silent worker until it is started again, and shows no load for it', async () => {
  const { app, site } = await startWithSite();
  await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
  const [running] = (await app.ok('GET', '/workers')).workers;
  const dead = { id: 'dead', host: 'other:3000', is_alive: false, last_seen_at: '2020-01-01T00:00:00.000Z' };
  const workers = [running, { ...running, ...dead, started_at: dead.last_seen_at, chapters_running: 7 }];
  const page = await openDashboard(app, 'series');
  await page.route('**/workers', (route) => route.fulfill({ json: { success: true, data: { workers } } }));

  await follow(page, 'Overview');
  await see(page, '1 worker has fallen silent');
  await follow(page, 'Open workers');
  expect(await rowOf(page, 'Silent').innerText()).not.toContain('7 of');

  workers.push({ ...running, id: 'restarted', host: dead.host });
  await follow(page, 'Overview');
  await see(page, 'All is well');
});

it('pauses and resumes publishing', async () => {
  const { app, site } = await startWithSite();
  const page = await openDashboard(app);
  await page.getByRole('switch', { name: 'Publishing' }).click();
  await see(page, 'Scans go on, but nothing is fetched');

  await app.register({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
  await see(page.getByRole('region', { name: 'Fetching now' }), 'paused by the operator');
  expect(numbersIn(app)).toEqual([]);

  await page.getByRole('switch', { name: 'Publishing', checked: false }).click();
  await until('the chapter', () => numbersIn(app).length === 1);
});

it('shows a damaged chapter as such, and names what a repair cannot fetch', async () => {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2, 3] });
  const { id } = await app.sync({ manga_url: series.url });
  series.chapters.pop();
  await app.rescan(id);
  const [, second, third] = app.books().map(({ path }) => join(app.env.LIBRARY_PATH, path));
  writeFileSync(second, 'ruined');
  rmSync(third);
  await app.ok('POST', `/manga/${id}/verify`);

  const page = await openDashboard(app);
  await see(page, 'Crow: 1 file is damaged');
  await follow(page, 'Crow');
  await see(page, 'Damaged files');
  await button(page, 'Chapter 2: Damaged').waitFor();
  await see(page, 'A damaged file');
  await press(page, 'Verify');
  await press(page.getByRole('dialog'), 'Verify');
  await see(page, 'The library no longer has chapter 3');
  await press(page, 'Fetch the damaged again');
  await see(page, 'Fetching chapter 2 again. No source has chapter 3.');
});

it('mends a damaged file from the overview', async () => {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: series.url });
  writeFileSync(join(app.env.LIBRARY_PATH, app.books()[0].path), 'ruined');
  await app.ok('POST', `/manga/${id}/verify`);
  const page = await openDashboard(app);
  await press(page, 'Fetch again');
  await page.getByText('Crow: 1 file is damaged').waitFor({ state: 'detached' });
  await app.waitForStatus(id);
  expect(app.books()[0].pages).toEqual(series.pagesOf(1));
});

it('shows what each selector matched, also when the preview fails', async () => {
  const { app, site } = await startWithSite();
  const { url } = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  const page = await openDashboard(app);
  failCalls(({ path }) => path === '/manga/crow/', {
    body: '<h1>Crow</h1><div class="listing-chapters_wrap"><a href="/1">One</a></div>',
  });
  await fill(page, 'Title or URL', url);
  await press(page, 'Preview');
  await see(page, 'does not understand');
  await see(page.getByRole('row', { name: /chapters\.row/ }), 'None');

  heal();
  await press(page, 'Preview');
  await see(page.getByRole('region', { name: 'Preview' }), 'What the profile “madara” matched');
});
