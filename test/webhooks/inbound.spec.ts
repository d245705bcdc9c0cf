import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { batchJob, isBatch } from '../jobs/job.js';
import { startWithUpstream } from '../support/app.js';
import { untilAtRest } from '../support/rest.js';
import { is } from '../support/upstream.js';
import { callsTo, holdCalls, until, untilCalls } from '../support/world.js';
import { signatureOf } from './signature.js';

const secretOf = (text) => `whsec_${btoa(text.padEnd(32, '.'))}`;
const SECRET = secretOf('ours');

async function start(settings = {}) {
  const { upstream, app } = await startWithUpstream(settings);
  return { upstream, app, series: upstream.addSeries({ slug: 'pushed', chapters: [1] }) };
}

function signed(body, { secret = SECRET, ageSeconds = 0 } = {}) {
  const timestamp = Math.floor(Date.now() / 1000) - ageSeconds;
  const signature = signatureOf(secret, 'msg_1', timestamp, body);
  return { 'webhook-id': 'msg_1', 'webhook-timestamp': timestamp, 'webhook-signature': signature };
}

describe('a signature', () => {
  it('must be ours, of the very bytes, and recent, and opens only the hooks', async () => {
    const { app, series } = await start({ WEBHOOK_SECRET: SECRET });
    await app.sync(series.body);
    series.release(2);
    const body = `{ "manga_url" : "${series.url}", "title": "塩" }`;
    const send = async (headers, path = '/webhooks/source') => (await app.call('POST', path, body, headers)).status;
    for (const headers of [
      {},
      signed(JSON.stringify(JSON.parse(body))),
      signed(body, { secret: secretOf('theirs') }),
      signed(body, { ageSeconds: 600 }),
      signed(body, { ageSeconds: -600 }),
      { ...signed(body), 'webhook-signature': 'v1,' },
    ]) {
      expect(await send(headers)).toBe(401);
    }
    for (const path of ['/webhooks/subscriptions', '/manga']) expect(await send(signed(body), path)).toBe(401);
    expect(series.published()).toEqual([1]);

    const headers = signed(body);
    expect(await send({ ...headers, 'webhook-signature': `v1,b2xk ${headers['webhook-signature']}` })).toBe(202);
    await until('the new chapter', () => series.rows.length === 2);
  });

  it('opens nothing while there is no secret, and ping needs none', async () => {
    const { app } = await start();
    const body = '{"jobId":"1"}';
    expect((await app.call('POST', '/webhooks/scraper', body, signed(body, { secret: '' }))).status).toBe(401);
    expect(await app.call('POST', '/webhooks/ping', undefined, {})).toMatchObject({
      status: 200,
      json: { success: true },
    });
  });
});

describe('a hint', () => {
  it('that comes during a scan brings one more', async () => {
    const { app, series } = await start();
    const release = holdCalls((call) => call.service === 'backend');
    const id = await app.register(series.body);
    await untilCalls((call) => call.service === 'backend');
    series.release(2);
    for (const hint of [{ manga_id: series.mangaId }, { manga_url: series.url.slice(0, -1) }]) {
      await app.ok('POST', '/webhooks/source', hint);
    }
    release();
    await app.waitForStatus(id);
    expect([series.published(), callsTo(is.list).length]).toEqual([[1, 2], 2]);
  });

  it('is refused only if it names nothing that could be looked at', async () => {
    const { app, series } = await start();
    await app.update(await app.register(series.body), { blocked: true });
    for (const [hook, body, status] of [
      ['source', { manga_id: series.mangaId }, 409],
      ['source', { manga_url: 'https://comics.example/manga/unknown/' }, 404],
      ['source', { manga_id: 'unknown' }, 404],
      ['source', undefined, 400],
      ['source', 'null', 400],
      ['scraper', { status: 'completed' }, 400],
      ['scraper', { jobId: { id: 1 } }, 400],
      ['scraper', { jobId: 'unknown' }, 202],
      ['uploader', { job_id: 17 }, 202],
    ]) {
      expect([hook, body, (await app.call('POST', `/webhooks/${hook}`, body)).status]).toEqual([hook, body, status]);
    }
  });

  it('has a batch polled now, and is not believed', async () => {
    const { app, upstream } = await startWithUpstream(
      { BATCH_WORKER_INTERVAL_MS: HOUR_MS },
      { latency: { batch: Infinity } },
    );
    const series = upstream.addSeries({ slug: 'hooked', chapters: [1] });
    const job = await batchJob(app, series.body);
    await job.reaches('scrape_polling');
    const [scrape] = upstream.batches.values();
    const claim = { jobId: scrape.id, status: 'completed', result: { publicUrl: 'https://elsewhere.example/x.zip' } };
    await app.ok('POST', '/webhooks/uploader', claim);
    await untilAtRest();
    expect(callsTo(isBatch.scrapePoll)).toEqual([]);
    await app.ok('POST', '/webhooks/scraper', claim);
    expect(await job.waitFor(({ progress_pct }) => progress_pct > 0)).toMatchObject({
      status: 'scrape_polling',
      zip_url: null,
    });

    scrape.readyAt = 0;
    await app.ok('POST', '/webhooks/scraper', claim);
    expect((await job.reaches('upload_polling')).zip_url).toContain(scrape.id);
    const [, upload] = upstream.batches.values();
    upload.readyAt = 0;
    await app.ok('POST', '/webhooks/uploader', { job_id: upload.id });
    await job.reaches('completed');
  });
});
