import { expect, it } from '@jest/globals';
import { startApp } from '../support/app.js';
import { until } from '../support/world.js';
import { button, fill, follow, holdRequests, openDashboard, openPage, press, rowOf, see, signIn } from './browser.js';

const ROUTE = '/webhooks/subscriptions';
const url = 'https://hooks.example/private-token';
const stored = async (app) => (await app.ok('GET', ROUTE)).subscriptions;

it('keeps the secret of a slow Subscribe that was cancelled, until it is dismissed', async () => {
  const page = await openDashboard(await startApp(), 'subscriptions');
  const release = await holdRequests(page, 'POST');
  await press(page, 'New subscription');
  await fill(page, 'URL', url);
  await press(page, 'Subscribe');
  await press(page, 'Cancel');
  await press(page, 'New subscription');
  await fill(page, 'URL', url);
  release();
  await see(page.getByRole('dialog'), 'already has this URL');
  await press(page, 'Cancel');

  await follow(page, 'Overview');
  await follow(page, 'Subscriptions');
  expect(await page.getByLabel('Signing secret').inputValue()).toMatch(/^whsec_/);
  await press(page, 'Done');
  expect(await page.content()).not.toMatch(/whsec_|private-token/);
});

it('names, filters and changes a subscription, and keeps its URL off the screen', async () => {
  const app = await startApp();
  for (const [series_title, tags] of Object.entries({ Crow: ['weekly, late'], Owl: [] })) {
    const manga_url = `https://comics.example/manga/${series_title}/`;
    await app.register({ manga_url, series_title, tags, auto_sync_enabled: false });
  }
  const page = await openDashboard(app, 'subscriptions');
  await press(page, 'New subscription');
  await fill(page, 'Name', '<b>Phone</b>');
  await page.getByLabel('Format').selectOption('Gotify');
  await fill(page, 'URL', url);
  await page.getByLabel('weekly, late').check();
  await fill(page, 'Only these series', 'ow');
  await page.getByLabel('Owl', { exact: true }).check();
  await press(page, 'Subscribe');
  await see(page, '"URL" must have an application\'s token');
  const gotify = 'https://gotify.example/message?token=private-token';
  await fill(page, 'URL', gotify);
  await press(page, 'Subscribe');
  await see(rowOf(page, '<b>Phone</b>'), 'Only the tag "weekly, late", Owl');

  await press(page, 'Edit');
  expect(await page.content()).not.toContain('private-token');
  await page.getByLabel('weekly, late').uncheck();
  await page.getByLabel('Outage ended').uncheck();
  await press(page, 'Save');
  await until('the change', async () => (await stored(app))[0].tags.length === 0);
  const [changed] = await stored(app);
  expect(changed).toMatchObject({ name: '<b>Phone</b>', url: gotify, series: [{ series_title: 'Owl' }] });
  expect(changed.events).toHaveLength(6);
});

it('shows an editor the subscriptions, and nothing to press', async () => {
  const app = await startApp();
  await app.ok('POST', ROUTE, { name: 'Phone', url });
  const page = await openPage(app.url, '/#/subscriptions');
  await signIn(page, (await app.ok('POST', '/keys', { name: 'desk', role: 'editor' })).key);
  await see(rowOf(page, 'Phone'), 'hooks.example');
  for (const name of ['New subscription', 'Edit', 'Send a test', 'Delete']) {
    expect(await button(page, name).count()).toBe(0);
  }
});
