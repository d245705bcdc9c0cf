import { expect, it } from '@jest/globals';
import { startApp, startWithSite } from '../support/app.js';
import { API_KEY } from '../support/world.js';
import { button, fill, follow, openDashboard, openPage, press, see, seePicture, signIn } from './browser.js';
import { startProxy } from './proxy.js';

const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script>';

it('serves the page without a key and under a strict policy, and nothing else', async () => {
  const app = await startApp();
  const get = (path) => app.call('GET', path, undefined, {});
  const { headers, text } = await get('/');
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|\*|http/);
  const script = await get(/src="\.(\/assets\/[^"]+)"/.exec(text)[1]);
  expect(script.headers.get('cache-control')).toContain('immutable');

  for (const path of ['/nothing', '/assets/nothing.js', '/assets/..%2Findex.html']) {
    const reply = await get(path);
    expect([reply.status, reply.json.success, reply.headers.get('cache-control')]).toEqual([404, false, null]);
  }
  expect(Object.keys((await get('/docs-json')).json.paths).filter((path) => /^\/(assets|$)/.test(path))).toEqual([]);
});

it('shows hostile titles as text', async () => {
  const { app, site } = await startWithSite();
  const chapters = [
    { title: `Chapter 1 ${HOSTILE}`, slug: 'chapter-1' },
    { title: '<img src=x>', slug: 'extra' },
  ];
  const { url } = site.addSeries({ slug: 'odd', title: HOSTILE, chapters });
  const page = await openDashboard(app);
  const expectText = async (scope, text) => {
    await see(scope, text);
    expect(await page.locator('img[src="x"], body script').count()).toBe(0);
  };

  await fill(page, 'Title or URL', url);
  await press(page, 'Preview');
  await expectText(page.getByRole('table'), HOSTILE);
  await page.getByRole('button', { name: /^Add and fetch/ }).click();
  await expectText(page.getByRole('heading', { level: 1 }), HOSTILE);
  await expectText(page.getByRole('region', { name: 'Notices' }), '<img src=x>');
  await press(page, 'Delete');
  await expectText(page.getByRole('dialog'), HOSTILE);
  await press(page, 'Cancel');
  await follow(page, 'Series');
  await expectText(page.getByRole('table'), HOSTILE);
});

it('works behind a proxy under a sub-path, from the link in a notification', async () => {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: series.url });
  const proxy = await startProxy(app);
  const page = await openPage(proxy.url, `/#/series/${id}`);
  // With no polling, only an event can bring news.
  await page.evaluate(() => void (window.setInterval = () => 0));
  await signIn(page);
  await seePicture(page.locator('.cover img'));
  await see(page, /^Live$/);

  series.release(2);
  await app.rescan(id);
  await button(page, 'Chapter 2: Present').waitFor();

  const [docs] = await Promise.all([page.context().waitForEvent('page'), follow(page, 'API docs')]);
  await see(docs, 'Keeps a manga library in step');
});

it.each(['/docs', '/docs/', '/docs/index.html'])('lets Swagger at %s call the API under a sub-path', async (path) => {
  const proxy = await startProxy(await startApp());
  const page = await openPage(proxy.url, path);
  await page.getByText('Check that webhooks get through').click();
  await press(page, 'Try it out');
  const [reply] = await Promise.all([page.waitForResponse(/webhooks\/ping$/), press(page, 'Execute')]);
  expect([reply.url(), reply.status()]).toEqual([`${proxy.url}/webhooks/ping`, 200]);
});

it('says when the server is away, reconnects by itself, and catches up', async () => {
  const { app, site } = await startWithSite();
  const page = await openDashboard(await startProxy(app), 'series');
  await see(page, /^Live$/);
  await app.stop();
  await see(page, 'The connection to the server is lost');
  await follow(page, 'Calendar');
  await see(page.getByRole('alert'), '502');

  await app.start();
  await see(page, /^Live$/);
  await see(page, 'Nothing is expected');
  await follow(page, 'Series');
  await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
  await see(page, 'Up to date');
});

it('says when the server is there but its database is not', async () => {
  const page = await openDashboard(await startApp(), 'workers');
  await see(page, 'Last heard from');
  const json = { success: false, error: 'The database cannot be reached.' };
  await page.route('**/workers', (route) => route.fulfill({ status: 503, json }));
  await see(page.getByRole('alert'), json.error);
  await see(page, /^Live$/);
});

it('opens a new stream when the heartbeats stop', async () => {
  const app = await startApp();
  const page = await openPage(app.url);
  await page.clock.install();
  await signIn(page);
  await see(page, /^Live$/);
  await Promise.all([page.waitForRequest(/events$/), page.clock.fastForward(40_000)]);
  await see(page, /^Live$/);
});

it('asks for the key again when the server has another', async () => {
  const app = await startApp();
  const page = await openDashboard(await startProxy(app));
  await app.restart({ ADMIN_API_KEY: `new-${API_KEY}` });
  await see(page, 'no longer accepts your key');
  await signIn(page, `new-${API_KEY}`);
  await see(page, /^Live$/);
});
