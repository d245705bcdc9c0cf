import { expect, it } from '@jest/globals';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { fill, follow, openDashboard, press, see } from './browser.js';

const OF_A_SITE = /\b(jobs?|(?<!scraper-)workers?|services?|backend|uploader)\b/gi;

const menuOf = (page) => page.getByRole('navigation', { name: 'Sections' });
const extraSections = (page) =>
  menuOf(page)
    .getByRole('link', { name: /Jobs|Nightly|Workers/ })
    .allTextContents();

it('shows a collector no word of a site, and jobs only once there is one', async () => {
  const { app, site } = await startWithSite();
  const { url } = site.addSeries({ slug: 'crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: url });
  const page = await openDashboard(app);
  const expectNone = async (shown) => {
    await see(page, shown);
    expect([shown, (await page.locator('body').innerText()).match(OF_A_SITE)]).toEqual([shown, null]);
  };

  await expectNone('Daily backup');
  expect(await extraSections(page)).toEqual([]);
  await page.goto(`${app.url}/#/series/${id}?tab=settings`);
  await expectNone('Fallback URLs');
  await page.goto(`${app.url}/#/activity?tab=all`);
  await expectNone('Published chapter 1.');
  await follow(page, 'Subscriptions');
  await press(page, 'New subscription');
  await expectNone('Outage began');
  await fill(page, 'URL', new URL('/hook', url));
  await press(page, 'Subscribe');
  await expectNone('Every event');

  await app.ok('POST', '/sync-jobs', { manga_url: url });
  await follow(menuOf(page), 'Jobs');
  expect(await extraSections(page)).toEqual(['Jobs']);
});

it('shows a reading site its jobs, nightly sync and workers', async () => {
  const { app } = await startWithUpstream();
  const page = await openDashboard(app, 'subscriptions');
  expect(await extraSections(page)).toEqual(['Jobs', 'Nightly sync', 'Workers']);
  await press(page, 'New subscription');
  expect(await page.getByLabel('Job failed').isChecked()).toBe(true);
});
