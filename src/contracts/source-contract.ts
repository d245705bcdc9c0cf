import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readChapterNumber } from '../chapter-numbers/chapter-number.js';
import { entriesOf } from '../common/files/files.js';
import { type Fault, ServiceError, type ServiceFailure } from '../common/service-error.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { AUTO_SOURCE } from '../limits/domain-limits.js';
import { RemoteArchives } from '../sources/remote-archives.js';
import type { FetchRequest, Listing, Source, SourceRequest } from '../sources/source.js';
import { Sources } from '../sources/sources.js';
import { type ContractTest, toTests, type Trial } from './contract-test.js';

/** `drop` closes the connection, and `hang` never answers. */
export type SimulatedReply =
  { status: number; headers?: Record<string, string>; body?: string | Buffer } | 'drop' | 'hang';

/** A simulated site on loopback with one series, whose chapters are 1, 2 and 2.5. */
export interface SourceTrial extends Trial {
  seriesUrl: string;
  /** The domain's `source` setting. `auto`, unless given. */
  choice?: string;
  /** The images of chapter 1. */
  pages: Buffer[];
  /** From now on, the site answers so to every request, other than for robots.txt. */
  answerAllWith(reply: SimulatedReply): void;
  /** The same, for the last request that fetching chapter 1 makes. The promise ends when that has arrived. */
  answerLastPageWith(reply: SimulatedReply): Promise<unknown>;
}

export const MANGA_ID = '00000000-0000-4000-8000-000000000001';

const FAULTS: [SimulatedReply, Fault][] = [
  [{ status: 404 }, 'failed'],
  [{ status: 500 }, 'failed'],
  [{ status: 502 }, 'unavailable'],
  ['drop', 'unavailable'],
];
const NO_LISTS = ['<html><body>Back soon</body></html>', '{}', ''];
const OVER_THE_LIMIT_BYTES = 20 * 2 ** 20 + 1;

/** One source under test. */
class Visit {
  readonly source: Source;
  readonly stop = new AbortController();
  private readonly request: SourceRequest;

  constructor(private readonly trial: SourceTrial) {
    const { app, seriesUrl, choice = AUTO_SOURCE } = trial;
    this.source = app.get(Sources).for({ domain: domainOf(seriesUrl), source: choice });
    this.request = { seriesUrl, choice, signal: this.stop.signal };
  }

  list(): Promise<Listing> {
    return this.source.listChapters({ ...this.request, language: 'en', needsDetails: true });
  }

  async firstChapter(): Promise<FetchRequest> {
    const chapterUrl = (await this.list()).chapters[0]?.url ?? '';
    return { ...this.request, chapterUrl, mangaId: MANGA_ID, seriesTitle: 'Any', chapterNumber: 1 };
  }

  /** Lists, and gives the failure, once it has seen that the source names the service that it blames. */
  async failureAt(reply: SimulatedReply): Promise<ServiceFailure> {
    this.trial.answerAllWith(reply);
    const error = await this.list().catch((thrown: unknown) => thrown);
    assert.ok(error instanceof ServiceError, 'The source did not throw a ServiceError.');
    const keys = this.source.servicesFor(domainOf(this.trial.seriesUrl), 'scan').map(({ key }) => key);
    assert.ok(keys.includes(error.failure.service.key), `servicesFor does not name ${error.failure.service.key}.`);
    return error.failure;
  }

  async assertNothingSpooled(): Promise<void> {
    assert.equal(
      (await entriesOf(join(this.trial.app.get(Settings).dataFolder, 'spool'))).length,
      0,
      'Pages were left in the spool.',
    );
  }
}

type Rule = (visit: Visit, trial: SourceTrial) => Promise<void>;

const RULES: Record<string, Rule> = {
  async 'lists every chapter, oldest first, each with a number and a URL of its own'(visit) {
    const { chapters, titlesAreNames: titleIsName } = await visit.list();
    const numbers = chapters.map(
      ({ numberField: field, title, url }) => readChapterNumber({ field, title, url, titleIsName })?.value,
    );
    assert.equal(numbers.join(), '1,2,2.5');
    assert.equal(new Set(chapters.map(({ url }) => new URL(url).href)).size, 3);
  },

  async 'counts the pages, and fetches them all in order'(visit, { app, pages }) {
    const chapter = await visit.firstChapter();
    assert.equal(await visit.source.countPages(chapter), pages.length);
    const fetched = await app
      .get(RemoteArchives)
      .withPages(await visit.source.fetch(chapter), chapter.signal, (files) =>
        Promise.all(files.map(({ path }) => readFile(path))),
      );
    assert.ok(
      fetched.length === pages.length && pages.every((page, index) => fetched[index]?.equals(page)),
      'The pages differ.',
    );
  },

  ...Object.fromEntries(
    FAULTS.map(([reply, fault]): [string, Rule] => [
      `takes ${JSON.stringify(reply)} for the fault "${fault}"`,
      async (visit) => assert.equal((await visit.failureAt(reply)).fault, fault),
    ]),
  ),

  async 'passes on how long a 429 asks it to wait'(visit) {
    const { fault, retryAfterMs } = await visit.failureAt({ status: 429, headers: { 'retry-after': '7' } });
    assert.deepEqual([fault, retryAfterMs], ['throttled', 7000]);
  },

  ...Object.fromEntries(
    NO_LISTS.map((body): [string, Rule] => [
      `gives an error, and no empty list, for ${JSON.stringify(body)}`,
      async (visit, trial) => {
        trial.answerAllWith({ status: 200, body });
        await assert.rejects(visit.list());
      },
    ]),
  ),

  async 'refuses a document over 20 MB'(visit, trial) {
    trial.answerAllWith({ status: 200, body: Buffer.alloc(OVER_THE_LIMIT_BYTES, ' ') });
    await assert.rejects(visit.list(), /limit of 20 MB/);
  },

  async 'leaves nothing behind when a fetch fails at its end'(visit, trial) {
    const chapter = await visit.firstChapter();
    await Promise.all([
      trial.answerLastPageWith({ status: 500 }),
      assert.rejects(visit.source.fetch(chapter), ServiceError),
    ]);
    await visit.assertNothingSpooled();
  },

  async 'stops, and leaves nothing behind, when a fetch is aborted'(visit, trial) {
    const chapter = await visit.firstChapter();
    const aborted = trial.answerLastPageWith('hang').then(() => visit.stop.abort(new Error('Stopped.')));
    await Promise.all([aborted, assert.rejects(visit.source.fetch(chapter), /Stopped\./)]);
    await visit.assertNothingSpooled();
  },
};

/** The tests that every `Source` must pass. `start` gives a fresh server, and a fresh site for it to read. */
export function sourceContract(start: () => Promise<SourceTrial>): ContractTest[] {
  const rules = Object.entries(RULES).map(
    ([name, rule]) => [name, (trial: SourceTrial) => rule(new Visit(trial), trial)] as const,
  );
  return toTests(Object.fromEntries(rules), start);
}
