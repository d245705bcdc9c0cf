import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { listFiles, readZip, samePages } from '../support/files.js';
import { is, range } from '../support/upstream.js';
import { startWordPressSite } from '../support/wordpress.js';
import { callsTo, holdCalls, until, untilCalls, world } from '../support/world.js';
import { createFleet, FOLDER_LIBRARY, ONE_SLOT, synced } from './fleet.js';

const spoolOf = (member) => listFiles(join(member.folder, 'data', 'spool'));

/** A fleet with no scraper, and a series on a WordPress site. */
async function createWithSite(chapters, settings = {}) {
  const site = await startWordPressSite(world, { theme: 'madara' });
  const fleet = await createFleet({ SCRAPER_BASE_URL: '', PRIVATE_SOURCE_HOSTS: site.domain, ...settings });
  const series = site.addSeries({ slug: 'crow', chapters });
  const atBackend = fleet.upstream.addSeries({ slug: 'crow', chapters: [] });
  return { fleet, series, atBackend, body: { manga_url: series.url, manga_id: atBackend.mangaId } };
}

describe('an archive link', () => {
  it('points at its worker, is passed on by any other process, and ends with its task', async () => {
    const { fleet, series, atBackend, body } = await createWithSite([1]);
    const [api, worker] = await fleet.addTogether('api', 'worker');
    const release = holdCalls(is.upload);
    const id = await api.register(body);
    const link = new URL((await untilCalls(is.upload))[0].body.zip_url);
    expect(link.origin).toBe(worker.url);
    const zip = readZip(Buffer.from(await (await fetch(api.url + link.pathname)).arrayBuffer()));
    expect(samePages([...zip.values()], series.pagesOf(1))).toBe(true);

    release();
    await synced(api, id);
    expect(atBackend.published()).toEqual([1]);
    for (const member of [api, worker]) {
      expect((await member.call('GET', link.pathname)).status).toBe(404);
      expect(member.output).not.toContain(link.pathname);
    }
  });

  it('is under API_URL when the fleet shares one', async () => {
    const { fleet, atBackend, body } = await createWithSite([1, 2]);
    const api = await fleet.add('api');
    await fleet.add('worker', { API_URL: api.url });
    await synced(api, await api.register(body));
    expect(callsTo(is.upload).map((call) => new URL(call.body.zip_url).origin)).toEqual([api.url, api.url]);
    expect(atBackend.published()).toEqual([1, 2]);
  });
});

describe.each([
  { library: 'the site', settings: {} },
  { library: 'the folder', settings: FOLDER_LIBRARY },
])('an archive that waits for $library', ({ settings }) => {
  /** The holder has fetched the chapter, and a pause keeps it from publishing. */
  async function leaveArchiveWithHolder() {
    const { fleet, series, atBackend, body } = await createWithSite([1], { ...ONE_SLOT, ...settings });
    const [api, holder] = await fleet.addTogether('api', 'worker');
    const isPage = (call) => call.url.href === series.chapters[0].imageUrls[0];
    await api.ok('POST', '/pause');
    await fleet.query('CREATE TABLE the_pause AS SELECT * FROM holds');
    await api.ok('POST', '/resume');
    const release = holdCalls(isPage);
    const id = await api.register(body);
    await untilCalls(isPage);
    // Without its signal, which would stop the fetch.
    await fleet.query('INSERT INTO holds SELECT * FROM the_pause');
    release();
    const scraped = () => fleet.query(`SELECT 1 FROM manga_sync_tasks WHERE status = 'scraped'`);
    await until('the archive', async () => (await scraped()).length === 1);

    function expectPublished() {
      if (settings !== FOLDER_LIBRARY) return expect(atBackend.published()).toEqual([1]);
      expect(api.books().map(({ pages }) => samePages(pages, series.pagesOf(1)))).toEqual([true]);
    }
    return { fleet, api, holder, id, isPage, expectPublished };
  }

  it('goes to the worker that publishes it, with no second fetch and no copy left', async () => {
    const { fleet, api, holder, id, isPage, expectPublished } = await leaveArchiveWithHolder();
    // As an API, it serves what it holds and takes no work.
    await holder.stop();
    await holder.start({ ROLE: 'api', PORT: new URL(holder.url).port });
    const other = await fleet.add('worker');
    await api.ok('POST', '/resume');
    await synced(api, id);
    expectPublished();
    expect(callsTo(isPage)).toHaveLength(1);
    await until('the copy to go', () => spoolOf(other).length === 0);
  });

  it('is fetched again if its worker has gone, at the cost of no attempt', async () => {
    const { fleet, api, holder, id, isPage, expectPublished } = await leaveArchiveWithHolder();
    await holder.stop();
    await fleet.add('worker', { MAX_TASK_RETRIES: 0 });
    await api.ok('POST', '/resume');
    await synced(api, id);
    expectPublished();
    expect(callsTo(isPage)).toHaveLength(2);
  });
});

it('fills one shared folder from several workers', async () => {
  const { fleet, series, body } = await createWithSite(range(1, 10), { ...ONE_SLOT, ...FOLDER_LIBRARY });
  const [api] = await fleet.addTogether('all', 'worker', 'worker');
  await api.setDomain(new URL(series.url).hostname, 0, 3);
  await synced(api, await api.register(body));
  expect(api.books().map(({ number }) => number)).toEqual(range(1, 10));
  for (const book of api.books()) expect(samePages(book.pages, series.pagesOf(book.number))).toBe(true);
  await until('every archive to go', () => fleet.members.flatMap(spoolOf).length === 0);
});

it('stops a fetch on a worker when its series is deleted on an API', async () => {
  const { fleet, series, body } = await createWithSite([1]);
  const [api, worker] = await fleet.addTogether('api', 'worker');
  const isPage = (call) => call.url.href === series.chapters[0].imageUrls[2];
  holdCalls(isPage);
  const id = await api.register(body);
  const [page] = await untilCalls(isPage);
  await api.ok('DELETE', `/manga/${id}`);
  await until('the worker to hang up, and clear up', () => page.endedAt && spoolOf(worker).length === 0);
  expect(callsTo(is.upload)).toEqual([]);
});
