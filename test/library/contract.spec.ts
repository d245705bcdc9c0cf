import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { PlainLibraryModule } from '../../examples/plain-library.module.js';

import { Library } from '../../src/library/library.js';
import { libraryContract } from '../../src/testing.js';
import { startApp } from '../support/app.js';
import { png, samePages, strayFiles, writeZip } from '../support/files.js';
import { range, startUpstream } from '../support/upstream.js';
import { failCalls, tempFolder, world } from '../support/world.js';

const { signal } = new AbortController();
const isZipDownload = (call) => call.path.startsWith('/zips/');
const chapterOf = (number) => ({
  number,
  title: `Chapter ${number}`,
  url: `https://comics.example/${number}/`,
  groups: [],
  language: 'en',
  releasedAt: null,
  replaces: false,
});

const LIBRARIES = [
  {
    kind: 'site',
    startWith: (upstream) => startApp(upstream.env),
    becomeUnreadable: () => failCalls((call) => call.service === 'backend', { status: 503 }),
  },
  {
    kind: 'folder',
    startWith: () => startApp(),
    becomeUnreadable: (app) => renameSync(app.env.LIBRARY_PATH, join(app.folder, 'unmounted')),
  },
  {
    kind: 'plain',
    startWith() {
      const shelf = tempFolder();
      return startApp({ LIBRARY_PATH: shelf, PLAIN_LIBRARY_PATH: shelf }, { modules: [PlainLibraryModule] });
    },
    becomeUnreadable: (app) => renameSync(app.env.LIBRARY_PATH, join(app.folder, 'unmounted')),
  },
];

async function start(kind) {
  const upstream = await startUpstream(world);
  const app = await LIBRARIES.find((one) => one.kind === kind).startWith(upstream);
  const library = app.get(Library);
  const [series, other] = ['crow', 'raven'].map((slug) => {
    const { mangaId, url } = upstream.addSeries({ slug, chapters: [] });
    return { mangaId, url, title: slug, language: 'en', folder: null, details: null };
  });
  const archive = { url: `${upstream.env.SCRAPER_BASE_URL}/zips/any.zip`, pageCount: 3 };
  const stage = (number, changes = {}) => library.stage(series, chapterOf(number), { ...archive, ...changes }, signal);
  return { app, mangaIds: [series.mangaId, other.mangaId], stage };
}

describe.each(LIBRARIES)('the $kind library', ({ kind, becomeUnreadable }) => {
  it.each(
    libraryContract(async () => {
      const { app, mangaIds } = await start(kind);
      expect(app.get(Library).kind).toBe(kind);
      return {
        app,
        mangaIds,
        becomeUnreadable: () => becomeUnreadable(app),
        leftovers: () => strayFiles(app.env.LIBRARY_PATH),
      };
    }),
  )('$name', ({ run }) => run());
});

describe("the scraper's ZIP, on its way into a folder", () => {
  const pages = range(1, 12).map((page) => png(`page ${page}`));

  it('has its pages put in order and named for what they are', async () => {
    const { app, stage } = await start('folder');
    const entries = pages.map((page, index) => [`${index + 1}.jpg`, page]).toReversed();
    failCalls(isZipDownload, { body: writeZip([...entries, ['__MACOSX/._1.jpg', Buffer.from('x')]]) });
    await (await stage(1, { pageCount: 12 })).commit();
    const [book] = app.books();
    expect([book.names[0], samePages(book.pages, pages)]).toEqual(['0001.png', true]);
  });

  it.each([
    { name: 'is HTML', body: () => '<html>Expired</html>', error: /unusable/ },
    { name: 'has a page that is no image', body: () => writeZip([['1.png', Buffer.from('<html>')]]), error: /Page 1/ },
    { name: 'names a file outside itself', body: () => writeZip([['../1.png', pages[0]]]), error: /unusable/ },
    { name: 'has a page over 50 MB', body: () => writeZip([['1.png', Buffer.alloc(51 * 2 ** 20)]]), error: /50 MB/ },
  ])('is refused if it $name', async ({ body, error }) => {
    const { app, stage } = await start('folder');
    failCalls(isZipDownload, { body: body() });
    await expect(stage(1, { pageCount: 1 })).rejects.toThrow(error);
    expect(app.books()).toEqual([]);
  });
});
