import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { Database } from '../../src/database/database.js';
import { sql } from '../../src/database/sql.js';
import { Delivery } from '../../src/events/outbox.entities.js';
import { startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { callsTo, until, untilCalls, world } from '../support/world.js';

/** Every upload fails. `novu.reply` may answer for Novu. */
async function start(settings = {}, chapters = [1]) {
  const { upstream, app } = await startWithUpstream(async (services) => ({
    ...(await services.startNovu()),
    MAX_TASK_RETRIES: 0,
    ...settings,
  }));
  const novu = { reply: undefined };
  world.fault = (call) => (is.upload(call) ? { status: 500 } : is.novu(call) ? novu.reply : undefined);
  return { upstream, app, novu, series: upstream.addSeries({ slug: 'doomed', chapters }) };
}

async function triggersOnceNoneIsOwed(app) {
  await until(
    'no trigger to be owed',
    async () => !(await app.get(Database).read.exists(Delivery, sql`listener_id = 'novu'`)),
  );
  return callsTo(is.novu);
}

describe('Novu', () => {
  it('hears of the third failure in a row, and then once per cooldown, across a restart', async () => {
    const { app, series } = await start({ API_URL: 'https://worker.example/sync' }, range(1, 6));
    const { id } = await app.sync(series.body, 'error');
    await app.rescan(id, 'error');
    expect(await triggersOnceNoneIsOwed(app)).toEqual([]);

    const { failed_tasks } = await app.rescan(id, 'error');
    const [{ path, headers, body }] = await triggersOnceNoneIsOwed(app);
    expect([path, headers.authorization]).toEqual(['/v1/events/trigger', 'ApiKey novu-key']);
    expect(body).toEqual({
      name: 'manga-sync-failed',
      to: { subscriberId: 'operators' },
      transactionId: headers['idempotency-key'],
      payload: {
        manga_id: series.mangaId,
        series_title: 'doomed',
        failure_type: 'sync_failed',
        error_message: expect.stringMatching(/6 chapter\(s\) failed.*uploader/),
        consecutive_failures: 3,
        source_chapter_count: 6,
        backend_chapter_count: 0,
        sync_progress: { total: 6, completed: 0, failed: 6 },
        failed_tasks: failed_tasks.slice(0, 5),
        dashboard_url: `https://worker.example/sync/#/series/${id}`,
        retry_url: `https://worker.example/sync/manga/${id}/retry`,
      },
    });

    await app.restart();
    await app.rescan(id, 'error');
    expect(await triggersOnceNoneIsOwed(app)).toHaveLength(1);
    app.clock.advance(HOUR_MS);
    await app.rescan(id, 'error');
    expect(await triggersOnceNoneIsOwed(app)).toHaveLength(2);
  });

  it('hears of each series, and of a failed scan', async () => {
    const { app, upstream, series } = await start({ NOTIFY_AFTER_FAILURES: 1 });
    const unknown = upstream.addSeries({ slug: 'unknown', chapters: [1] });
    upstream.published.delete(unknown.mangaId);
    for (const { body } of [series, unknown]) await app.sync(body, 'error');
    const types = (await triggersOnceNoneIsOwed(app)).map(({ body }) => body.payload.failure_type);
    expect(types).toEqual(['sync_failed', 'scan_failed']);
  });

  it('is not believed when its 201 is a refusal, and gets the same trigger again', async () => {
    const { app, novu, series } = await start({ NOTIFY_AFTER_FAILURES: 1 });
    novu.reply = { status: 201, json: { data: { acknowledged: true, status: 'trigger_not_active' } } };
    await app.sync(series.body, 'error');
    await untilCalls(is.novu, 2);
    const stateOfNovu = async () => (await app.ok('GET', '/overview')).services.find(({ key }) => key === 'novu');
    expect(await stateOfNovu()).toMatchObject({
      state: 'down',
      detail: 'Novu refused the trigger: trigger_not_active',
    });
    novu.reply = undefined;
    const sent = (await triggersOnceNoneIsOwed(app)).map(({ headers, raw }) => headers['idempotency-key'] + raw);
    expect([new Set(sent).size, (await stateOfNovu()).state]).toEqual([1, 'up']);
  });

  it.each([401, 422])('is not asked again after a %i, and its key stays out of the log', async (status) => {
    const { app, novu, series } = await start({ NOTIFY_AFTER_FAILURES: 1 });
    novu.reply = { status, json: { message: 'Refused with novu-key' } };
    await app.sync(series.body, 'error');
    expect(await triggersOnceNoneIsOwed(app)).toHaveLength(1);
    expect(app.logs.join()).toContain('Refused with');
    expect(app.logs.join()).not.toContain('novu-key');
  });
});
