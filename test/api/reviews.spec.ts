import { describe, expect, it } from '@jest/globals';
import { MINUTE_MS } from '../../src/common/time/clock.js';
import { startWithSite, startWithUpstream } from '../support/app.js';
import { png } from '../support/files.js';
import { range } from '../support/upstream.js';
import { API_KEY, callsTo, failCalls, heal, until } from '../support/world.js';

const reviewsOf = async (app, query = '') => (await app.ok('GET', `/reviews${query}`)).reviews;
const numbersIn = (app) => app.books().map(({ number }) => number);
const untilHas = (app, numbers) => until(`the chapters ${numbers}`, () => String(numbersIn(app)) === String(numbers));

async function start(chapters, options = {}) {
  const { site, app } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters, pages: 8 });
  const detail = await app.sync({ manga_url: series.url, ...options });
  return { site, app, series, detail, id: detail.id };
}

async function startWithShortChapter() {
  const started = await start(range(1, 5));
  started.series.release({ title: 'Chapter 6', slug: 'chapter-6', pages: 1 });
  const detail = await started.app.rescan(started.id);
  return { ...started, detail, review: (await reviewsOf(started.app))[0] };
}

describe('a review', () => {
  it('shows wherever the status does, beside what the library has', async () => {
    const { app, id, detail, review } = await startWithShortChapter();
    expect(detail).toMatchObject({ status: 'idle', open_reviews: 1, needs_attention: true });
    expect(review).toMatchObject({
      reason: 'placeholder',
      chapter_numbers: [6],
      series_title: 'Crow',
      registered_id: id,
    });
    expect(review.in_library.map((chapter) => chapter.chapter_number)).toEqual(range(1, 5));
    expect((await app.chapters(id)).at(-1)).toMatchObject({ status: 'held', page_count: 1, size_bytes: null });
    expect(await app.ok('GET', '/manga?needs_attention=true')).toMatchObject({ total: 1 });
    expect(await app.ok('GET', '/manga?needs_attention=false')).toMatchObject({ total: 0 });
    await until('the overview', async () => (await app.ok('GET', '/overview')).open_reviews === 1);
    expect((await app.call('GET', '/metrics')).text).toMatch(/open_reviews 1\n/);
  });

  it('is not asked again once rejected, also after a restart, and can still be approved', async () => {
    const { app, id, review } = await startWithShortChapter();
    await app.ok('POST', `/reviews/${review.id}/reject`);
    await app.waitForStatus(id);
    await app.restart();
    expect(await app.rescan(id)).toMatchObject({ needs_attention: false, notices: [{ kind: 'rejected' }] });
    expect([await reviewsOf(app), await reviewsOf(app, '?state=rejected')]).toMatchObject([[], [{ id: review.id }]]);

    await app.ok('POST', `/reviews/${review.id}/approve`);
    await untilHas(app, range(1, 6));
    expect((await app.call('POST', `/reviews/${review.id}/reject`)).status).toBe(409);
  });

  it('closes when the chapter gets its pages, and then answers 404', async () => {
    const { app, id, series, review } = await startWithShortChapter();
    series.chapters.pop();
    series.release(6);
    expect(await app.rescan(id)).toMatchObject({ open_reviews: 0, needs_attention: false });
    expect(app.books().at(-1).pages).toEqual(series.pagesOf(6));
    expect((await app.call('POST', `/reviews/${review.id}/approve`)).status).toBe(404);
  });

  it('holds a short chapter also where the earlier ones came in the same scan', async () => {
    const { app } = await start([...range(1, 6), { title: 'Chapter 7', slug: 'chapter-7', pages: 2 }]);
    expect([numbersIn(app), await reviewsOf(app)]).toMatchObject([range(1, 6), [{ chapter_numbers: [7] }]]);
  });

  it('is not opened for a chapter that is one tall strip', async () => {
    const { app, id, series } = await start(range(1, 5));
    const { imageUrls } = series.release({ title: 'Chapter 6', slug: 'chapter-6', pages: 1 });
    failCalls((call) => call.url.href === imageUrls[0], {
      headers: { 'content-type': 'image/png' },
      body: png('strip', 64, 1024),
    });
    expect([(await app.rescan(id)).open_reviews, numbersIn(app)]).toEqual([0, range(1, 6)]);
  });

  it('of a wild number takes the right one, unless that is taken', async () => {
    const { app, series } = await start([...range(1, 5), { title: 'Chapter 600', slug: 'chapter-6' }]);
    const [{ id }] = await reviewsOf(app);
    const approve = async (number) =>
      (await app.call('POST', `/reviews/${id}/approve`, { chapter_number: number })).status;
    expect([await approve(-1), await approve(5), await approve(6)]).toEqual([400, 409, 200]);
    await untilHas(app, range(1, 6));
    expect(app.books().at(-1).pages).toEqual(series.pagesOf(6));
    const { activity } = await app.ok('GET', '/activity?type=review.approved');
    expect(activity).toMatchObject([{ message: expect.stringMatching(/^Answered that it is chapter 6: /) }]);
  });

  it('for approval is asked anew for each release, and goes with its series', async () => {
    const { app, id, series } = await start([1], { needs_approval: true });
    await app.ok('POST', `/reviews/${(await reviewsOf(app))[0].id}/approve`);
    await untilHas(app, [1]);
    await app.waitForStatus(id);
    series.release(2);
    await app.rescan(id);
    expect([numbersIn(app), await reviewsOf(app)]).toMatchObject([[1], [{ reason: 'approval', chapter_numbers: [2] }]]);
    await app.ok('DELETE', `/manga/${id}`);
    expect(await reviewsOf(app)).toEqual([]);
  });

  it('binds a job, whose series need not be registered', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters: [...range(1, 5), 600] });
    const runJob = async () => {
      const { id } = await app.ok('POST', '/sync-jobs', series.body);
      return until('the job', async () =>
        [await app.ok('GET', `/sync-jobs/${id}`)].find(({ status }) => status === 'completed'),
      );
    };
    expect([(await runJob()).message, series.published()]).toEqual(['Waiting for a review: 600.', range(1, 5)]);
    await app.ok('POST', `/reviews/${(await reviewsOf(app))[0].id}/approve`);
    await runJob();
    expect(series.published()).toEqual([...range(1, 5), 600]);
  });
});

describe('a renumbering', () => {
  const shift = (series, by) =>
    series.chapters.forEach((chapter) => (chapter.title = `Chapter ${chapter.number + by}`));
  async function startShifted() {
    const started = await start(range(1, 4));
    const { app, id, series } = started;
    const answer = async (verb) => {
      await app.ok('POST', `/reviews/${(await reviewsOf(app))[0].id}/${verb}`);
      return app.waitForStatus(id);
    };
    shift(series, 2);
    await app.rescan(id);
    return { ...started, answer };
  }

  it('is asked about each time, also if the source went back before the answer', async () => {
    const { app, id, series, answer } = await startShifted();
    shift(series, 0);
    expect(await answer('approve')).toMatchObject({ number_offset: -2, open_reviews: 1 });
    expect(await answer('approve')).toMatchObject({ number_offset: 0, open_reviews: 0 });
    series.release(5);
    shift(series, 2);
    expect([(await app.rescan(id)).open_reviews, numbersIn(app)]).toEqual([1, range(1, 4)]);
    await answer('approve');
    expect([numbersIn(app), app.books().at(-1).pages]).toEqual([range(1, 5), series.pagesOf(5)]);
  });

  it('that was rejected leaves the series in need of attention', async () => {
    expect(await (await startShifted()).answer('reject')).toMatchObject({ open_reviews: 0, needs_attention: true });
  });

  it('is told from the files when the series is registered anew', async () => {
    const { app, id, series } = await startShifted();
    await app.ok('DELETE', `/manga/${id}`);
    expect([(await app.sync({ manga_url: series.url })).open_reviews, numbersIn(app)]).toEqual([1, range(1, 4)]);
  });

  it('does not pass its offset to an address that does not need it', async () => {
    const { app, id, site, answer } = await startShifted();
    await answer('approve');
    await app.update(id, { manga_url: site.addSeries({ slug: 'honest', title: 'Crow', chapters: range(1, 5) }).url });
    expect((await app.waitForStatus(id)).open_reviews).toBe(1);
    expect([(await answer('approve')).number_offset, numbersIn(app)]).toEqual([0, range(1, 5)]);
  });

  it('that no scan has seen keeps a batch job from doubling chapters', async () => {
    const { upstream, app } = await startWithUpstream({ BATCH_WORKER_INTERVAL_MS: 50 });
    const series = upstream.addSeries({ slug: 'crow', chapters: range(1, 4), have: range(1, 4) });
    await app.sync(series.body);
    series.chapters.forEach((chapter, index) => (chapter.title = `Chapter ${index + 3}`));
    const { id } = await app.ok('POST', '/jobs', { ...series.body, start_chapter: 5, end_chapter: 6 });
    await until('the job', async () => (await app.ok('GET', `/jobs/${id}`)).status === 'completed');
    expect(series.published()).toEqual(range(1, 4));
  });
});

it('delays a new release, and no chapter of the first scan', async () => {
  const { app, id, series } = await start([1], { delay_minutes: 30 });
  series.release(2);
  const detail = await app.rescan(id);
  expect([numbersIn(app), detail.open_reviews, detail.next_scan_at]).toEqual([[1], 0, detail.delayed_until]);
  await app.advance(31 * MINUTE_MS);
  await untilHas(app, [1, 2]);
});

it('accepts the notices of today, and no later one', async () => {
  const { app, id, series, detail } = await start([1, 3]);
  expect(detail).toMatchObject({ needs_attention: true, notices: [{ kind: 'gap' }] });
  await app.ok('POST', `/manga/${id}/notices/dismiss`);
  expect((await app.rescan(id)).needs_attention).toBe(false);
  series.release({ title: 'Interlude', slug: 'interlude' });
  expect((await app.rescan(id)).needs_attention).toBe(true);
});

it('shows pages by their number, from the folder, or from the source for a held chapter only', async () => {
  const { app, id, series } = await startWithShortChapter();
  const pageAt = (path) => fetch(`${app.url}/manga/${id}/chapters/${path}`, { headers: { 'x-api-key': API_KEY } });
  const bytesAt = async (path) => Buffer.from(await (await pageAt(path)).arrayBuffer());
  expect(await app.ok('GET', `/manga/${id}/chapters/2/pages`)).toEqual({ page_count: 8 });
  expect([await bytesAt('2/pages/8'), await bytesAt('6/pages/1')]).toEqual([
    series.pagesOf(2)[7],
    series.pagesOf(6)[0],
  ]);

  const callsBefore = callsTo(() => true).length;
  expect((await pageAt('6/pages/1')).headers.get('content-type')).toBe('image/png');
  const refused = [
    '2/pages/9',
    '7/pages/1',
    '2/pages/1?from=source',
    '2/pages/0',
    'x/pages/1',
    '6/pages/1?url=http://a.example/',
  ];
  expect(await Promise.all(refused.map(async (path) => (await pageAt(path)).status))).toEqual([
    404, 404, 404, 400, 400, 400,
  ]);
  expect(callsTo(() => true)).toHaveLength(callsBefore);
});

describe('another series at a source that does not give its title in every scan', () => {
  const withholdTitle = (url = '') =>
    failCalls((call) => call.path === '/manga/detail' && call.query.get('url').startsWith(url), {
      status: 404,
      json: {},
    });
  const answerFirst = async (app, id, answer) => {
    const [review] = await reviewsOf(app);
    const scannedAt = async () => (await app.ok('GET', `/manga/${id}`)).last_scanned_at;
    const before = await scannedAt();
    await app.ok('POST', `/reviews/${review.id}/${answer}`);
    await until('a scan', async () => (await scannedAt()) !== before);
    await app.waitForStatus(id);
  };

  function relist(series, prefix, count) {
    series.chapters = [];
    for (const n of range(1, count)) series.release({ title: `Chapter ${n}`, url: `${series.url}${prefix}-${n}/` });
  }

  async function startSwapped(title, count = 4) {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters: range(1, 3) });
    const { id } = await app.sync(series.body);
    series.slug = title;
    relist(series, 'other', count);
    return { app, series, id };
  }

  it('stays held, under the same question', async () => {
    const { app, series, id } = await startSwapped('iron-tide');
    await app.rescan(id);
    const asked = await reviewsOf(app);
    expect(asked).toMatchObject([{ reason: 'other_series' }]);
    withholdTitle();
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toEqual([range(1, 3), asked]);
  });

  it.each([
    ['reject', range(1, 3)],
    ['approve', range(1, 4)],
  ])('keeps to the answer %s', async (answer, published) => {
    const { app, series, id } = await startSwapped('iron-tide');
    await app.rescan(id);
    await answerFirst(app, id, answer);
    withholdTitle();
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toEqual([published, []]);
  });

  it('is suspected until the title can be read', async () => {
    const { app, series, id } = await startSwapped('crow');
    withholdTitle();
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toMatchObject([range(1, 3), [{ reason: 'other_series' }]]);
    heal();
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toEqual([range(1, 4), []]);
  });

  it('is not suspected where no title has ever been given', async () => {
    const { upstream, app } = await startWithUpstream();
    withholdTitle();
    const series = upstream.addSeries({ slug: 'crow', chapters: range(1, 3) });
    const { id } = await app.sync(series.body);
    relist(series, 'moved', 4);
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toEqual([range(1, 4), []]);
  });

  it('is suspected in a new fallback', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters: [1] });
    const fallback = upstream.addSeries({ domain: 'other.example', slug: 'kite', chapters: range(1, 3) });
    withholdTitle(fallback.url);
    await app.sync({ ...series.body, fallback_urls: [fallback.url] });
    expect([series.published(), await reviewsOf(app)]).toMatchObject([[1], [{ reason: 'other_series' }]]);
  });

  it('is not suspected in a list that was believed, and has not changed', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters: range(1, 3) });
    const { id } = await app.sync(series.body);
    series.chapters = [];
    series.release({ title: 'Notice', url: `${series.url}notice/` });
    await app.rescan(id);
    withholdTitle();
    await app.rescan(id);
    expect(await reviewsOf(app)).toEqual([]);
  });

  it('stays rejected when its title turns out to be the same', async () => {
    const { app, series, id } = await startSwapped('crow');
    withholdTitle();
    await app.rescan(id);
    await answerFirst(app, id, 'reject');
    heal();
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toEqual([range(1, 3), []]);
  });

  it('is not covered by the approval of an earlier list', async () => {
    const { app, series, id } = await startSwapped('crow');
    withholdTitle();
    await app.rescan(id);
    await answerFirst(app, id, 'approve');
    relist(series, 'third', 7);
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toMatchObject([range(1, 4), [{ reason: 'other_series' }]]);
  });

  it('is suspected also after a reply with an empty title', async () => {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters: range(1, 3) });
    const { id } = await app.sync(series.body);
    series.slug = '';
    await app.rescan(id);
    relist(series, 'other', 4);
    await app.rescan(id);
    expect([series.published(), await reviewsOf(app)]).toMatchObject([range(1, 3), [{ reason: 'other_series' }]]);
  });

  it('is held from a job that spells the address otherwise', async () => {
    const { app, series } = await startSwapped('crow', 9);
    const job = await app.ok('POST', '/sync-jobs', { ...series.body, manga_url: series.url.slice(0, -1) });
    await until('the end of the job', async () =>
      ['completed', 'failed'].includes((await app.ok('GET', `/sync-jobs/${job.id}`)).status),
    );
    expect([series.published(), await reviewsOf(app)]).toMatchObject([range(1, 3), [{ reason: 'other_series' }]]);
  });

  it('is asked about once, where its list has doubled', async () => {
    const { app, id } = await startSwapped('crow', 9);
    withholdTitle();
    await app.rescan(id);
    const [{ id: reviewId }] = await reviewsOf(app);
    heal();
    await app.rescan(id);
    expect(await reviewsOf(app)).toMatchObject([{ id: reviewId }]);
  });
});

describe('a scan that learns less than the one before', () => {
  async function startWithFallback(chapters, fallbackChapters) {
    const { upstream, app } = await startWithUpstream();
    const series = upstream.addSeries({ slug: 'crow', chapters });
    const fallback = upstream.addSeries({ domain: 'other.example', slug: 'crow', chapters: fallbackChapters });
    const { id } = await app.sync({ ...series.body, fallback_urls: [fallback.url] });
    return { app, series, fallback, id };
  }

  it('still holds a chapter that was dated ahead', async () => {
    const { app, series, fallback, id } = await startWithFallback(range(1, 3), range(1, 3));
    for (const one of [series, fallback]) {
      one.release({ title: 'Chapter 4', url: `${one.url}chapter-4/`, date: '2099-01-01' });
    }
    await app.rescan(id);
    fallback.chapters.at(-1).date = '';
    expect(await app.rescan(id)).toMatchObject({ open_reviews: 2 });
    expect(series.published()).toEqual(range(1, 3));
  });

  it('keeps a question that holds no chapter, while its source is away', async () => {
    const { app, series, id } = await startWithFallback(range(1, 4), range(1, 4));
    series.chapters.forEach((chapter, index) => (chapter.title = `Chapter ${index + 21}`));
    await app.rescan(id);
    const [{ id: reviewId }] = await reviewsOf(app);
    failCalls((call) => call.query.get('url') === series.url, { status: 404, json: {} });
    await app.rescan(id);
    expect(await reviewsOf(app)).toMatchObject([{ id: reviewId, reason: 'renumbered', chapter_numbers: [] }]);
  });

  it("still tells a number in the series' title from the chapter's", async () => {
    const { upstream, app } = await startWithUpstream();
    const series = Object.assign(upstream.addSeries({ slug: 'crow', chapters: [] }), { slug: 'Hangar 51' });
    const release = (n) => series.release({ title: `Hangar 51 ${n}`, url: `${series.url}p${'abcdef'[n]}/` });
    range(1, 4).forEach(release);
    const { id } = await app.sync(series.body);
    failCalls((call) => call.path === '/manga/detail', { status: 404, json: {} });
    release(5);
    expect([(await app.rescan(id)).notices, series.published()]).toEqual([[], range(1, 5)]);
  });
});
