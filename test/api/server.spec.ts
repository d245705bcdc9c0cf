import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, jest } from '@jest/globals';
import { Settings } from '../../src/config/settings.js';
import { Database } from '../../src/database/database.js';
import { createApp, startApp, startWithUpstream } from '../support/app.js';
import { is } from '../support/upstream.js';
import { API_KEY, holdCalls, until, untilCalls } from '../support/world.js';

const OPEN_ROUTES = /^\/($|health|docs|dashboard|archives|webhooks\/ping)/;
const statusOf = async (app, path, headers = {}) => (await app.call('GET', path, undefined, headers)).status;

async function routesOf(app) {
  const { paths } = (await app.call('GET', '/docs-json', undefined, {})).json;
  return Object.entries<any>(paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
}

it('documents a reply for every route', async () => {
  const app = await startApp();
  // Terminus documents its routes by a require() of Swagger, which jest cannot do.
  const routes = (await routesOf(app)).filter(({ path }) => !path.startsWith('/health'));
  expect(routes.map(({ path }) => path)).toEqual(expect.arrayContaining(['/manga/{id}', '/domains/{domain}']));
  const hasSchema = ({ responses }) =>
    Object.entries<any>(responses).some(([code, { content }]) => code < '300' && content);
  expect(routes.filter(({ operation }) => !hasSchema(operation)).map(({ path }) => path)).toEqual([]);
  expect(await statusOf(app, '/docs')).toBe(200);
});

it('closes every route but the open ones', async () => {
  const app = await startApp();
  const closed = (await routesOf(app)).filter(({ path }) => !OPEN_ROUTES.test(path));
  expect(closed.length).toBeGreaterThan(20);
  for (const { method, path } of closed) {
    for (const headers of [{}, { 'x-api-key': 'wrong' }, { authorization: 'Bearer ' }]) {
      const { status, json } = await app.call(method, path.replace(/\{\w+\}/g, 'x'), undefined, headers);
      expect([method, path, status, json.success]).toEqual([method, path, 401, false]);
    }
  }
});

it('takes any of its keys, in either header', async () => {
  const app = await startApp({ ADMIN_API_KEY: 'old-key, new-key' });
  expect(await statusOf(app, '/manga', { 'x-api-key': 'old-key' })).toBe(200);
  expect(await statusOf(app, '/manga', { authorization: 'Bearer new-key' })).toBe(200);
  expect(await statusOf(app, '/manga', { 'x-api-key': 'old-key, new-key' })).toBe(401);
});

it('makes a key if it is given none, and keeps it private across restarts', async () => {
  const app = await startApp({ ADMIN_API_KEY: '' });
  const file = join(dirname(app.get(Settings).databasePath), 'admin-api-key');
  const key = readFileSync(file, 'utf8').trim();
  await app.restart();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect([await statusOf(app, '/manga', { 'x-api-key': key }), await statusOf(app, '/manga')]).toEqual([200, 401]);
});

it('lets only the listed origins call from a page', async () => {
  const app = await startApp({ CORS_ORIGINS: 'https://reader.example/' });
  const allowed = async (origin) => {
    const { headers } = await app.call('OPTIONS', '/manga/x', undefined, {
      origin,
      'access-control-request-method': 'PUT',
    });
    return headers.get('access-control-allow-origin');
  };
  expect([await allowed('https://reader.example'), await allowed('https://other.example')]).toEqual([
    'https://reader.example',
    null,
  ]);
  await app.restart({ CORS_ORIGINS: '' });
  expect(await allowed('https://reader.example')).toBeNull();
});

it('shows its health to anyone, with no URL, title or key', async () => {
  const { upstream, app } = await startWithUpstream({ START_PAUSED: true });
  await app.sync(upstream.addSeries({ slug: 'secret-title', chapters: [1, 2] }).body, 'syncing');
  const { status, json, text } = await app.call('GET', '/health', undefined, {});
  expect([status, json.status]).toEqual([200, 'ok']);
  expect(json.details).toMatchObject({
    database: { status: 'up' },
    workers: { scanner: {}, processor: {} },
    queue: { series: { syncing: 1 }, chapters: { pending: 2 } },
    services: { publishing: { state: 'paused' }, uploader: { state: 'up' } },
  });
  expect(text).not.toMatch(new RegExp(`secret-title|example|http|uploader-key|${API_KEY}`));
});

it('is alive but not ready while the database is unreachable', async () => {
  const app = await startApp();
  const probes = () => Promise.all(['/health/live', '/health/ready', '/health'].map((path) => statusOf(app, path)));
  expect(await probes()).toEqual([200, 200, 200]);
  jest.spyOn(app.get(Database), 'ping').mockRejectedValue(new Error('Gone.'));
  expect(await probes()).toEqual([200, 503, 503]);
});

it('is not ready once shutdown has begun, and finishes what is in flight', async () => {
  const { upstream, app } = await startWithUpstream({ SHUTDOWN_TIMEOUT_MS: 20_000 });
  const series = upstream.addSeries({ slug: 'last', chapters: [1] });
  const release = holdCalls(is.upload);
  await app.register(series.body);
  await untilCalls(is.upload);
  const stopped = app.stop();
  await until('the probe to fail', async () => (await statusOf(app, '/health/ready')) === 503);
  release();
  await stopped;
  expect(series.published()).toEqual([1]);
});

it('names the setting when its port is taken', async () => {
  const { port } = new URL((await startApp()).url);
  await expect((await createApp({ PORT: port })).start()).rejects.toThrow(/PORT: cannot listen/);
});
