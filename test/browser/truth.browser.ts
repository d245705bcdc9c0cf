// What the screens say is so.
import { describe, expect, it } from '@jest/globals';
import { batchJob, isBatch } from '../jobs/job.js';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { failCalls, heal, holdCalls, until } from '../support/world.js';
import { button, fill, follow, openDashboard, press, rowOf, see, signIn } from './browser.js';

const PHONE = { viewport: { width: 390, height: 700 } };
const dormant = (title) => ({
  manga_url: `https://old.example/${title}/`,
  series_title: title,
  auto_sync_enabled: false,
});

async function startWithSeries(count) {
  const app = await startApp();
  await app.ok('POST', '/manga/bulk', { manga: range(1, count).map((number) => dormant(`Saga${100 + number}`)) });
  return app;
}

describe('jobs', () => {
  it('are on the overview, and an upload that cannot be stopped is not said to', async () => {
    const { app, upstream } = await startWithUpstream({ BATCH_WORKER_INTERVAL_MS: 50 });
    failCalls(isBatch.uploadPoll, { json: { status: 'processing' } });
    await (await batchJob(app, upstream.addSeries({ slug: 'crow', chapters: [1, 2] }).body)).reaches('upload_polling');
    const page = await openDashboard(app);
    await follow(page.getByRole('region', { name: 'Fetching now' }), 'A job for crow');
    await press(page, 'Delete');
    await see(page, 'the whole range will still be published');
    await press(page.getByRole('dialog'), 'Delete');
    await follow(page, 'Overview');
    await see(page, 'still finishing');
    heal();
    await until('its chapters to count', async () => (await app.ok('GET', '/overview')).days.at(-1).published === 2);
  });

  it('are where "Chapters failed" leads, if the chapter is theirs', async () => {
    const { app, upstream } = await startWithUpstream();
    failCalls(is.upload, { status: 500 });
    await app.ok('POST', '/sync-jobs', upstream.addSeries({ slug: 'crow', chapters: [1] }).body);
    const page = await openDashboard(app);
    await page.getByRole('link', { name: 'Chapters failed 1' }).click();
    await see(rowOf(page, 'crow'), 'Failed');
  });

  it('say why a batch waits in the folder library', async () => {
    const { app, site } = await startWithSite();
    const release = holdCalls(({ path }) => path.includes('/chapter-'));
    await (
      await batchJob(app, { manga_url: site.addSeries({ slug: 'crow', chapters: range(1, 9) }).url })
    ).reaches('upload_polling');
    await app.setDomain(site.domain, 0, 1, { is_active: false });
    release();
    await see(await openDashboard(app, 'jobs?kind=batch'), 'is switched off');
  });

  it("are refused in the form's own words", async () => {
    const page = await openDashboard(await startApp(), 'jobs');
    await page.getByRole('button', { name: /^New/ }).click();
    await fill(page, 'URL of the series', 'https://comics.example/crow/');
    await fill(page, 'From', 9);
    await fill(page, 'To', 2);
    await press(page, 'Start');
    await see(page, '"From" must not be above "To".');
  });
});

it('shows a paused domain that work waits for, and when a throttle ends', async () => {
  const { app, site } = await startWithSite();
  await app.setDomain(site.domain, 0, 1, { is_active: false });
  const id = await app.register({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
  failCalls(({ path }) => path.includes('/chapter-'), { status: 429, headers: { 'retry-after': '7200' } });
  const page = await openDashboard(app);
  await see(page, '127.0.0.2 is paused');
  await press(page, 'Resume');
  await see(page, 'Work goes on in 2 hours.');
  await page.goto(`${app.url}/#/series/${id}`);
  await see(page, /Work goes on at \w+ \d+, \d{4}, /);
});

it('shows the URLs and clashes of a move before it is made', async () => {
  const app = await startWithSeries(1);
  await app.register({ ...dormant('Twin'), manga_url: 'https://new.example/Saga101/' });
  const page = await openDashboard(app, 'domains');
  await press(rowOf(page, 'old.example'), 'Move');
  await fill(page, 'New domain', 'www.new.example');
  await press(page, 'Dry run');
  await see(page, 'https://www.new.example/Saga101/');
  await see(page, '"Saga101" would get the URL of "Twin".');
  expect(await page.getByRole('dialog').getByRole('button', { name: /^Move/ }).count()).toBe(0);
});

it("says why a nightly run waits, stops it, and does not show an earlier run's entry as its own", async () => {
  const { app, upstream } = await startWithUpstream({ MIDNIGHT_SYNC_RATE_LIMIT: 0 });
  const [ended, going] = [
    upstream.addSeries({ slug: 'ended', chapters: [1], status: 'Completed' }),
    upstream.addSeries({ slug: 'going', chapters: [1] }),
  ];
  for (const { body } of [ended, going]) await app.sync(body);
  await app.ok('POST', `/manga/${ended.mangaId}/access`);
  await app.ok('POST', '/nightly-sync/run');
  await until('the run to end', async () => !(await app.ok('GET', '/nightly-sync')).running);
  await app.ok('POST', '/pause');
  going.release(2);

  const page = await openDashboard(app, 'nightly');
  await press(page, 'Run now');
  await see(page.getByRole('region', { name: 'Running now' }), 'Publishing is paused');
  await see(rowOf(page, 'ended'), 'Of an earlier run');
  await press(page, 'Stop the run');
  await button(page, 'Run now').waitFor();
});

it('signs out in every tab', async () => {
  const app = await startApp();
  const page = await openDashboard(app);
  const other = await page.context().newPage();
  await other.goto(app.url);
  await signIn(other);
  await button(other, 'Sign out').waitFor();
  await press(page, 'Sign out');
  await other.getByLabel('API key').waitFor();
});

it('keeps unsaved settings while another tab is shown', async () => {
  const page = await openDashboard(await startWithSeries(1), 'series');
  await follow(page, 'Saga101');
  await follow(page, 'Settings and fallbacks');
  await fill(page, 'Priority', 7);
  await follow(page, 'Chapters');
  await follow(page, 'Settings and fallbacks (unsaved)');
  expect(await page.getByLabel('Priority').inputValue()).toBe('7');
});

describe('the list', () => {
  it('drops the ticks that a search hides, names whom it deletes, and keeps the focus nearby', async () => {
    const page = await openDashboard(await startWithSeries(3), 'series');
    for (const title of ['Saga101', 'Saga102']) await page.getByLabel(`Select ${title}`).check();
    await fill(page, 'Search', '102');
    await see(page, '1 selected');
    await fill(page, 'Search', '');
    await see(page, 'Saga103');
    await press(page, 'Delete');
    await see(page.getByRole('dialog'), /^Saga102\. /);
    await press(page.getByRole('dialog'), 'Delete');
    await see(page, '2 series');
    await until('the focus', () => page.evaluate('document.querySelector("main").contains(document.activeElement)'));
  });

  it('shows that a failed series is paused, and filters by that', async () => {
    const { app, upstream } = await startWithUpstream();
    await app.sync(upstream.addSeries({ slug: 'sound', chapters: [1] }).body);
    failCalls(is.list, { status: 400 });
    const { id } = await app.sync(upstream.addSeries({ slug: 'frail', chapters: [1] }).body, 'error');
    await app.update(id, { auto_sync_enabled: false });
    const page = await openDashboard(app, 'series');
    await page.getByLabel('Status').selectOption('Paused');
    await see(page, '1 series found');
    for (const word of ['Failed', 'Paused']) await see(rowOf(page, 'frail'), word);
  });

  it('is where it was left after going back', async () => {
    const page = await openDashboard(await startWithSeries(50), 'series');
    await follow(page, 'Saga148');
    await button(page, 'Scan now').waitFor();
    await until('the top', () => page.evaluate('scrollY === 0'));
    await page.goBack();
    await until('the old place', () => page.evaluate('scrollY > 1000'));
    await see(page, 'Saga148');
  });

  it('has its last row above the selection bar on a phone, where the menu closes when left', async () => {
    const page = await openDashboard(await startWithSeries(10), 'series', PHONE);
    await press(page, 'Menu');
    await page.evaluate('location.hash = "#/series?sort=added"');
    await page.getByRole('navigation', { name: 'Sections' }).waitFor({ state: 'hidden' });
    await page.getByLabel('Select Saga101').check();
    await page.evaluate('scrollTo(0, document.body.scrollHeight)');
    const [row, bar] = [
      await page.getByRole('row').last().boundingBox(),
      await page.getByRole('group', { name: 'Selection' }).boundingBox(),
    ];
    expect(row.y + row.height).toBeLessThanOrEqual(bar.y);
  });
});
