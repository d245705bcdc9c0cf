import { describe, expect, it } from '@jest/globals';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/common/time/clock.js';
import { startApp } from '../support/app.js';
import { range } from '../support/upstream.js';
import { callsTo, failCalls, moment } from '../support/world.js';
import { announce, gathered, ROUTE, subscribe, trouble } from './receiver.js';

const reply = { json: {} };
const GOTIFY = { format: 'gotify', path: '/gotify/message?token=hush', reply };
const TELEGRAM = { format: 'telegram', path: '/bot1:hush/sendMessage?chat_id=-100', reply };
const APPRISE = { format: 'apprise', path: '/notify/hush?tag=manga', reply };
const TITLE = '🐦 <b>*Crow*</b> @everyone [x](y)';
const LINE = `${TITLE}: chapter 1`;

const fromTelegram = (status, description, parameters = undefined) => ({
  status,
  json: { ok: false, error_code: status, description, parameters },
});

describe('a digest', () => {
  async function newsThenTrouble(options) {
    const app = await startApp();
    const receiver = await subscribe(app, options);
    await announce(app, [TITLE]);
    await gathered(app, receiver);
    await trouble(app);
    return gathered(app, receiver);
  }

  it('goes to Gotify as plain text, louder for trouble', async () => {
    const [news, outage] = await newsThenTrouble(GOTIFY);
    expect([news.path, news.query.get('token'), outage.body.priority]).toEqual(['/gotify/message', 'hush', 8]);
    expect(news.body).toEqual({
      title: 'scraper-worker',
      message: LINE,
      priority: 4,
      extras: { 'client::display': { contentType: 'text/plain' } },
    });
  });

  it('goes to Telegram with no markup, mention or preview, whatever the URL asks for', async () => {
    const path = `${TELEGRAM.path}&message_thread_id=7&parse_mode=HTML&text=mine`;
    const [news] = await newsThenTrouble({ ...TELEGRAM, path });
    expect([news.path, String(news.query)]).toEqual(['/bot1:hush/sendMessage', 'message_thread_id=7']);
    expect(news.body).toEqual({
      chat_id: '-100',
      text: LINE,
      entities: [{ type: 'code', offset: 17, length: 9 }],
      link_preview_options: { is_disabled: true },
    });
  });

  it('goes to Apprise as text in which no service finds a mention or a link', async () => {
    const [news, outage] = await newsThenTrouble(APPRISE);
    expect([news.path, news.query.get('tag'), outage.body.type]).toEqual(['/notify/hush', 'manga', 'failure']);
    expect(news.body).toEqual({
      title: 'scraper-worker',
      body: '🐦 <b>*Crow*</b> @\u200beveryone [x]\u200b(y): chapter 1',
      type: 'info',
      format: 'text',
    });
  });

  it('stays within each limit, and counts the rest', async () => {
    const app = await startApp();
    const receivers = [await subscribe(app, GOTIFY), await subscribe(app, TELEGRAM), await subscribe(app, APPRISE)];
    await announce(
      app,
      range(1, 100).map((number) => `${number} ${'塩🐦@a'.repeat(18)}`),
    );
    const texts = [];
    for (const receiver of receivers) {
      const [{ body }] = await gathered(app, receiver);
      texts.push(body.message ?? body.text ?? body.body);
    }
    for (const text of texts) expect(text).toMatch(/chapter 1\n… and \d+ more\.$/);
    expect(Buffer.byteLength(texts[0])).toBeLessThanOrEqual(8000);
    expect(texts[1].length).toBeLessThanOrEqual(4096);
    expect(texts[2].length).toBeLessThanOrEqual(1900);
  });
});

it('refuses a URL that its format cannot use, and shows one that it can', async () => {
  const app = await startApp();
  for (const [format, url, shown] of [
    ['gotify', 'https://gotify.example/message', '/message?token='],
    ['gotify', 'https://gotify.example/?token=hush', '/message?token='],
    ['telegram', 'https://telegram.example/bot1:hush/sendMessage', '?chat_id='],
    ['telegram', 'https://telegram.example/bot1:hush/getUpdates?chat_id=1', '/sendMessage'],
    ['apprise', 'https://apprise.example/cfg/hush', '/notify/'],
  ]) {
    const { status, json } = await app.call('POST', ROUTE, { format, url });
    expect([status, json.field, json.error]).toEqual([400, 'url', expect.stringContaining(shown)]);
    expect(json.error).not.toContain('hush');
  }
});

describe('a refusal', () => {
  const kept = { pending: 1, disabled: false };
  it.each([
    { to: GOTIFY, answer: { status: 401, json: { errorDescription: 'hush' } }, says: "Gotify's applications", ...kept },
    { to: TELEGRAM, answer: fromTelegram(401, 'Unauthorized: hush'), says: "the bot's token", ...kept },
    { to: TELEGRAM, answer: fromTelegram(400, 'Bad Request: chat not found'), says: 'knows no chat', ...kept },
    { to: TELEGRAM, answer: fromTelegram(400, 'hush', { migrate_to_chat_id: -1009 }), says: 'supergroup', ...kept },
    { to: TELEGRAM, answer: { status: 403, body: 'A proxy: hush' }, says: 'may not write', ...kept },
    {
      to: TELEGRAM,
      answer: fromTelegram(403, 'Forbidden: bot was blocked by the user'),
      says: 'was blocked',
      pending: 0,
      disabled: true,
    },
    { to: APPRISE, answer: { status: 204 }, says: 'nobody was told', ...kept },
    { to: APPRISE, answer: { status: 424, json: { error: 'hush' } }, says: 'not reach all', ...kept, pending: 0 },
  ])('by $to.format with $answer.status says "$says"', async ({ to, answer, says, pending, disabled }) => {
    const app = await startApp({ RETRY_DELAY_MS: HOUR_MS });
    const receiver = await subscribe(app, { ...to, reply: answer });
    await announce(app);
    await app.advance(10 * SECOND_MS);
    await receiver.waitFor(({ last_error }) => last_error);
    const view = await receiver.view();
    expect(view).toMatchObject({ last_error: expect.stringContaining(says), pending, disabled });
    expect(view.last_error).not.toContain('hush');
  });

  it('by Telegram is waited out for as long as it asks', async () => {
    const app = await startApp();
    const receiver = await subscribe(app, TELEGRAM);
    failCalls(receiver.gets, fromTelegram(429, 'Too Many Requests', { retry_after: 600 }), 1);
    await announce(app);
    await app.advance(10 * SECOND_MS);
    await receiver.waitFor(({ last_error }) => last_error);
    await app.advance(8 * MINUTE_MS);
    await moment();
    expect(callsTo(receiver.gets)).toHaveLength(1);
    await app.advance(3 * MINUTE_MS);
    await receiver.waitFor(({ pending }) => pending === 0);
  });
});
