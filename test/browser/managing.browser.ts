import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { serve } from '../support/http.js';
import { range } from '../support/upstream.js';
import { callsTo, failCalls, heal, until, world } from '../support/world.js';
import { button, fill, follow, holdRequests, openDashboard, press, rowOf, see } from './browser.js';

/** Series that are never scanned. */
function addDormant(app, count) {
  const manga = range(1, count).map((number) => ({
    manga_url: `https://comics.example/manga/${number}/`,
    series_title: `Story ${String(number).padStart(3, '0')}`,
    auto_sync_enabled: false,
  }));
  return app.ok('POST', '/manga/bulk', { manga });
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFileSync(await file.path());
}

it('pages, sorts and searches series, and asks before it deletes', async () => {
  const app = await startApp();
  await addDormant(app, 120);
  const page = await openDashboard(app, 'series');
  await press(page, 'Last');
  await see(page, '101–120 of 120');
  await press(page, 'Series');
  await see(page.getByRole('row').nth(1), 'Story 120');

  await fill(page, 'Search', 'STORY 11');
  await see(page, '10 series found');
  await page.reload();
  await see(page, '10 series found');
  await page.getByLabel('Select all on this page').check();
  await press(page, 'Delete');
  await press(page.getByRole('dialog', { name: 'Delete 10 series?' }), 'Cancel');
  expect((await app.ok('GET', '/manga')).total).toBe(120);

  await press(page, 'Delete');
  await press(page.getByRole('dialog'), 'Delete');
  await follow(page, 'Clear the search and filters');
  await see(page, '1–50 of 110');
});

it('pauses and scans a selection', async () => {
  const { app, site } = await startWithSite();
  const [crow, other] = ['crow', 'other'].map((slug) => site.addSeries({ slug, chapters: [1] }));
  for (const { url } of [crow, other]) await app.sync({ manga_url: url });
  const page = await openDashboard(app, 'series');
  await page.getByLabel('Select crow').check();
  await press(page, 'Pause');
  await see(rowOf(page, 'crow'), 'Paused');

  for (const series of [crow, other]) series.release(2);
  await press(page, 'Scan');
  await see(rowOf(page, 'crow'), '2 / 2');
  await see(rowOf(page, 'other'), '1 / 1');
});

it('saves only the settings that were edited', async () => {
  const app = await startApp();
  const [{ id }] = (await addDormant(app, 1)).results;
  const page = await openDashboard(app, `series/${id}?tab=settings`);
  await fill(page, 'Ignored chapters', '12-10');
  await press(page, 'Save');
  await see(page.getByRole('alert'), 'Ignored chapters');

  await app.update(id, { priority: 5 });
  await fill(page, 'Ignored chapters', '7, 10-12');
  await press(page, 'Save');
  await see(page, 'The settings are saved');
  expect(await app.detail(id)).toMatchObject({ ignored_chapters: [7, '10-12'], priority: 5 });
});

it('keeps what is typed in the settings, while the other fields follow the server', async () => {
  const app = await startApp();
  const [{ id }] = (await addDormant(app, 1)).results;
  await app.update(id, { blocked: true });
  const page = await openDashboard(app, `series/${id}?tab=settings`);
  await page.getByLabel('First chapter').pressSequentially('2.05');
  await press(page, 'Unblock');
  await page.getByRole('checkbox', { name: 'Blocked', checked: false }).click();
  await press(page, 'Save');
  await see(page, 'The settings are saved');
  expect(await app.detail(id)).toMatchObject({ blocked: true, start_chapter: 2.05 });
});

it("sets a domain's limits, pauses it, and moves it after a dry run", async () => {
  const app = await startApp();
  const [{ id }] = (await addDormant(app, 2)).results;
  const page = await openDashboard(app, 'domains');
  await press(page, 'Limits');
  await fill(page, 'Seconds between chapters', 1.5);
  await fill(page, 'Chapters at once', 2);
  await press(page, 'Save');
  await see(page, '2 at once, 1.5 s apart');
  await press(page, 'Pause');
  await see(rowOf(page, 'comics.example'), 'Paused');

  await press(page, 'Move');
  await fill(page, 'New domain', 'new.example');
  await press(page, 'Dry run');
  await see(page, '2 series would move to new.example');
  expect((await app.detail(id)).source_domain).toBe('comics.example');
  await press(page, 'Move 2 series');
  await see(page, 'Moved 2 series');
  expect((await app.detail(id)).source_domain).toBe('new.example');
});

it('offers and ranks every domain, past the first page of their list', async () => {
  const app = await startApp();
  const manga = range(100, 220).map((number) => ({
    manga_url: `https://d${number}.example/manga/salt/`,
    auto_sync_enabled: false,
  }));
  await app.ok('POST', '/manga/bulk', { manga });
  await app.ok('PUT', '/domains/d220.example', { is_active: false });
  const page = await openDashboard(app);
  await page.locator('.rows.tight').getByText('d220.example').waitFor();
  await follow(page, 'Series');
  await page.getByLabel('Domain').selectOption('d219.example');
  await until('one series', async () => (await page.locator('tbody tr').count()) === 1);
  expect(await page.locator('tbody').innerText()).toContain('d219.example');
});

it('keeps the notes and source of a domain that is added again', async () => {
  const app = await startApp();
  const kept = { notes: 'Asked to go slowly', source: 'madara' };
  await app.ok('PUT', '/domains/comics.example', kept);
  const page = await openDashboard(app, 'domains');
  await press(page, 'Add a domain');
  await fill(page, 'Domain', 'comics.example');
  await fill(page, 'Chapters at once', 1);
  await press(page, 'Save');
  await see(page, '1 at once');
  expect(await app.ok('GET', '/domains/comics.example')).toMatchObject(kept);
});

it('runs a sync job, and retries it when it has failed', async () => {
  const { app, site } = await startWithSite();
  const page = await openDashboard(app, 'jobs');
  failCalls(({ path }) => path.includes('chapter-3'), { status: 500 });
  await press(page, 'New sync job');
  await fill(page, 'URL of the series', site.addSeries({ slug: 'crow', chapters: [1, 2, 3, 4] }).url);
  await fill(page, 'From', 2);
  await fill(page, 'To', 3);
  await press(page, 'Start');
  await button(page, 'Retry').waitFor();

  heal();
  await press(page, 'Retry');
  await see(rowOf(page, 'crow'), 'Completed');
  expect(app.books().map(({ number }) => number)).toEqual([2, 3]);
  await press(page, 'Chapters');
  await see(page.getByRole('dialog'), 'Chapter 3');

  await press(page, 'Close');
  await page.getByLabel('Status').selectOption('Failed');
  await see(page, 'No sync job has this status');
});

it('tells of a refusal that comes after its dialog was closed', async () => {
  const { app, site } = await startWithSite();
  const page = await openDashboard(app, 'jobs');
  const release = await holdRequests(page, 'POST');
  await press(page, 'New sync job');
  await fill(page, 'URL of the series', site.addSeries({ slug: 'crow', chapters: [1] }).url);
  await fill(page, 'From', 3);
  await fill(page, 'To', 2);
  await press(page, 'Start');
  await press(page, 'Close');
  release();
  await see(page, 'start_chapter');
});

it('starts and deletes a batch job', async () => {
  const { app, upstream } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'crow', chapters: [1, 2] });
  const page = await openDashboard(app, 'jobs?kind=batch');
  await press(page, 'New batch job');
  await fill(page, 'URL of the series', series.url);
  await fill(page, 'Manga id', series.mangaId);
  await press(page, 'Start');
  await press(rowOf(page, 'crow'), 'Delete');
  await press(page.getByRole('dialog'), 'Delete');
  await see(page, 'No batch jobs');
});

it('runs the nightly queue', async () => {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: series.url });
  await app.ok('POST', `/manga/${id}/access`);
  series.release(2);
  const page = await openDashboard(app, 'nightly');
  await press(page, 'Run now');
  await see(page.getByRole('region', { name: 'Last run' }), '1 of 1');
  await follow(page, 'crow');
  await button(page, 'Present 2').waitFor();
});

it('subscribes, shows the secret once, and sends a test', async () => {
  const app = await startApp();
  const receiver = await serve(world, 'receiver', () => ({ json: {} }));
  const page = await openDashboard(app, 'subscriptions');
  await press(page, 'New subscription');
  await fill(page, 'URL', `${receiver}/hooks/private-token`);
  await press(page, 'Subscribe');
  expect(await page.getByLabel('Signing secret').inputValue()).toMatch(/^whsec_/);
  await press(page, 'Done');

  await press(page, 'Send a test');
  await see(page, 'The test arrived');
  expect(callsTo(({ service }) => service === 'receiver')).toHaveLength(1);
  expect(await page.content()).not.toMatch(/whsec_|private-token/);

  failCalls(() => true, { status: 500 });
  await press(page, 'Send a test');
  await see(page, /The test did not arrive.*500/);
});

it('imports after a dry run, exports, and downloads a backup', async () => {
  const { app, site } = await startWithSite();
  const { url } = site.addSeries({ slug: 'crow', chapters: [1] });
  const page = await openDashboard(app, 'transfer');
  const buffer = Buffer.from(`url,priority\n${url},3\n${url}other,high\n`);
  await page.getByLabel('File', { exact: true }).setInputFiles({ name: 'series.csv', mimeType: 'text/csv', buffer });
  await press(page, 'Dry run');
  await see(rowOf(page, 'Invalid'), 'priority');
  expect((await app.ok('GET', '/manga')).total).toBe(0);

  await press(page, 'Import 1 series');
  await until('the chapter', () => app.books().length === 1);
  expect(String(await download(page, 'Download CSV'))).toContain(url);
  expect(String(await download(page, 'Download backup'))).toMatch(/^SQLite format 3/);
});

it('does not offer to import what was edited during its dry run', async () => {
  const page = await openDashboard(await startApp(), 'transfer');
  const release = await holdRequests(page, 'POST');
  await fill(page, 'Or paste URLs', 'https://comics.example/manga/wrong/');
  await press(page, 'Dry run');
  await fill(page, 'Or paste URLs', 'https://comics.example/manga/right/');
  release();
  await page.getByRole('button', { name: 'Dry run', disabled: false }).waitFor();
  expect(await button(page, 'Import 1 series').count()).toBe(0);
});
