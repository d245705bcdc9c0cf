// The scraper, uploader, backend, cache purge and Novu, simulated on loopback.
import { randomUUID } from 'node:crypto';
import { png, readZip, writeZip } from './files.js';
import { pause, serve } from './http.js';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const IMAGE = /\.(jpe?g|png|webp|gif)$/i;
const BACKEND_PAGE_CAP = 50;
const PAGES = 3;
const refuse = (status, error) => ({ status, json: { error } });

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Tests that pick out one kind of call from `world.calls`. */
export const is = {
  list: (call) => call.path === '/manga/chapter/list',
  pages: (call) => call.path === '/manga/chapter/detail',
  zip: (call) => call.path === '/uploads/chapter',
  upload: (call) => call.path === '/v1/upload/single',
  create: (call) => call.path.startsWith('/v1/admin/chapter/create/'),
  purge: (call) => call.service === 'purge',
  novu: (call) => call.service === 'novu',
};

/** Each chapter's fetch, from its page list to its ZIP, as `{ startedAt, endedAt }` in order of start. */
export function fetches(world, domain) {
  const zips = world.calls.filter(is.zip);
  return world.calls
    .filter((call) => is.pages(call) && new URL(call.query.get('url')).hostname === domain)
    .map((call) => {
      const zip = zips.find(
        (other) => other.body.chapterUrl === call.query.get('url') && other.startedAt > call.startedAt,
      );
      return { url: call.query.get('url'), startedAt: call.startedAt, endedAt: (zip ?? call).endedAt };
    });
}

export async function startUpstream(world, latency = {}) {
  const sources = new Map(); // series URL → series
  const chapterUrls = new Set();
  const stored = new Map(); // "manga_id/number" → chapter_id at the uploader
  const published = new Map(); // manga_id → backend rows
  const batches = new Map(); // job id → { readyAt, ... }
  let uploads = 0;
  const keys = { uploader: ['uploader-key'], backend: ['backend-key'] };

  /** `chapters` holds numbers or `{ title, url, weight? }`, oldest first; `have` is what the backend holds. */
  function addSeries({
    domain = 'comics.example',
    slug,
    chapters,
    have = [],
    status = 'Ongoing',
    mangaId = randomUUID(),
  }) {
    const url = `https://${domain}/manga/${slug}/`;
    const series = { url, slug, mangaId, status, chapters: [], loadingReplies: 0 };
    series.release = (chapter) => {
      const item =
        typeof chapter === 'number'
          ? { title: `Chapter ${chapter}`, url: `${url}chapter-${String(chapter).replace('.', '-')}/` }
          : chapter;
      series.chapters.push({ date: '2026-02-15', ...item });
      chapterUrls.add(item.url);
    };
    chapters.forEach(series.release);
    series.body = { manga_url: url, manga_id: mangaId, series_title: slug };
    if (!published.has(mangaId)) {
      published.set(
        mangaId,
        have.map((n) => ({ chapter_id: randomUUID(), chapter_number: n })),
      );
    }
    series.rows = published.get(mangaId);
    series.published = () => series.rows.map((row) => row.chapter_number).sort((a, b) => a - b);
    sources.set(url, series);
    return series;
  }

  async function scraper(call) {
    const { path, query, body } = call;
    const series = sources.get(query.get('url')) ?? sources.get(`${query.get('url')}/`);
    if (path === '/manga/detail') {
      await pause(latency.scan);
      return series ? { json: describe(series) } : refuse(404, 'Manga not found or could not be scraped.');
    }
    if (path === '/manga/chapter/list') {
      await pause(latency.scan);
      return series ? { json: listChapters(series, query) } : refuse(500, 'Internal server error');
    }
    if (path === '/manga/chapter/detail') {
      await pause(latency.detail);
      const url = query.get('url');
      if (!chapterUrls.has(url)) return refuse(500, 'Internal server error');
      const images = range(1, PAGES).map((page) => `https://cdn.example/${encodeURIComponent(url)}/${page}.png`);
      return { json: { images, title: 'Chapter', prevChapter: null, nextChapter: null } };
    }
    if (path === '/uploads/chapter' && call.method === 'POST') {
      if (!Array.isArray(body?.imageDataArray)) return refuse(400, 'imageDataArray is required');
      if (!body.manga_id || typeof body.chapterNumber !== 'string' || !body.seriesTitle) {
        return refuse(400, 'manga_id, chapterNumber (a string) and seriesTitle are required');
      }
      await pause(latency.zip);
      const fileName = `${body.manga_id}-chapter-${body.chapterNumber}.zip`;
      const data = {
        publicUrl: `${call.url.origin}/zips/${fileName}`,
        fileName,
        totalImages: body.imageDataArray.length,
      };
      return { json: { success: true, message: 'ok', data } };
    }
    if (path.startsWith('/zips/')) {
      const entries = range(1, PAGES).map((page) => [`${page}.png`, png(`${path}/${page}`)]);
      return { headers: { 'content-type': 'application/zip' }, body: writeZip(entries) };
    }
    if (path === '/manga/batch-download' && call.method === 'POST') {
      if (!sources.has(body?.mangaUrl) || body.async !== true) return refuse(400, 'mangaUrl and async are required');
      return { json: { success: true, data: { jobId: startBatch(body) } } };
    }
    if (path.startsWith('/manga/batch-download/status/')) {
      const batch = batches.get(path.split('/').pop());
      if (!batch) return refuse(404, 'Job not found');
      const result = { publicUrl: `${call.url.origin}/zips/batch-${batch.id}.zip` };
      const data = isReady(batch)
        ? { status: 'completed', progress: 100, result }
        : { status: 'processing', progress: 40 };
      return { json: { success: true, data } };
    }
  }

  async function uploader({ method, path, headers, body }) {
    if (!keys.uploader.includes(headers['x-api-key'])) return refuse(401, 'Invalid API key');
    if (path.startsWith('/v1/upload/job/')) {
      const batch = batches.get(path.split('/').pop());
      if (!batch) return refuse(404, 'Job not found');
      if (!isReady(batch)) return { json: { status: 'processing', progress: { total: 10, completed: 1 } } };
      batch.results ??= publishBatch(batch.request);
      return { json: { status: 'completed', progress: { total: 10, completed: 10 }, results: batch.results } };
    }
    if (method !== 'POST') return undefined;
    if (!URL.canParse(body?.zip_url)) return refuse(400, '"zip_url" must be a valid uri');
    if (!UUID.test(body.manga_id)) return refuse(400, '"manga_id" must be a valid GUID');
    if (path === '/v1/upload/job') return { json: { job_id: startBatch(body) } };
    if (path !== '/v1/upload/single') return undefined;
    if (typeof body.chapter_number !== 'number') return refuse(400, '"chapter_number" must be a number');
    if (body.chapter_number < 0) return refuse(400, '"chapter_number" must be greater than or equal to 0');
    await pause(latency.upload);
    const names = await entryNames(body.zip_url);
    if (!names) return refuse(400, 'Failed to download ZIP: HTTP 403');
    const upload = ++uploads; // a repeat gives new file names
    const data = names.filter((name) => IMAGE.test(name)).map((name) => name.replace(IMAGE, `-${upload}$&`));
    if (!data.length) return refuse(400, 'No valid images found in the zip');
    const key = `${body.manga_id}/${body.chapter_number}`;
    if (!stored.has(key)) stored.set(key, randomUUID());
    const chapter_id = stored.get(key);
    const results = {
      manga_id: body.manga_id,
      chapter_number: String(body.chapter_number),
      chapter_id,
      data,
      path: `/chapter/manga_${body.manga_id}/chapter_${chapter_id}/`,
    };
    return { json: { message: 'ok', results } };
  }

  /** Archives that the product serves itself are really downloaded; the scraper's own are known. */
  async function entryNames(zipUrl) {
    const url = new URL(zipUrl);
    if (url.pathname.startsWith('/zips/')) return range(1, PAGES).map((page) => `${page}.png`);
    if (url.hostname !== '127.0.0.1') return undefined;
    const response = await fetch(url).catch(() => undefined);
    if (!response?.ok) return undefined;
    return [...readZip(Buffer.from(await response.arrayBuffer())).keys()];
  }

  /** An upload job creates every chapter of its ZIP, whatever the backend has, when it is first seen to be complete. */
  function publishBatch({ zip_url, manga_id }) {
    const scrape = batches.get(zip_url.match(/\/batch-(.+)\.zip$/)?.[1])?.request;
    const rows = (sources.get(scrape?.mangaUrl)?.chapters ?? [])
      .map((chapter) => ({ chapter_id: randomUUID(), chapter_number: numberOf(chapter) }))
      .filter(
        (row) =>
          row.chapter_number >= (scrape.startChapter ?? 0) && row.chapter_number <= (scrape.endChapter ?? Infinity),
      );
    published.get(manga_id)?.push(...rows.map((row) => ({ ...row, at: performance.now() })));
    return rows;
  }

  async function backend({ method, path, query, headers, body }) {
    await pause(latency.backend);
    const [, listed] = path.match(/^\/v1\/chapter\/([^/]+)\/list$/) ?? [];
    const [, created] = (method === 'POST' && path.match(/^\/v1\/admin\/chapter\/create\/([^/]+)$/)) || [];
    const rows = published.get(listed ?? created);
    if (!rows) return { status: 404, json: { retcode: 404, error: 'Not Found' } };
    if (listed) return listPublished(rows, query);
    if (!keys.backend.includes(headers['x-api-key'])) {
      return { status: 401, json: { retcode: 401, error: 'Unauthorized' } };
    }
    const valid =
      body?.chapters?.length &&
      body.chapters.every((c) => UUID.test(c.chapter_id) && typeof c.chapter_number === 'number');
    if (!valid) return { status: 400, json: { retcode: 400, error: 'Bad request' } };
    rows.push(...body.chapters.map((chapter) => ({ ...chapter, at: performance.now() }))); // duplicates are accepted
    return { json: { retcode: 200, message: 'ok' } };
  }

  function startBatch(request) {
    const id = randomUUID();
    batches.set(id, { id, request, readyAt: performance.now() + (latency.batch ?? 0) });
    return id;
  }

  const novuReply = {
    status: 201,
    json: { data: { acknowledged: true, status: 'processed', transactionId: randomUUID() } },
  };
  const env = {
    SCRAPER_BASE_URL: await serve(world, 'scraper', scraper),
    UPLOADER_BASE_URL: await serve(world, 'uploader', uploader),
    BACKEND_API_URL: `${await serve(world, 'backend', backend)}/v1`,
    CACHE_PURGE_URL: await serve(world, 'purge', () => ({ json: { success: true } })),
    UPLOADER_API_KEY: 'uploader-key',
    BACKEND_API_KEY: 'backend-key',
    CACHE_PURGE_API_KEY: 'purge-key',
  };
  const startNovu = async () => ({
    NOVU_API_URL: await serve(world, 'novu', () => novuReply),
    NOVU_API_KEY: 'novu-key',
    NOVU_SUBSCRIBER_ID: 'operators',
  });
  const startScraperHost = (name) => serve(world, name, scraper);
  return { env, addSeries, startNovu, startScraperHost, keys, batches, published, sources };
}

const isReady = (batch) => performance.now() >= batch.readyAt;
const numberOf = (chapter) => Number(chapter.title.match(/\d+(\.\d+)?/)?.[0] ?? 0);

function describe(series) {
  const summary = (chapter) => chapter && { ...chapter, number: numberOf(chapter) };
  const total = series.chapters.length;
  return {
    metadata: {
      link: series.url,
      title: series.slug,
      cover: '',
      description: '',
      authors: [],
      artists: [],
      genres: [],
      tags: [],
      status: series.status,
    },
    chapters: { status: 'not_cached', total, cachedAt: null, hasCache: false },
    chapterSummary: {
      total,
      lastChapter: summary(series.chapters.at(-1)) ?? null,
      firstChapter: summary(series.chapters[0]) ?? null,
    },
  };
}

/** Served from a cache, as the real list is: a new chapter shows only after `refresh=true`. */
function listChapters(series, query) {
  const page = Number(query.get('page') ?? 1);
  const limit = Math.min(Number(query.get('limit') ?? 50), 200);
  if (query.get('refresh') === 'true' || !series.cache) series.cache = series.chapters.toReversed();
  if (series.loadingReplies > 0) {
    series.loadingReplies--;
    return { status: 'loading', page, limit, total: 0, hasMore: false, cachedAt: null, data: [] };
  }
  const total = series.cache.length;
  const data = series.cache.slice((page - 1) * limit, page * limit);
  return { status: 'ready', page, limit, total, hasMore: page * limit < total, cachedAt: Date.now(), data };
}

function listPublished(rows, query) {
  const search = query.get('search');
  if (search && !/^\d+$/.test(search)) return { status: 400, json: { retcode: 400, error: 'Bad Request' } };
  const direction = query.get('sort_order') === 'asc' ? 1 : -1;
  const found = rows
    .filter((row) => !search || row.chapter_number === Number(search))
    .sort((a, b) => direction * (a.chapter_number - b.chapter_number));
  const page = Number(query.get('page') ?? 1);
  const page_size = Math.min(Number(query.get('page_size') ?? 10), BACKEND_PAGE_CAP);
  const meta = { page, page_size, total_page: Math.ceil(found.length / page_size), total_record: found.length };
  const data = found
    .slice((page - 1) * page_size, page * page_size)
    .map(({ chapter_id, chapter_number }) => ({ chapter_id, chapter_number }));
  return { json: { retcode: 200, message: 'OK', data: data.length ? data : null, meta } };
}
