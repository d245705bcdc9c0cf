import { existsSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { Database } from '../../src/database/database.js';
import { WriteScope } from '../../src/database/write-scope.js';
import { BookIndex } from '../../src/library/folder/book-index.js';
import { FolderCatalogue } from '../../src/library/folder/folder-catalogue.js';
import { folderRepository } from '../../src/library/folder/folder.repository.js';
import { SeriesFiles } from '../../src/library/folder/series-files.js';
import { listFiles, strayFiles } from '../support/files.js';
import { isPage, startShelf } from '../support/shelf.js';
import { callsTo, holdCalls, until, untilCalls, world } from '../support/world.js';

const TARGET = 'Shelf/Crow';
const inFolder = (folder, numbers) => numbers.map((number) => `${folder}/Crow Ch. 000${number}.cbz`);

async function start(options = {}) {
  const shelf = await startShelf([1, 2], { MAX_TASK_RETRIES: 0 });
  const detail = await shelf.sync(options);
  world.calls.length = 0;
  const move = (folder = TARGET) => shelf.app.call('POST', `/manga/${detail.id}/move`, { folder });
  return { ...shelf, ...detail, move };
}

it('moves a folder with all its files, and fetches only what is new', async () => {
  const { app, series, id, library, move, archives, size_bytes } = await start({ folder: 'Old/Crow' });
  expect(await move()).toMatchObject({ status: 200, data: { from: 'Old/Crow', to: TARGET } });
  const moved = { folder: TARGET, library_folder: TARGET, backend_chapter_count: 2, status: 'idle', size_bytes };
  expect(await app.detail(id)).toMatchObject(moved);
  expect([listFiles(library).includes(`${TARGET}/series.json`), existsSync(join(library, 'Old'))]).toEqual([
    true,
    false,
  ]);

  expect((await move()).data).toEqual({ from: TARGET, to: TARGET });
  expect((await move('shelf/CROW')).data).toEqual({ from: TARGET, to: 'Shelf/CROW' });
  series.release(3);
  await app.rescan(id);
  expect([archives(), callsTo(isPage).length]).toEqual([inFolder('Shelf/CROW', [1, 2, 3]), 3]);
});

it('refuses a place where files would be lost, mixed or unseen, and leaves all as it was', async () => {
  const { app, mangadex, id, library, move, place } = await start();
  await app.sync({ manga_url: mangadex.addSeries({ title: 'Owl', chapters: [1] }).url });
  const paused = mangadex.addSeries({ title: 'Bat', chapters: [1] });
  const unscanned = await app.register({ manga_url: paused.url, auto_sync_enabled: false, folder: 'Later' });
  place('Full/Chapter 1.cbz');
  const before = listFiles(library);
  const refusals = {
    full: /is there already/,
    'Full/Chapter 1.cbz/Crow': /ENOTDIR/,
    'Owl/Crow': /inside "Owl"/,
    later: /That is "Later"/,
    'Crow/Crow': /inside it/,
    '.hidden/Crow': /Readers pass over/,
  };
  for (const [folder, reason] of Object.entries(refusals)) {
    const { status, json } = await move(folder);
    expect([folder, status, JSON.stringify(json).replaceAll('\\', '')]).toEqual([
      folder,
      409,
      expect.stringMatching(reason),
    ]);
  }
  expect([(await move('../Crow')).status, (await move(null)).status]).toEqual([400, 400]);
  expect((await app.call('POST', `/manga/${unscanned}/move`, { folder: 'Free' })).status).toBe(409);
  expect(listFiles(library)).toEqual(before);
  expect(await app.rescan(id)).toMatchObject({ folder: null, library_folder: 'Crow' });
});

it.each([false, true])('finishes a move that a crash cut, with the folder renamed: %s', async (wasRenamed) => {
  const { app, id, manga_id, library, archives } = await start({ folder: 'Crow' });
  const begin = async (tx) => folderRepository.beginMove(tx, await folderRepository.folderOf(tx, manga_id), TARGET);
  await app.get(Database).write(begin, WriteScope.everything);
  await app.stop();
  mkdirSync(join(library, 'Shelf'));
  if (wasRenamed) renameSync(join(library, 'Crow'), join(library, TARGET));
  await app.start();
  expect(await app.rescan(id)).toMatchObject({ folder: TARGET, library_folder: TARGET, backend_chapter_count: 2 });
  expect([archives(), callsTo(isPage)]).toEqual([inFolder(TARGET, [1, 2]), []]);
});

// Each row names a step of a scan or a chapter, and the move comes just before it.
it.each([
  ['the folder is listed', BookIndex, 'list', 1],
  ['the library is checked', BookIndex, 'holding', 1],
  ['the part is begun', FolderCatalogue, 'make', 1],
  ['the part is committed', SeriesFiles, 'lacksCover', 2],
  ['the part gets its name', BookIndex, 'holding', 2],
  ['the file is noted', BookIndex, 'add', 1],
])('loses and repeats nothing if it comes before %s', async (_step, provider, method, turn) => {
  const { app, series, id, library, move, archives } = await start({ folder: 'Crow' });
  const target = app.get(provider);
  const original = target[method].bind(target);
  let [calls, moved] = [0, undefined];
  target[method] = async (...given) => {
    if (++calls === turn) moved = await move();
    return original(...given);
  };
  series.release(3);
  await app.rescan(id);
  expect([moved?.status, archives(), callsTo(isPage).length]).toEqual([200, inFolder(TARGET, [1, 2, 3]), 3]);
  // A chapter is tidied up after, once its arrival has been stored.
  await until('the old folder to go', () => !existsSync(join(library, 'Crow')));
  expect(strayFiles(library)).toEqual([]);
});

it('is not undone by a scan that began with the old option', async () => {
  const { app, id, move, archives } = await start({ folder: 'Crow' });
  const isList = ({ path }) => path.includes('/feed');
  const release = holdCalls(isList);
  const scan = app.rescan(id);
  await untilCalls(isList);
  await move();
  release();
  expect(await scan).toMatchObject({ library_folder: TARGET, backend_chapter_count: 2 });
  expect([archives(), callsTo(isPage)]).toEqual([inFolder(TARGET, [1, 2]), []]);
});

it('lists as unclaimed what is there now, and no folder that a series has named', async () => {
  const { app, series, library, place } = await startShelf([1]);
  const unclaimed = async () => (await app.ok('GET', '/library/unclaimed')).folders;
  for (const folder of ['Mine', 'Shelf']) {
    place(`${folder}/Chapter 1.cbz`);
    utimesSync(join(library, folder), 1000, 1000);
  }
  expect(await unclaimed()).toEqual(['Mine', 'Shelf']);
  rmSync(join(library, 'Shelf/Chapter 1.cbz'));
  place('Shelf/Owl/Chapter 1.cbz');
  const id = await app.register({ manga_url: series.url, auto_sync_enabled: false, folder: 'mine' });
  expect(await unclaimed()).toEqual(['Shelf/Owl']);
  await app.ok('DELETE', `/manga/${id}`);
  expect(await unclaimed()).toEqual(['Mine', 'Shelf/Owl']);
});
