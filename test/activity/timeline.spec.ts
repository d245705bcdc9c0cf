import { expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '../../src/common/time/clock.js';
import { Cleanup } from '../../src/maintenance/cleanup.js';
import { POSTGRES_URL } from '../fleet/databases.js';
import { startWithSite } from '../support/app.js';
import { failCalls, heal, until } from '../support/world.js';

const isChapter = ({ path }) => path.includes('/chapter-2');
const isFailure = ({ message }) => message.includes('failed');

async function start(options = {}, settings = {}) {
  const { site, app } = await startWithSite(settings);
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1] });
  const { id } = await app.sync({ manga_url: series.url });
  await app.update(id, options);
  await app.waitForStatus(id);
  const timeline = () => app.ok('GET', `/manga/${id}/chapters/2/timeline`);
  const reached = (step) =>
    until(step, async () =>
      (await app.call('GET', `/manga/${id}/chapters/2/timeline`)).data?.steps.some((one) => one.step === step),
    );
  const release = () => (
    series.release({ title: 'Chapter 2', slug: 'chapter-2', date: '3 hours ago' }),
    app.ok('POST', `/manga/${id}/force-scan`)
  );
  return { site, app, id, timeline, reached, release };
}

it('tells each attempt and wait, and names the longest', async () => {
  const { app, timeline, reached, release } = await start();
  failCalls(isChapter, { status: 429, headers: { 'retry-after': '21600' } }, 1);
  await release();
  await until('the throttle', async () => (await app.ok('GET', '/domains')).domains[0].waiting_for);
  await until('its step', async () => (await timeline()).steps.some(({ message }) => message.includes('put off')));
  app.clock.advance(HOUR_MS * 3);
  expect((await timeline()).summary).toMatch(
    /has not arrived in the 3 hours since; its longest wait was 3 hours, because .*429/,
  );

  failCalls(isChapter, { status: 500 }, 1);
  await app.advance(HOUR_MS * 3);
  await reached('published');
  await app.restart();
  const { steps, summary } = await timeline();
  expect(steps.slice(0, 3).map(({ step }) => step)).toEqual(['released', 'scanned', 'discovered']);
  expect(steps.map(({ message }) => message).join('\n')).toMatch(
    /put off.*429[^]*waited 6 hours[^]*failed.*500[^]*succeeded[^]*published/,
  );
  expect(summary).toMatch(
    /^Chapter 2 was discovered 3 hours after its release and was published 6 hours later; its longest wait was 6 hours, because .*answered 429\.$/,
  );
});

it('names a pause that the chapter never ran into', async () => {
  const { app, timeline, reached, release } = await start();
  await app.ok('POST', '/pause');
  await release();
  await reached('discovered');
  app.clock.advance(30 * MINUTE_MS);
  await app.ok('POST', '/resume');
  await reached('published');
  expect((await timeline()).summary).toContain('30 minutes, because publishing is paused');
});

it('names a review', async () => {
  const { app, timeline, reached, release } = await start({ needs_approval: true });
  await release();
  await reached('withheld');
  app.clock.advance(5 * HOUR_MS);
  const [{ id }] = (await app.ok('GET', '/reviews')).reviews;
  await app.ok('POST', `/reviews/${id}/approve`);
  await reached('published');
  expect((await timeline()).summary).toContain('5 hours, for a review');
});

it('names the failure that it was given up for, and knows no other chapter', async () => {
  const { app, id, timeline, reached, release } = await start({}, { MAX_TASK_RETRIES: 0 });
  failCalls(isChapter, { status: 404 });
  await release();
  await reached('gave_up');
  heal();
  app.clock.advance(2 * HOUR_MS);
  await app.ok('POST', `/manga/${id}/retry`);
  await reached('published');
  expect((await timeline()).summary).toMatch(/2 hours, for fresh attempts after .*404/);
  expect((await app.call('GET', `/manga/${id}/chapters/9/timeline`)).status).toBe(404);
});

// No member of a fleet knows that all the others have stopped.
(POSTGRES_URL ? it.skip : it)('names the time in which the service was stopped', async () => {
  const { app, timeline, reached, release } = await start({}, { RETRY_DELAY_MS: MINUTE_MS });
  failCalls(isChapter, { status: 404 }, 1);
  await release();
  await until('a failure', async () => (await timeline().catch(() => ({}))).steps?.some(isFailure));
  await app.stop();
  app.clock.advance(6 * HOUR_MS);
  await app.start();
  await reached('published');
  expect((await timeline()).summary).toContain('6 hours, because the service was stopped');
});

it('names a pause that followed a retry, and the time in which nothing asked for it', async () => {
  const { app, id, timeline, reached, release } = await start({}, { MAX_TASK_RETRIES: 0 });
  failCalls(isChapter, { status: 404 });
  await release();
  await reached('gave_up');
  heal();
  await app.ok('POST', '/pause');
  await app.ok('POST', `/manga/${id}/retry`);
  app.clock.advance(3 * HOUR_MS);
  expect((await timeline()).summary).toContain('3 hours, because publishing is paused');

  await app.update(id, { blocked: true });
  app.clock.advance(5 * HOUR_MS);
  await app.ok('POST', '/resume');
  await app.update(id, { blocked: false });
  await reached('published');
  expect((await timeline()).summary).toContain('8 hours, while it was not asked for');
});

it('takes a new copy for no discovery, once the first arrival is forgotten', async () => {
  const { app, id, timeline, reached, release } = await start({}, { HISTORY_DAYS: 1 });
  await release();
  await reached('published');
  await app.waitForStatus(id);
  app.clock.advance(48 * HOUR_MS);
  await app.get(Cleanup).run();
  await app.ok('POST', `/manga/${id}/chapters/2/refetch`);
  await until('the copy', async () => (await timeline()).steps.some(({ message }) => message.includes('succeeded')));
  const { steps, summary } = await timeline();
  expect(summary).toMatch(/^Chapter 2 was asked for again and was published /);
  expect(steps.map(({ step }) => step)).not.toContain('discovered');
});

it('follows a chapter to its new number', async () => {
  const { app, id, timeline, reached, release } = await start();
  await release();
  await reached('published');
  await app.waitForStatus(id);
  const before = await timeline();
  await app.update(id, { number_offset: 1 });
  await app.waitFor(id, (series) => series.status === 'idle' && series.backend_last_chapter === 3);
  expect((await app.ok('GET', `/manga/${id}/chapters/3/timeline`)).steps).toEqual(before.steps);
  expect((await timeline()).steps.map(({ step }) => step)).not.toContain('scanned');
});

it('tells of a failed scan that put its discovery off', async () => {
  const { app, id, timeline, reached, release } = await start();
  failCalls(() => true, { status: 404 });
  await release();
  await app.waitForStatus(id, 'error');
  heal();
  await app.rescan(id);
  await reached('published');
  const { message } = (await timeline()).steps.find(({ step }) => step === 'discovered');
  expect(message).toMatch(/^A scan found it, after one had failed\. .*404/);
});
