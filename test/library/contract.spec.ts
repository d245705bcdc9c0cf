import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { PlainLibraryModule } from '../../examples/plain-library.module.js';
import { ServiceError } from '../../src/common/service-error.js';
import { Library } from '../../src/library/library.js';
import { UnusableArchiveError } from '../../src/sources/source.js';
import { startApp } from '../support/app.js';
import { png, samePages, strayFiles, writeZip } from '../support/files.js';
import { is, range, startUpstream } from '../support/upstream.js';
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
    loseZip: () => failCalls(is.upload, { status: 400, json: { error: 'Failed to download ZIP: HTTP 404' } }),
    becomeUnreadable: () => failCalls((call) => call.service === 'backend', { status: 503 }),
  },
  {
    kind: 'folder',
    startWith: () => startApp(),
    loseZip: () => failCalls(isZipDownload, { status: 404 }),
    becomeUnreadable: (app) => app.restart({ LIBRARY_PATH: join(app.folder, 'unmounted') }),
  },
  {
    kind: 'plain',
    startWith() {
      const shelf = tempFolder();
      return startApp({ LIBRARY_PATH: shelf }, { modules: [PlainLibraryModule.at(shelf)] });
    },
    loseZip: () => failCalls(isZipDownload, { status: 404 }),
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
  const publish = async (number) => {
    const staged = await stage(number);
    return staged.commit().finally(staged.discard);
  };
  const list = async (of = series) => (await library.listChapters(of, signal)).chapters;
  return { app, library, series, other, archive, stage, publish, list };
}

describe.each(LIBRARIES)('the $kind library', ({ kind, loseZip, becomeUnreadable }) => {
  it('lists and finds what was committed, under the id that it gave, for that series alone', async () => {
    const { library, series, other, publish, list } = await start(kind);
    expect([library.kind, await list()]).toEqual([kind, []]);
    const chapters = [];
    for (const number of [0, 1, 10.5]) chapters.push({ number, id: await publish(number) });

    expect((await list()).sort((a, b) => a.number - b.number)).toEqual(chapters);
    for (const chapter of chapters) expect(await library.find(series, chapter.number, signal)).toEqual(chapter);
    expect(await library.find(series, 10, signal)).toBeNull();
    expect([await list(other), await library.find(other, 1, signal)]).toEqual([[], null]);
  });

  it('shows nothing of a chapter that is staged, and keeps nothing of one that is discarded', async () => {
    const { app, library, series, stage, list } = await start(kind);
    const staged = await stage(1);
    expect([await list(), await library.find(series, 1, signal)]).toEqual([[], null]);
    await staged.discard();
    await staged.discard();
    expect([await list(), strayFiles(app.env.LIBRARY_PATH)]).toEqual([[], []]);
  });

  it('can stage a chapter again, and then holds it once', async () => {
    const { app, stage, publish, list } = await start(kind);
    await stage(1);
    await publish(1);
    expect([await list(), strayFiles(app.env.LIBRARY_PATH)]).toMatchObject([[{ number: 1 }], []]);
  });

  it('asks for a new archive if this one lacks a page or has gone', async () => {
    const { stage, list } = await start(kind);
    await expect(stage(1, { pageCount: 4 })).rejects.toThrow(UnusableArchiveError);
    loseZip();
    await expect(stage(1)).rejects.toThrow(UnusableArchiveError);
    expect(await list()).toEqual([]);
  });

  it('stops staging when told to', async () => {
    const { library, series, archive } = await start(kind);
    const stopped = AbortSignal.abort(new Error('Stopped.'));
    await expect(library.stage(series, chapterOf(1), archive, stopped)).rejects.toThrow('Stopped.');
  });

  it('fails, and does not seem empty, when it cannot be read', async () => {
    const { app, series, publish } = await start(kind);
    await publish(1);
    await becomeUnreadable(app);
    await expect(app.get(Library).listChapters(series, signal)).rejects.toThrow(ServiceError);
    await expect(app.get(Library).find(series, 1, signal)).rejects.toThrow(ServiceError);
  });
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
