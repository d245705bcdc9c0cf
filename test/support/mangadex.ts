// The MangaDex API and one MangaDex@Home image server, simulated on loopback.
import { createHash, randomUUID } from 'node:crypto';
import { png } from './files.js';
import { pause, serve } from './http.js';

const RATINGS = ['safe', 'suggestive', 'erotica', 'pornographic'];
const REQUESTS_PER_SECOND = 5;
const BURST = REQUESTS_PER_SECOND + 1; // one spare, so that jitter alone never earns a 429
const AT_HOME_PER_MINUTE = 40;
const BASE_URL_LIFE_MS = 15 * 60_000;
const RESULT_WINDOW = 10_000;
const BACKLIST_DATE = Date.parse('2026-02-15T00:00:00Z');
const NO_USER_AGENT = {
  status: 400,
  headers: { 'content-type': 'text/plain' },
  body: 'You must set an appropriate User-Agent header',
};

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const LANGUAGE = /^[a-z]{2}(-[a-z]{2})?$/;
const SINCE = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/;
const FLAG = /^[01]$/;
const ORDERS = ['createdAt', 'updatedAt', 'publishAt', 'readableAt', 'volume', 'chapter'];
const FEED_PARAMETERS = new Map(
  Object.entries({
    limit: /^([1-9]\d?|[1-4]\d\d|500)$/,
    offset: /^\d+$/,
    'includes[]': /^\w+$/,
    'contentRating[]': new RegExp(`^(${RATINGS.join('|')})$`),
    'translatedLanguage[]': LANGUAGE,
    'originalLanguage[]': LANGUAGE,
    'excludedOriginalLanguage[]': LANGUAGE,
    'excludedGroups[]': UUID,
    'excludedUploaders[]': UUID,
    createdAtSince: SINCE,
    updatedAtSince: SINCE,
    publishAtSince: SINCE,
    includeFutureUpdates: FLAG,
    includeEmptyPages: FLAG,
    includeFuturePublishAt: FLAG,
    includeExternalUrl: FLAG,
    includeUnavailable: FLAG,
    ...Object.fromEntries(ORDERS.map((field) => [`order[${field}]`, /^(asc|desc)$/])),
  }),
);

const sha256 = (data) => createHash('sha256').update(data).digest('hex');
const uuidOf = (seed) => sha256(seed).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
const stamp = (time) => `${new Date(time).toISOString().slice(0, 19)}+00:00`;
const text = (value) => (value === null || value === undefined ? null : String(value));
const refuse = (status, title, detail) => ({
  status,
  json: { result: 'error', errors: [{ id: randomUUID(), status, title, detail, context: null }] },
});
const notFound = (detail) => refuse(404, 'not_found_http_exception', detail);
const picture = (body) => ({ headers: { 'content-type': 'image/png', 'x-cache': 'MISS' }, body });
const UPLOADER = uuidOf('uploader');

export async function startMangaDex(world, { latency = {}, side = 64, rateLimits = true } = {}) {
  const allSeries = new Map(); // id → series
  const allChapters = new Map(); // id → chapter
  const lists = new Map(); // id → series
  const grants = new Map(); // token in a base URL → { chapter, expiresAt }
  const limits = createLimits();

  /**
   * `chapters` holds numbers or `{ number, title?, volume?, language?, group?, pages?, externalUrl?, publishAt?, unavailable? }`;
   * `group` is a name, a list of names or null. A cover is opt-in, because a client looks for it on MangaDex's own host.
   */
  function addSeries({ title, chapters, pages = 3, status = 'ongoing', contentRating = 'safe', cover = false }) {
    const id = uuidOf(`${allSeries.size}/${title}`);
    const slug =
      title
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join('-') ?? 'untitled';
    const series = {
      id,
      url: `https://mangadex.org/title/${id}/${slug}`,
      title,
      status,
      contentRating,
      cover,
      chapters: [],
    };
    const add = (chapter, uploadedAt) => {
      const given = typeof chapter === 'object' ? chapter : { number: chapter };
      const {
        language = 'en',
        group = 'Group A',
        externalUrl = null,
        publishAt = uploadedAt,
        unavailable = false,
      } = given;
      const item = {
        id: uuidOf(`${id}/${series.chapters.length}`),
        seriesId: id,
        number: text(given.number),
        title: text(given.title),
        volume: text(given.volume),
        language,
        groups: [group ?? []].flat(),
        pages: given.pages ?? (externalUrl ? 0 : pages),
        externalUrl,
        unavailable,
        publishAt: stamp(publishAt),
        uploadedAt: stamp(Math.min(uploadedAt, new Date(publishAt))),
      };
      series.chapters.push(item);
      allChapters.set(item.id, item);
      return item;
    };
    chapters.forEach((chapter, index) => add(chapter, BACKLIST_DATE + index * 60_000));
    series.release = (chapter) => add(chapter, Date.now());
    /** With several matches: English before other languages, hosted before external, then the first one listed. */
    series.pagesOf = (number, { language, group } = {}) => {
      const rank = (c) => 2 * (c.language !== 'en') + Boolean(c.externalUrl || c.unavailable);
      const [chapter] = series.chapters
        .filter(
          (c) =>
            c.number === text(number) && (!language || c.language === language) && (!group || c.groups.includes(group)),
        )
        .sort((a, b) => rank(a) - rank(b));
      if (!chapter) throw new Error(`${title} has no such chapter: ${number}`);
      return Array.from({ length: chapter.pages }, (_, index) => image(chapter, 'data', index));
    };
    allSeries.set(id, series);
    return series;
  }

  /** Gives the URL of a public list. */
  function addList(members) {
    const id = uuidOf(`list/${lists.size}`);
    lists.set(id, members);
    return `https://mangadex.org/list/${id}/shelf`;
  }

  const image = (chapter, quality, index) => png(`${chapter.id}/${quality}/${index}`, quality === 'data' ? side : 16);
  const hashOf = (chapter) => (chapter.pages ? sha256(chapter.id).slice(0, 32) : '');
  const fileNames = (chapter, quality) =>
    ((chapter.files ??= {})[quality] ??= Array.from(
      { length: chapter.pages },
      (_, index) => `${index + 1}-${sha256(image(chapter, quality, index))}.png`,
    ));

  async function api(call) {
    const { method, path, headers } = call;
    if (!headers['user-agent']) return NO_USER_AGENT;
    // These three live on other hosts in real life, outside the API's limits.
    if (method === 'POST' && path === '/report') return { json: { result: 'ok' } };
    if (allSeries.get(path.match(/^\/covers\/([^/]+)\/cover\.png(\.(256|512)\.jpg)?$/)?.[1])?.cover) {
      return picture(png(path, side));
    }
    if (path.startsWith('/data/')) return fromOrigin(path);
    const quota = rateLimits ? limits.spend(path.startsWith('/at-home/')) : {};
    await pause(latency.api);
    const reply = quota.exceeded ? refuse(429, 'ratelimit_exception', 'Too many requests') : answer(call);
    return { ...reply, headers: { ...reply.headers, ...quota.headers } };
  }

  function answer({ method, path, query }) {
    if (method === 'GET' && path === '/ping') return { headers: { 'content-type': 'text/plain' }, body: 'pong' };
    if (method === 'GET' && path === '/chapter') return listFeed([...allSeries.values()], query);
    if (method === 'GET' && path === '/manga') return findSeries([...allSeries.values()], query);
    const members = lists.get(path.match(/^\/list\/([^/]+)$/)?.[1]);
    if (members) {
      const relationships = [...members.map(({ id }) => ({ id, type: 'manga' })), { id: UPLOADER, type: 'user' }];
      return { json: { result: 'ok', response: 'entity', data: { type: 'custom_list', relationships } } };
    }
    const [, kind, id, feed] = path.match(/^\/(manga|chapter|at-home\/server)\/([^/]+)(\/feed)?$/) ?? [];
    if (method !== 'GET' || !UUID.test(id) || (feed && kind !== 'manga')) {
      return notFound(`No route found for "${method} ${path}"`);
    }
    const found = (kind === 'manga' ? allSeries : allChapters).get(id);
    if (!found) return notFound(`${kind === 'manga' ? 'Manga' : 'Chapter'} \`${id}\` not found.`);
    if (feed) return listFeed([found], query);
    if (kind === 'at-home/server') return assignServer(found);
    const data = (kind === 'manga' ? describeSeries : describeChapter)(
      found,
      query.getAll('includes[]'),
      allSeries.get(found.seriesId),
    );
    return { json: { result: 'ok', response: 'entity', data } };
  }

  function fromOrigin(path) {
    const [, , hash, name] = path.split('/');
    const chapter = [...allChapters.values()].find((one) => hashOf(one) === hash);
    const index = chapter ? fileNames(chapter, 'data').indexOf(name) : -1;
    return index < 0 ? { status: 404, body: 'Not found' } : picture(image(chapter, 'data', index));
  }

  function assignServer(chapter) {
    if (chapter.unavailable || (chapter.pages && isFuture(chapter))) {
      return notFound(`Chapter \`${chapter.id}\` not found.`);
    }
    const token = randomUUID();
    grants.set(token, { chapter, expiresAt: Date.now() + BASE_URL_LIFE_MS });
    const files = {
      hash: hashOf(chapter),
      data: fileNames(chapter, 'data'),
      dataSaver: fileNames(chapter, 'data-saver'),
    };
    return { json: { result: 'ok', baseUrl: `${imagesUrl}/${token}`, chapter: files } };
  }

  async function images({ path, headers }) {
    if (!headers['user-agent']) return NO_USER_AGENT;
    await pause(latency.image);
    const [, token, quality, hash, name] = path.match(/^\/([^/]+)\/(data|data-saver)\/([^/]+)\/([^/]+)$/) ?? [];
    const { chapter, expiresAt } = grants.get(token) ?? {};
    if (!chapter || expiresAt < Date.now() || headers.authorization) return { status: 403, body: 'Forbidden' };
    const index = hash === hashOf(chapter) ? fileNames(chapter, quality).indexOf(name) : -1;
    return index < 0 ? { status: 404, body: 'Not found' } : picture(image(chapter, quality, index));
  }

  const imagesUrl = await serve(world, 'mangadex-images', images);
  const apiUrl = await serve(world, 'mangadex', api);
  return { env: { MANGADEX_API_URL: apiUrl, PRIVATE_SOURCE_HOSTS: '127.0.0.1' }, apiUrl, addSeries, addList };
}

/** A token bucket for the whole API, and on top of it a one-minute window for at-home. */
function createLimits() {
  const bucket = { tokens: BURST, at: Date.now() };
  const minute = { used: 0, endsAt: 0 };
  const headers = (limit, remaining, endsAt) => ({
    'x-ratelimit-limit': limit,
    'x-ratelimit-remaining': Math.max(remaining, 0),
    'x-ratelimit-retry-after': Math.ceil(endsAt / 1000),
  });
  function spend(atHome) {
    const now = Date.now();
    bucket.tokens = Math.min(BURST, bucket.tokens + ((now - bucket.at) / 1000) * REQUESTS_PER_SECOND);
    bucket.at = now;
    if (bucket.tokens < 1) return { exceeded: true, headers: headers(REQUESTS_PER_SECOND, 0, now + 1000) };
    bucket.tokens--;
    if (!atHome) return {};
    if (now >= minute.endsAt) Object.assign(minute, { used: 0, endsAt: now + 60_000 });
    const remaining = AT_HOME_PER_MINUTE - ++minute.used;
    return { exceeded: remaining < 0, headers: headers(AT_HOME_PER_MINUTE, remaining, minute.endsAt) };
  }
  return { spend };
}

const isFuture = (chapter) => Date.parse(chapter.publishAt) > Date.now();

function findSeries(everySeries, query) {
  const limit = Number(query.get('limit') ?? 10);
  if (limit > 100) return refuse(400, 'validation_exception', 'Error validating /limit: this value is not allowed');
  const words = (query.get('title') ?? '').toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const ratings = query.has('contentRating[]') ? query.getAll('contentRating[]') : RATINGS.slice(0, 3);
  const namesOf = (series) => [series.title, ...seriesAttributes(series).altTitles.flatMap(Object.values)];
  const found = everySeries.filter(
    (series) =>
      ratings.includes(series.contentRating) &&
      (!query.has('ids[]') || query.getAll('ids[]').includes(series.id)) &&
      namesOf(series).some((name) => words.every((word) => name.toLowerCase().includes(word))),
  );
  const data = found.slice(0, limit).map((series) => describeSeries(series, query.getAll('includes[]')));
  return { json: { result: 'ok', response: 'collection', data, limit, offset: 0, total: found.length } };
}

function listFeed(ofSeries, rawQuery) {
  const query = new URLSearchParams([...rawQuery].map(([name, value]) => [name.replace(/\[\d+\]$/, '[]'), value]));
  const [wrong] = [...query].find(([name, value]) => !FEED_PARAMETERS.get(name)?.test(value)) ?? [];
  if (wrong !== undefined) {
    const problem = FEED_PARAMETERS.has(wrong) ? 'this value is not allowed' : 'no such parameter (a list needs [])';
    return refuse(400, 'validation_exception', `Error validating /${wrong.replace('[]', '')}: ${problem}`);
  }
  const limit = Number(query.get('limit') ?? 100);
  const offset = Number(query.get('offset') ?? 0);
  if (offset + limit > RESULT_WINDOW) {
    return refuse(400, 'bad_request_http_exception', `Result window is too large: at most ${RESULT_WINDOW}`);
  }
  const found = ofSeries
    .flatMap((series) => series.chapters.filter((chapter) => matches(series, chapter, query)))
    .sort(comparing(query));
  const data = found.slice(offset, offset + limit).map((chapter) =>
    describeChapter(
      chapter,
      query.getAll('includes[]'),
      ofSeries.find(({ id }) => id === chapter.seriesId),
    ),
  );
  return { json: { result: 'ok', response: 'collection', data, limit, offset, total: found.length } };
}

function matches(series, chapter, query) {
  const lists = (name, value) => query.getAll(name).includes(value);
  const allows = (name, value) => !query.has(name) || lists(name, value);
  const only = (name, is) => !query.has(name) || (query.get(name) === '1') === is; // 1 means "nothing but these"
  const since = (name, time) => time >= (query.get(name) ?? '');
  return (
    (query.has('contentRating[]')
      ? lists('contentRating[]', series.contentRating)
      : series.contentRating !== 'pornographic') &&
    allows('translatedLanguage[]', chapter.language) &&
    allows('originalLanguage[]', 'ja') &&
    !lists('excludedOriginalLanguage[]', 'ja') &&
    !chapter.groups.some((name) => lists('excludedGroups[]', uuidOf(name))) &&
    !lists('excludedUploaders[]', UPLOADER) &&
    only('includeExternalUrl', Boolean(chapter.externalUrl)) &&
    only('includeEmptyPages', chapter.pages === 0) &&
    only('includeFuturePublishAt', isFuture(chapter)) &&
    (!chapter.unavailable || query.get('includeUnavailable') === '1') &&
    since('createdAtSince', chapter.uploadedAt) &&
    since('updatedAtSince', chapter.uploadedAt) &&
    since('publishAtSince', chapter.publishAt)
  );
}

/** Ties, and a feed with no `order`, fall back on the id, which looks shuffled. */
function comparing(query) {
  const orders = [...query]
    .filter(([name]) => name.startsWith('order['))
    .map(([name, way]) => [name.slice(6, -1), way === 'asc' ? 1 : -1]);
  const key = (chapter, field) => {
    if (field === 'volume') return parseFloat(chapter.volume ?? Number.MAX_VALUE);
    if (field === 'chapter') return parseFloat(chapter.number ?? -1);
    return Date.parse(field === 'publishAt' ? chapter.publishAt : chapter.uploadedAt);
  };
  return (a, b) =>
    orders.map(([field, sign]) => sign * (key(a, field) - key(b, field))).find(Boolean) ?? a.id.localeCompare(b.id);
}

const related = (includes) => (type, id, attributes) =>
  includes.includes(type) ? { id, type, attributes } : { id, type };

function seriesAttributes(series) {
  const tag = (name, group) => ({
    id: uuidOf(name),
    type: 'tag',
    attributes: { name: { en: name }, description: {}, group, version: 1 },
    relationships: [],
  });
  return {
    title: { en: series.title },
    altTitles: [{ ja: '見本' }],
    description: { en: 'A courier & her crow cross the salt flats.' },
    isLocked: false,
    links: null,
    originalLanguage: 'ja',
    lastVolume: '',
    lastChapter: '',
    publicationDemographic: null,
    status: series.status,
    year: 2024,
    contentRating: series.contentRating,
    state: 'published',
    chapterNumbersResetOnNewVolume: false,
    tags: [tag('Action', 'genre'), tag('Fantasy', 'genre'), tag('Long Strip', 'format')],
    availableTranslatedLanguages: [...new Set(series.chapters.map((chapter) => chapter.language))],
    latestUploadedChapter: series.chapters.at(-1)?.id ?? null,
    createdAt: stamp(BACKLIST_DATE),
    updatedAt: stamp(BACKLIST_DATE),
    version: 1,
    ...series.attributes,
  };
}

function describeSeries(series, includes) {
  const link = related(includes);
  const relationships = [
    link('author', uuidOf('author'), { name: 'Aoi Writer' }),
    link('artist', uuidOf('artist'), { name: 'Ren Painter' }),
  ];
  if (series.cover) {
    relationships.push(
      link('cover_art', uuidOf(`${series.id}/cover`), { fileName: 'cover.png', volume: null, locale: 'ja' }),
    );
  }
  return { id: series.id, type: 'manga', attributes: seriesAttributes(series), relationships };
}

function describeChapter(chapter, includes, series) {
  const link = related(includes);
  const { id, volume, number, title, language, externalUrl, unavailable, publishAt, uploadedAt, pages } = chapter;
  const attributes = {
    volume,
    chapter: number,
    title,
    translatedLanguage: language,
    externalUrl,
    isUnavailable: unavailable,
    publishAt,
    readableAt: externalUrl ? uploadedAt : publishAt,
    createdAt: uploadedAt,
    updatedAt: uploadedAt,
    pages,
    version: 1,
  };
  const relationships = [
    ...chapter.groups.map((name) => link('scanlation_group', uuidOf(name), { name })),
    link('manga', series.id, includes.includes('manga') && seriesAttributes(series)),
    link('user', UPLOADER, { username: 'uploader' }),
  ];
  return { id, type: 'chapter', attributes, relationships };
}
