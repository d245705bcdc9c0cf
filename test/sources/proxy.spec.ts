import { describe, expect, it } from '@jest/globals';
import { Settings } from '../../src/config/settings.js';
import { startApp, startWithUpstream } from '../support/app.js';
import { startMangaDex } from '../support/mangadex.js';
import { startProxy } from '../support/proxies.js';
import { world } from '../support/world.js';
import { HOST, madaraRows, madaraSeries, servePages, startSeries, startSource } from './html-source.js';

const through = (SOURCE_PROXY_URL, rest = {}) => startSource({ environment: { SOURCE_PROXY_URL, ...rest } });

describe.each(['http', 'socks5'])('a %s proxy', (protocol) => {
  it('carries pages and images, with its login', async () => {
    const [{ url, asked }, series] = [await startProxy(protocol, 'guest:p@ss'), await startSeries()];
    expect(await (await through(url)).pages(series.chapters[0].url)).toHaveLength(3);
    expect(new Set(asked)).toEqual(new Set([HOST]));
  });

  it('takes a password with a percent sign, as it is typed', async () => {
    const [{ url }, series] = [await startProxy(protocol, 'guest:100%'), await startSeries()];
    const source = await through(url.replace(/:100.*@/, ':100%@'));
    expect(await source.pages(series.chapters[0].url)).toHaveLength(3);
  });

  it('is asked for a tunnel to an https site', async () => {
    const { url, asked } = await startProxy(protocol);
    const origin = await servePages({});
    // The site does not speak TLS, so the handshake is as far as it can get.
    await expect((await through(url)).list(origin.replace('http', 'https'))).rejects.toThrow(/SSL|TLS|packet|version/i);
    expect(asked).toEqual([HOST]);
  });

  it('is named when it fails, without its password, and nothing goes round it', async () => {
    const [{ url }, series] = [await startProxy(protocol, 'guest:right'), await startSeries()];
    const error = await (await through(url.replace('right', 'wrong'))).list(series.url).catch((thrown) => thrown);
    expect(error.message).toContain('through the proxy');
    expect([error.message.includes('wrong'), world.calls]).toEqual([false, []]);
  });

  it.each(['127.0.0.4', 'localhost'])('is not asked for the private address %s', async (host) => {
    const { url, asked } = await startProxy(protocol);
    const origin = await servePages({ '/s/': { status: 302, headers: { location: `http://${host}:1/` } } });
    await expect((await through(url)).list(`${origin}/s/`)).rejects.toThrow(/PRIVATE_SOURCE_HOSTS/);
    expect(asked).not.toContain(host);
  });
});

it('leaves names to a socks5h proxy', async () => {
  const { url, asked } = await startProxy('socks5h');
  const origin = await servePages({ '/s/': madaraSeries(madaraRows(1)) });
  expect((await (await through(url)).list(`${origin.replace(HOST, 'comics.example')}/s/`)).chapters).toHaveLength(1);
  expect(new Set(asked)).toEqual(new Set(['comics.example']));
});

it.each([
  [{ NO_PROXY: 'other.example, 127.0.0.20' }, true],
  [{ NO_PROXY: `other.example, ${HOST}` }, false],
  [{ no_proxy: '127.0.0.0/8' }, false],
  [{ NO_PROXY: '*' }, false],
  [{ SOURCE_PROXY_URL: 'off' }, false],
])("takes the system's proxy, with %j: %s", async (settings, isUsed) => {
  const [{ url, asked }, series] = [await startProxy('http'), await startSeries()];
  await (await startSource({ environment: { http_proxy: url.replace('http://', ''), ...settings } })).list(series.url);
  expect(asked.length > 0).toBe(isUsed);
});

it("starts despite a system's proxy that it cannot use, but not with a bad one of its own", () => {
  expect(Settings.from({ HTTPS_PROXY: 'socks4://proxy.example' }).sourceProxy).toMatchObject({ url: null });
  expect(() => Settings.from({ SOURCE_PROXY_URL: 'socks4://proxy.example' })).toThrow(/SOURCE_PROXY_URL must be/);
});

it("carries every request to MangaDex, and none to the site's own services", async () => {
  const { url, asked } = await startProxy('http');
  const { upstream, app: site } = await startWithUpstream({ SOURCE_PROXY_URL: url });
  await site.sync(upstream.addSeries({ slug: 'direct', chapters: [1] }).body);
  expect(asked).toEqual([]);

  world.calls.length = 0;
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const app = await startApp({ ...mangadex.env, SOURCE_PROXY_URL: url });
  await app.sync({ manga_url: mangadex.addSeries({ title: 'Crow', chapters: [1], cover: true }).url });
  const toMangaDex = world.calls.filter(({ service }) => service.startsWith('mangadex'));
  expect(toMangaDex.length).toBeGreaterThan(5);
  expect(asked.length).toBeGreaterThanOrEqual(toMangaDex.length);
});
