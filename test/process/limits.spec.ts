import { connect } from 'node:net';
import { expect, it } from '@jest/globals';
import { startApp } from '../support/app.js';
import { startProcess } from '../support/process.js';
import { startWordPressSite } from '../support/wordpress.js';
import { afterTest, until, world } from '../support/world.js';

it.each([
  ['/manga/import', '', 401],
  ['/manga/import', 'X-API-Key: wrong\r\n', 401],
  ['/webhooks/source', '', 401],
  ['/nowhere', '', 404],
])('answers a POST to %s with %j before its body has come', async (path, header, status) => {
  const app = await startApp();
  let reply = '';
  const socket = connect(new URL(app.url).port, '127.0.0.1').on('data', (data) => (reply += data));
  afterTest(() => socket.destroy());
  socket.write(
    `POST ${path} HTTP/1.1\r\nHost: localhost\r\n${header}Content-Type: application/json\r\nContent-Length: 900\r\n\r\n{`,
  );
  expect(await until('a reply', () => reply)).toContain(`HTTP/1.1 ${status} `);
});

it('logs wrong keys once, and never the key', async () => {
  const app = await startApp();
  for (let tries = 0; tries < 5; tries++) await app.call('GET', '/manga', undefined, { 'x-api-key': 'guess' });
  expect(app.logs.filter((line) => /wrong key|guess/.test(line))).toEqual([
    expect.stringMatching(/^1 request.* had a wrong key/),
  ]);
});

it('reads four pages of 7 MB in a heap of 256 MB', async () => {
  const sites = [
    await startWordPressSite(world, { theme: 'madara' }),
    await startWordPressSite(world, { theme: 'madara', host: '127.0.0.3' }),
  ];
  const urls = sites.flatMap((site) =>
    ['a', 'b'].map((slug) => site.addSeries({ slug, title: slug + site.domain, chapters: [1] }).url),
  );
  const filler =
    `<div>${'<p class="a"><b>some text</b> more</p>'.repeat(1000)}</div>`.repeat(130) +
    '<!--'.padEnd(2_000_000) +
    '-->';
  const pages = new Map();
  for (const url of urls) pages.set(url, (await (await fetch(url)).text()).replace('<footer>', `${filler}<footer>`));
  world.fault = ({ url }) => (pages.has(url.href) ? { body: pages.get(url.href) } : undefined);

  const server = await startProcess({
    PRIVATE_SOURCE_HOSTS: '127.0.0.2,127.0.0.3',
    NODE_OPTIONS: '--max-old-space-size=256',
  });
  await server.ok('POST', '/manga/bulk', { manga: urls.map((url) => ({ manga_url: url })) });
  await until(
    () => `the chapters. ${server.output.slice(-500)}`,
    () => server.books().length === 4,
  );
});
