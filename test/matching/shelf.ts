// MangaDex, two sites and a library with other tools' folders, for the tests of searching and matching.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startApp } from '../support/app.js';
import { png, writeZip } from '../support/files.js';
import { startMangaDex } from '../support/mangadex.js';
import { startWordPressSite } from '../support/wordpress.js';
import { API_KEY, until, world } from '../support/world.js';

export function cbz(fields = {}) {
  const xml = Object.entries(fields).map(([name, value]) => `<${name}>${value}</${name}>`);
  return writeZip([
    ['1.png', png('theirs')],
    ['ComicInfo.xml', Buffer.from(`<ComicInfo>${xml.join('')}</ComicInfo>`)],
  ]);
}

export async function startShelf(settings = {}) {
  const dex = await startMangaDex(world, { rateLimits: false });
  const madara = await startWordPressSite(world, { theme: 'madara' });
  const themesia = await startWordPressSite(world, { theme: 'themesia', host: '127.0.0.3' });
  const app = await startApp({ ...dex.env, PRIVATE_SOURCE_HOSTS: '127.0.0.1,127.0.0.2,127.0.0.3', ...settings });
  const show = (id) => app.ok('GET', `/matches/${id}?page_size=100`);
  const ended = (id) => until('the match to end', async () => (await show(id)).status === 'done' && show(id));
  return {
    dex,
    madara,
    themesia,
    app,
    show,
    ended,
    know: (site) => app.ok('PUT', `/domains/${site.domain}`, { site_url: site.origin }),
    registry: async () => (await app.ok('GET', '/manga?page_size=100&sort=series_title')).manga,
    place(files) {
      for (const [path, content] of Object.entries<any>(files)) {
        mkdirSync(dirname(join(app.env.LIBRARY_PATH, path)), { recursive: true });
        writeFileSync(join(app.env.LIBRARY_PATH, path), content);
      }
    },
    async match(body) {
      const type = Buffer.isBuffer(body) ? 'application/octet-stream' : 'application/json';
      const { status, text, data } = await app.call('POST', '/matches', body, {
        'x-api-key': API_KEY,
        'content-type': type,
      });
      if (status !== 202) throw new Error(text);
      const match = await ended(data.id);
      return {
        ...match,
        confidences: Object.fromEntries(match.rows.map((row) => [row.title, row.confidence])),
        row: (title) => match.rows.find((row) => row.title === title),
        apply: (choices = undefined) => app.ok('POST', `/matches/${data.id}/apply`, { choices }),
      };
    },
  };
}
