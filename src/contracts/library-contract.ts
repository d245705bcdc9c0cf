import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { streamZip } from '../common/files/zip.js';
import { ServiceError } from '../common/service-error.js';
import { samplePagePath } from '../images/samples.js';
import { Library, type LibraryChapter, type LibrarySeries, type StagedChapter } from '../library/library.js';
import { UnusableArchiveError } from '../sources/source.js';
import { type ContractTest, toTests, type Trial } from './contract-test.js';

export interface LibraryTrial extends Trial {
  /** Two series that the library takes and has no chapter of. Made up, unless given. */
  mangaIds?: [string, string];
  /** Takes the library's storage or service away. */
  becomeUnreadable(): Promise<void> | void;
  /** Gives whatever lies half-written in the library, if that can be seen. */
  leftovers?(): Promise<string[]> | string[];
}

const PAGE_COUNT = 3;
const { signal } = new AbortController();

/** One library under test, with a server on loopback that has a chapter's ZIP. */
class Shelf {
  readonly library: Library;
  readonly series: LibrarySeries;
  readonly other: LibrarySeries;
  private hasArchive = true;
  private readonly server = createServer((_, response) => {
    if (!this.hasArchive) return void response.writeHead(404).end();
    const pages = Array.from({ length: PAGE_COUNT }, (_, index) => ({
      name: `${index + 1}.jpg`,
      path: samplePagePath(index + 1),
    }));
    streamZip(pages).pipe(response.setHeader('content-type', 'application/zip'));
  });

  constructor({ app, mangaIds = [randomUUID(), randomUUID()] }: LibraryTrial) {
    this.library = app.get(Library);
    [this.series, this.other] = [seriesOf(mangaIds[0], 'crow'), seriesOf(mangaIds[1], 'raven')];
  }

  async use(rule: (shelf: Shelf) => Promise<void>): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    await rule(this).finally(() => this.server.close().closeAllConnections());
  }

  loseArchive(): void {
    this.hasArchive = false;
  }

  stage(number: number, { pageCount = PAGE_COUNT, stop = signal } = {}): Promise<StagedChapter> {
    const release = { url: `https://comics.example/${number}/`, groups: [], language: 'en', releasedAt: null };
    const chapter = { ...release, number, title: `Chapter ${number}`, replaces: false };
    const url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/chapter.zip`;
    return this.library.stage(this.series, chapter, { url, pageCount }, stop);
  }

  async publish(number: number): Promise<LibraryChapter> {
    const staged = await this.stage(number);
    return { number, id: await staged.commit().finally(() => staged.discard()) };
  }

  async list(series = this.series): Promise<LibraryChapter[]> {
    const { chapters } = await this.library.listChapters(series, signal);
    // A copy, since to jest an array that Node has made is of another class.
    return [...chapters].map(withoutUrl).sort((a, b) => a.number - b.number);
  }

  async find(number: number, series = this.series): Promise<LibraryChapter | null> {
    const found = await this.library.find(series, number, signal);
    return found && withoutUrl(found);
  }
}

/** A library need not know where a chapter came from. */
function withoutUrl({ number, id }: LibraryChapter): LibraryChapter {
  return { number, id };
}

const RULES: Record<string, (shelf: Shelf, trial: LibraryTrial) => Promise<void>> = {
  async 'lists and finds what was committed, under the id that it gave, for that series alone'(shelf) {
    assert.deepEqual(await shelf.list(), []);
    const chapters: LibraryChapter[] = [];
    for (const number of [0, 1, 10.5]) chapters.push(await shelf.publish(number));

    assert.deepEqual(await shelf.list(), chapters);
    for (const chapter of chapters) assert.deepEqual(await shelf.find(chapter.number), chapter);
    assert.equal(await shelf.find(10), null);
    assert.deepEqual([await shelf.list(shelf.other), await shelf.find(1, shelf.other)], [[], null]);
  },

  async 'shows nothing of a chapter that is staged, and keeps nothing of one that is discarded'(shelf, trial) {
    const staged = await shelf.stage(1);
    assert.deepEqual([await shelf.list(), await shelf.find(1)], [[], null]);
    await staged.discard();
    await staged.discard();
    assert.deepEqual([await shelf.list(), [...((await trial.leftovers?.()) ?? [])]], [[], []]);
  },

  async 'can stage a chapter again, and then has it once'(shelf, trial) {
    await shelf.stage(1);
    const chapter = await shelf.publish(1);
    assert.deepEqual([await shelf.list(), [...((await trial.leftovers?.()) ?? [])]], [[chapter], []]);
  },

  async 'asks for a new archive if this one lacks a page or has gone'(shelf) {
    await assert.rejects(shelf.stage(1, { pageCount: PAGE_COUNT + 1 }), UnusableArchiveError);
    shelf.loseArchive();
    await assert.rejects(shelf.stage(1), UnusableArchiveError);
    assert.deepEqual(await shelf.list(), []);
  },

  async 'stops staging when told to'(shelf) {
    await assert.rejects(shelf.stage(1, { stop: AbortSignal.abort(new Error('Stopped.')) }), /Stopped\./);
  },

  async 'fails, and does not seem empty, when it cannot be read'(shelf, trial) {
    await shelf.publish(1);
    await trial.becomeUnreadable();
    await assert.rejects(shelf.list(), ServiceError);
    await assert.rejects(shelf.find(1), ServiceError);
  },
};

/** The tests that every `Library` must pass. `start` gives a fresh server with an empty library. */
export function libraryContract(start: () => Promise<LibraryTrial>): ContractTest[] {
  const rules = Object.entries(RULES).map(
    ([name, rule]) => [name, (trial: LibraryTrial) => new Shelf(trial).use((shelf) => rule(shelf, trial))] as const,
  );
  return toTests(Object.fromEntries(rules), start);
}

function seriesOf(mangaId: string, title: string): LibrarySeries {
  return { mangaId, url: `https://comics.example/${title}/`, title, language: 'en', folder: null, details: null };
}
