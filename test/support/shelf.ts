// The app with the folder library and a simulated MangaDex, for tests of what becomes of files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startApp } from './app.js';
import { listFiles, png, writeZip } from './files.js';
import { startMangaDex } from './mangadex.js';
import { world } from './world.js';

export const isPage = ({ service }) => service === 'mangadex-images';

/** Another tool's archive, with these elements in its ComicInfo.xml. */
export const theirs = (xml = '') =>
  writeZip([
    ['1.png', png('theirs')],
    ['ComicInfo.xml', Buffer.from(`<ComicInfo>${xml}</ComicInfo>`)],
  ]);

export async function startShelf(chapters, settings = {}) {
  const mangadex = await startMangaDex(world, { rateLimits: false });
  const app = await startApp({ ...mangadex.env, ...settings });
  const series = mangadex.addSeries({ title: 'Crow', chapters });
  const library = app.env.LIBRARY_PATH;
  return {
    mangadex,
    app,
    series,
    library,
    sync: (options = {}) => app.sync({ manga_url: series.url, ...options }),
    archives: () =>
      listFiles(library)
        .filter((path) => path.endsWith('.cbz'))
        .sort(),
    place(path, content = theirs()) {
      mkdirSync(dirname(join(library, path)), { recursive: true });
      writeFileSync(join(library, path), content);
    },
  };
}
