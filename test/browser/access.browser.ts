import { expect, it } from '@jest/globals';
import { startApp, startWithSite } from '../support/app.js';
import { button, follow, openDashboard, press, see } from './browser.js';

const SECTIONS = [
  'Overview',
  'Series',
  'Activity',
  'Match a collection',
  'Review',
  'Calendar',
  'Domains',
  'Subscriptions',
  'Import and export',
  'Keys',
];

const UNLISTED = { jobs: 'Jobs', nightly: 'Nightly sync', workers: 'Workers' };

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

it('can be used by keyboard', async () => {
  const { app, site } = await startWithSite();
  const { id } = await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1, 2, 3] }).url });
  const page = await openDashboard(app, `series/${id}`);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };

  await button(page, 'Present 3').focus();
  expect(await type('Tab', 'End', 'ArrowLeft', 'Enter')).toBe('Chapter 2: Present');
  await see(page, 'crow Ch. 0002.cbz');
  expect(await type('Tab')).toBe('Chapter 2');

  await button(page, 'Delete').focus();
  expect(await type('Enter')).toBe('Cancel');
  expect(await type('Enter')).toBe('Delete');
  expect(await type('Enter', 'Escape')).toBe('Delete');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await type('Enter', 'Tab', 'Enter');
  await see(page, 'Add your first series');
});

it('fits every page on a phone, even with a title that has no spaces', async () => {
  const { app, site } = await startWithSite();
  const title = 'W'.repeat(120);
  await app.sync({ manga_url: site.addSeries({ slug: 'crow', title, chapters: [1] }).url });
  const page = await openDashboard(app, 'series', { viewport: { width: 360, height: 740 } });
  const expectFit = async (heading) => {
    await page.getByRole('heading', { level: 1, name: heading }).waitFor();
    await page.getByLabel('Loading').first().waitFor({ state: 'detached' });
    expect([heading, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([heading, 360]);
  };

  expect((await page.getByRole('banner').boundingBox()).height).toBeLessThan(70);
  await follow(page, title);
  await expectFit(title);
  for (const name of SECTIONS) {
    await press(page, 'Menu');
    await follow(page.getByRole('navigation', { name: 'Sections' }), name);
    await expectFit(name);
  }
  for (const [path, name] of Object.entries(UNLISTED)) {
    await page.goto(`${app.url}/#/${path}`);
    await expectFit(name);
  }
});

it("follows the system's theme until one is chosen", async () => {
  const page = await openDashboard(await startApp(), '', { colorScheme: 'dark' });
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  expect(await isDark()).toBe(true);
  await page.getByLabel('Theme').selectOption('Light');
  await page.reload();
  await see(page, 'Add your first series');
  expect(await isDark()).toBe(false);
});
