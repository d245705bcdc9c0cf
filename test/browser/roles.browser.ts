import { expect, it } from '@jest/globals';
import { startApp, startWithSite } from '../support/app.js';
import { button, fill, follow, holdRequests, openDashboard, openPage, press, rowOf, see, signIn } from './browser.js';

async function openAs(app, role, route = '') {
  const { id, key } = await app.ok('POST', '/keys', { name: `the ${role}`, role });
  const page = await openPage(app.url, `/#/${route}`);
  await signIn(page, key);
  return { page, id };
}

/** For each page: a text that shows once its data has come, its buttons for a viewer, and those that an editor has too. */
const PAGES = {
  '': ['Publishing is paused', [], ['Add a series', 'Rename files']],
  series: ['Crow', ['Series', 'Synced', 'Priority'], ['Add a series', 'Scan all']],
  'series/ID': [
    'Choose a chapter',
    ['Present 1', '1'],
    ['Scan now', 'Pause scans', 'Verify', 'Rename files', 'Delete'],
  ],
  'series/ID?tab=settings': [
    'Fallback URLs',
    [],
    ['Scan now', 'Pause scans', 'Verify', 'Rename files', 'Delete', 'Save'],
  ],
  activity: ['Crow', ['Chapter 1'], []],
  'activity?tab=all': ['Changed its settings.', ['Timeline'], ['Undo']],
  review: ['Held back: 1', ['See pages'], ['Publish', 'Leave out']],
  calendar: ['Nothing is expected', [], []],
  domains: ['at once, ', [], ['Find another source']],
  jobs: ['A job for Tram', ['Chapters'], ['New sync job', 'Delete']],
  nightly: ['The queue is empty', [], ['Run now']],
  subscriptions: ['Untried', [], []],
  transfer: ['every folder in the library belongs', ['Download CSV'], ['Dry run']],
  workers: ['Last heard', [], []],
};

async function startBusyLibrary() {
  const { app, site } = await startWithSite();
  const urlOf = (title) => site.addSeries({ slug: title.toLowerCase(), title, chapters: [1] }).url;
  const { id, source_domain: domain } = await app.sync({ manga_url: urlOf('Crow') });
  await app.sync({ manga_url: urlOf('Salt'), needs_approval: true });
  await app.ok('PUT', `/manga/${id}`, { priority: 3 });
  await app.ok('PUT', `/domains/${domain}`, { notes: 'Slow at night' });
  await app.ok('POST', '/pause');
  await app.ok('POST', '/sync-jobs', { manga_url: urlOf('Tram'), series_title: 'A job for Tram' });
  await app.ok('POST', '/webhooks/subscriptions', { url: `${app.url}/webhooks/ping`, events: ['service.down'] });
  return { app, id };
}

it.each(['viewer', 'editor'])('offers the %s only what the role can do, on every page', async (role) => {
  const { app, id } = await startBusyLibrary();
  const { page } = await openAs(app, role);
  const refused = [];
  page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
  await see(page.getByRole('group', { name: 'Signed in as' }), `the ${role}`);
  const main = page.getByRole('main');
  const [found, expected] = [{}, {}];
  for (const [route, [text, ofViewer, ofEditor]] of Object.entries<any>(PAGES)) {
    await page.goto(`${app.url}/#/${route.replace('ID', id)}`);
    await page.reload();
    await see(main, text);
    await main.getByLabel('Loading').first().waitFor({ state: 'detached' });
    const controls = await main.locator('button, a.button:not([href^="#/review"])').allTextContents();
    found[route] = controls.sort();
    expected[route] = [...ofViewer, ...(role === 'editor' ? ofEditor : [])].sort();
    if (role === 'viewer') expect(await main.locator('input[type=checkbox]:enabled').count()).toBe(0);
  }
  expect(found).toEqual(expected);

  expect(await page.getByRole('switch').count()).toBe(0);
  await see(page.getByRole('banner'), 'Publishing paused');
  const sections = await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allTextContents();
  expect([sections.includes('Keys'), sections.includes('Match a collection')]).toEqual([false, role === 'editor']);
  await page.goto(`${app.url}/#/keys`);
  await see(page, "This page needs an admin's key");
  await page.goto(`${app.url}/#/add`);
  await see(main, role === 'editor' ? 'Title or URL' : "This page needs an editor's key");
  expect(refused).toEqual([]);
});

it('tells a metrics key why it cannot sign in', async () => {
  const { page } = await openAs(await startApp(), 'metrics');
  await see(page.getByRole('alert'), 'The key "the metrics" can only read metrics.');
});

it('signs a revoked key out', async () => {
  const app = await startApp();
  const { page, id } = await openAs(app, 'viewer');
  await see(page, 'An editor or an admin can add the first.');
  await app.ok('DELETE', `/keys/${id}`);
  await see(page, 'It was revoked or replaced.');
});

it('keeps a new key whose dialog and page were left early, shows its use, and revokes it', async () => {
  const app = await startApp();
  const page = await openDashboard(app, 'keys');
  const release = await holdRequests(page, 'POST');
  await press(page, 'New key');
  await fill(page, 'Name', 'night desk');
  await page.getByLabel('Role').selectOption('Editor');
  await press(page, 'Make the key');
  await press(page, 'Cancel');
  await follow(page, 'Calendar');
  release();
  await see(page, 'The key for night desk is ready to copy');
  await follow(page, 'Keys');
  const headers = { 'x-api-key': await page.getByRole('textbox', { name: 'New key' }).inputValue() };
  await see(rowOf(page, 'night desk'), 'never');
  const identity = await (await fetch(`${app.url}/me`, { headers })).json();
  expect(identity).toMatchObject({ data: { name: 'night desk', role: 'editor' } });
  await press(page, 'I have saved it');
  await button(page, 'I have saved it').waitFor({ state: 'detached' });
  await rowOf(page, 'night desk').getByText('never').waitFor({ state: 'detached' });

  await press(page, 'New key');
  await fill(page, 'Name', 'Night Desk');
  await press(page, 'Make the key');
  await see(page.getByRole('alert'), 'another key');
  await press(page, 'Cancel');

  await press(page, 'Revoke');
  await press(page.getByRole('dialog'), 'Revoke');
  await see(page, 'No keys yet');
  expect((await fetch(`${app.url}/me`, { headers })).status).toBe(401);
});
