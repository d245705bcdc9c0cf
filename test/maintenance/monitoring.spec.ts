import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { Events } from '../../src/events/events.js';
import { syncJob } from '../jobs/job.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { API_KEY, failCalls, holdCalls, until, untilCalls } from '../support/world.js';

const PREFIX = 'scraper_worker_';

/** The product's own samples, by name and labels, once they pass `test`. */
function metricsOf(app, test = (_samples) => true) {
  return until(`metrics with ${test}`, async () => {
    const lines = (await app.call('GET', '/metrics')).text.split('\n').filter((line) => line.startsWith(PREFIX));
    const pairs = lines.map((line) => line.slice(PREFIX.length).replaceAll('"', '').split(' '));
    const samples = Object.fromEntries(pairs.map(([name, value]) => [name, Number(value)]));
    return test(samples) && samples;
  });
}

async function listen(app) {
  const connection = new AbortController();
  const response = await fetch(`${app.url}/events`, { headers: { 'x-api-key': API_KEY }, signal: connection.signal });
  let text = '';
  const keep = new WritableStream({ write: (chunk) => void (text += chunk) });
  const ended = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(keep)
    .catch(() => undefined);
  const events = () =>
    [...text.matchAll(/^event: (.+)\ndata: (.+)\n\n/gm)].map(([, name, json]) => ({ name, ...JSON.parse(json) }));
  return { response, events, ended, leave: () => connection.abort() };
}

describe('metrics', () => {
  it('count chapters, stages and failures, with no label for a series', async () => {
    const { app, upstream } = await startWithUpstream({ MAX_TASK_RETRIES: 0 });
    expect(await metricsOf(app)).toMatchObject({
      'chapters_total{outcome=failed}': 0,
      'failed_rounds_total{type=sync_failed}': 0,
    });
    failCalls((call) => is.upload(call) && call.body.chapter_number === 3, { status: 500 });
    const series = upstream.addSeries({ slug: 'counted', chapters: range(1, 3) });
    await app.sync(series.body, 'error');
    const isSettled = (samples) =>
      samples['series{status=error}'] === 1 && samples['stage_duration_seconds_count{stage=publish}'] === 2;
    expect(await metricsOf(app, isSettled)).toMatchObject({
      'chapters_total{outcome=completed}': 2,
      'chapters_total{outcome=failed}': 1,
      'failed_rounds_total{type=sync_failed}': 1,
      'stage_duration_seconds_count{stage=scan}': 1,
      'stage_duration_seconds_count{stage=fetch}': 3,
      discovery_to_publication_seconds_count: 2,
      failed_chapters: 1,
    });
    const { text, headers } = await app.call('GET', '/metrics');
    expect(headers.get('content-type')).toMatch(/^text\/plain.*version=0\.0\.4/);
    expect(text).not.toMatch(new RegExp(`${series.mangaId}|counted"`));
  });

  it('name a bounded number of domains, and forget one that is gone', async () => {
    const { app, upstream } = await startWithUpstream();
    const manga = range(1, 60).map((number) => ({
      ...upstream.addSeries({ domain: `d${number}.example`, slug: 'dormant', chapters: [] }).body,
      auto_sync_enabled: false,
    }));
    await app.ok('POST', '/manga/bulk', { manga });
    failCalls(is.list, { status: 500 });
    const { id } = await app.sync(
      upstream.addSeries({ domain: 'z.example', slug: 'lost', chapters: [1] }).body,
      'error',
    );
    const samples = await metricsOf(app);
    expect(Object.keys(samples).filter((name) => name.startsWith('domain_up'))).toHaveLength(51);
    expect(samples).toMatchObject({
      'domain_up{domain=z.example}': 1,
      'domain_failed_scans{domain=z.example}': 1,
      'domain_failed_scans{domain=d1.example}': 0,
      'domain_series{domain=(other)}': 11,
    });
    await app.ok('DELETE', `/manga/${id}`);
    expect(Object.keys(await metricsOf(app)).join()).not.toContain('z.example');
  });

  it('show how much waits, for how long, and on which service', async () => {
    const { app, upstream } = await startWithUpstream({ START_PAUSED: true });
    const id = await app.register(upstream.addSeries({ slug: 'waiting', chapters: range(1, 3) }).body);
    await app.waitFor(id, ({ status }) => status === 'syncing');
    app.clock.advance(2 * HOUR_MS);
    const paused = await metricsOf(app);
    expect(paused).toMatchObject({
      'queue_depth{queue=pending}': 3,
      'service_up{service=publishing}': 0,
      'service_up{service=uploader}': 1,
    });
    expect(Math.floor(paused['queue_oldest_age_seconds{queue=chapters}'] / 3600)).toBe(2);

    await app.ok('POST', '/resume');
    expect(await metricsOf(app, (samples) => samples['series{status=idle}'] === 1)).toMatchObject({
      'queue_oldest_age_seconds{queue=chapters}': 0,
      'service_up{service=publishing}': 1,
      'discovery_to_publication_seconds_bucket{le=3600}': 0,
      discovery_to_publication_seconds_count: 3,
    });
  });

  it('are those that the manual, the alert rules and the Grafana dashboard name', async () => {
    const { text } = await (await startApp()).call('GET', '/metrics');
    const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
    const manual = read('docs/monitoring.md');
    const queries = read('deploy/prometheus/alerts.yml') + read('deploy/grafana/dashboard.json');
    const served = [...text.matchAll(/^# TYPE scraper_worker_(\w+)/gm)].map(([, name]) => name);
    const listed = [...manual.matchAll(/^\| `(\w+)` +\| (?:counter|gauge|histogram)/gm)].map(([, name]) => name);
    const used = [...queries.matchAll(/scraper_worker_(\w+?)(?:_bucket)?\b/g)].map(([, name]) => name);
    expect(listed.sort()).toEqual(served.sort());
    expect(served).toEqual(expect.arrayContaining(used));
  });
});

describe('/events', () => {
  it('carries the webhook types and progress, and nothing internal', async () => {
    const { app, upstream } = await startWithUpstream();
    const { response, events } = await listen(app);
    expect(response.headers.get('content-type')).toBe('text/event-stream');
    const series = upstream.addSeries({ slug: 'live', chapters: [1, 2] });
    await app.sync({ ...series.body, series_title: 'Salt and Crow' });
    await syncJob(app, series.body);
    const latest = (type) => events().findLast(({ name }) => name === type)?.data;
    await until('the last progress', () => latest('job.progress')?.status === 'completed');
    expect(latest('progress')).toMatchObject({
      series_title: 'Salt and Crow',
      status: 'idle',
      sync_progress: { completed: 2 },
    });
    const others = events().filter(({ name }) => !name.endsWith('progress'));
    expect(others.map(({ type }) => type)).toEqual(['chapter.published', 'chapter.published', 'job.completed']);
  });

  it('forgets a client that leaves, and holds up no shutdown for one that stays', async () => {
    const app = await startApp();
    const listeners = () => app.get(Events).live.listenerCount('event');
    const staying = await listen(app);
    const before = listeners();
    const leaving = await listen(app);
    expect(listeners()).toBe(before + 1);
    leaving.leave();
    await until('the client to be forgotten', () => listeners() === before);
    await app.stop();
    await staying.ended;
  });
});

describe('/overview', () => {
  it("shows what is being fetched, the time left, and the day's counts", async () => {
    const { app, upstream } = await startWithUpstream({ DEFAULT_CHAPTERS_PER_MANGA: 1 });
    const release = holdCalls((call) => is.zip(call) && call.body.chapterNumber === '3');
    const id = await app.register(upstream.addSeries({ slug: 'shown', chapters: range(1, 4) }).body);
    await untilCalls(is.zip, 3);
    await app.waitFor(id, ({ sync_progress }) => sync_progress.completed === 2);
    const { syncing, days } = await app.ok('GET', '/overview');
    expect(syncing).toMatchObject([
      { id, chapters_in_flight: [3], seconds_left: expect.any(Number), sync_progress: { total: 4 } },
    ]);
    expect([days.length, days.reduce((sum, { published }) => sum + published, 0)]).toEqual([30, 2]);
    release();
    await app.waitForStatus(id);
    expect((await app.ok('GET', '/overview')).syncing).toEqual([]);
  });
});
