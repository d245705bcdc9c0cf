// What happens to work that waits, or has failed, when its source, its options or its folder change.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS } from '../../src/common/time/clock.js';
import { syncJob } from '../jobs/job.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { png, writeZip } from '../support/files.js';
import { untilAtRest } from '../support/rest.js';
import { is } from '../support/upstream.js';
import { callsTo, failCalls, heal, holdCalls, until, untilCalls } from '../support/world.js';

const untilNextScan = (app, { next_scan_at }) => Date.parse(next_scan_at) - app.clock.now();

it('gives a refetch that fails three more rounds, and then scans at the usual pace', async () => {
  const { site, app } = await startWithSite({ MAX_TASK_RETRIES: 0 });
  const { id } = await app.sync({ manga_url: site.addSeries({ slug: 'crow', chapters: [1] }).url });
  failCalls(({ path }) => path.endsWith('/chapter-1/'), { status: 500 });
  await app.ok('POST', `/manga/${id}/chapters/1/refetch`);
  let series = await app.waitForStatus(id, 'error');
  for (const round of [1, 2, 3]) {
    await app.advance(HOUR_MS);
    series = await app.waitFor(id, (now) => now.consecutive_failures === round && now.next_scan_at);
  }
  expect(untilNextScan(app, series)).toBeGreaterThan(5 * HOUR_MS);
  heal();
  expect((await app.rescan(id)).failed_tasks).toEqual([]);
});

it('publishes a fetched chapter under the number that its source has corrected it to', async () => {
  const { upstream, app } = await startWithUpstream();
  const [x, y] = ['x', 'y'].map((slug) => `https://comics.example/${slug}/`);
  const series = upstream.addSeries({ slug: 'crow', chapters: [{ title: 'Chapter 5', url: x }] });
  const release = holdCalls(is.zip);
  const id = await app.register(series.body);
  await untilCalls(is.zip);
  await app.ok('POST', '/pause');
  release();
  await until('the archive to wait', async () => (await app.health()).queue.chapters.scraped === 1);

  series.chapters[0].title = 'Chapter 6';
  series.release({ title: 'Chapter 5', url: y });
  await app.ok('POST', '/webhooks/source', { manga_id: series.mangaId });
  await app.waitFor(id, ({ source_chapter_count }) => source_chapter_count === 2);
  await app.ok('POST', '/resume');
  await app.waitForStatus(id);
  expect((await app.chapters(id)).map(({ chapter_url }) => chapter_url)).toEqual([y, x]);
});

it("applies a new override to a job's waiting chapter, and keeps the work of a series with auto-sync off", async () => {
  const { upstream, app } = await startWithUpstream({ START_PAUSED: true });
  const series = upstream.addSeries({ slug: 'crow', chapters: [1, 2] });
  const id = await app.register({ ...series.body, auto_sync_enabled: false });
  await app.rescan(id, 'syncing');
  const job = await syncJob(app, { ...series.body, start_chapter: 2 });
  await job.reaches('syncing');
  await app.update(id, { chapter_overrides: { [series.chapters[1].url]: 1.5 } });
  await app.waitFor(id, ({ source_last_chapter }) => source_last_chapter === 1.5);
  await app.ok('POST', '/resume');
  await app.waitForStatus(id);
  expect(series.published()).toEqual([1, 1.5]);
});

it('ends a job whose last chapter is ignored while the outcome of its create is unknown', async () => {
  const { upstream, app } = await startWithUpstream({ RETRY_DELAY_MS: HOUR_MS });
  const series = upstream.addSeries({ slug: 'crow', chapters: [1] });
  const id = await app.register({ ...series.body, auto_sync_enabled: false });
  failCalls(is.create, { status: 500 });
  const job = await syncJob(app, series.body);
  await untilCalls(is.create);
  await until('the wait for a second look', async () => (await app.health()).queue.chapters.scraped === 1);
  await app.update(id, { ignored_chapters: [1] });
  await app.advance(2 * HOUR_MS);
  expect((await job.reaches('completed')).progress.total).toBe(0);
});

it('sends nothing to a domain that was switched off after the chapter was claimed', async () => {
  const { upstream, app } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'crow', chapters: [1] });
  const isLook = (call) => call.service === 'backend' && call.query.has('search');
  const release = holdCalls(isLook);
  const id = await app.register(series.body);
  await untilCalls(isLook);
  await app.setDomain('comics.example', 0, 1, { is_active: false });
  release();
  await app.waitFor(id, ({ waiting_for }) => /switched off/.test(waiting_for));
  await untilAtRest();
  expect(callsTo(is.pages)).toEqual([]);
});

it('keeps looking at a completed series while one of its chapters is locked', async () => {
  const { site, app } = await startWithSite();
  const chapters = [1, { title: 'Chapter 2', slug: 'chapter-2', locked: true }];
  const series = await app.sync({ manga_url: site.addSeries({ slug: 'crow', status: 'Completed', chapters }).url });
  expect(series.publication_status).toBe('completed');
  expect(untilNextScan(app, series)).toBeLessThan(DAY_MS);
});

it('adopts a collection that is moved into its folder after the first scan', async () => {
  const { site, app } = await startWithSite({ START_PAUSED: true });
  const { url } = site.addSeries({ slug: 'crow', title: 'Crow', chapters: [1, 2] });
  const { id, manga_id } = await app.sync({ manga_url: url }, 'syncing');
  const folder = join(app.env.LIBRARY_PATH, 'Crow');
  const info = Buffer.from('<ComicInfo><Series>The Crow</Series><Number>1</Number></ComicInfo>');
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'one.cbz'),
    writeZip([
      ['ComicInfo.xml', info],
      ['1.png', png('1')],
    ]),
  );
  writeFileSync(join(folder, 'series.json'), '{"theirs": true}');
  await app.ok('POST', '/webhooks/source', { manga_id });
  await app.waitFor(id, ({ backend_chapter_count }) => backend_chapter_count === 1);
  await app.ok('POST', '/resume');
  await app.waitForStatus(id);
  expect(app.books().map(({ field }) => field('Series'))).toEqual(['The Crow', 'The Crow']);
  expect(readFileSync(join(folder, 'series.json'), 'utf8')).toBe('{"theirs": true}');
});
