// The HTML source by itself, with sites on loopback.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach } from '@jest/globals';
import { Test } from '@nestjs/testing';
import { CommonModule } from '../../src/runtime/common.module.js';
import { Settings } from '../../src/config/settings.js';
import { DatabaseModule } from '../../src/database/database.module.js';
import { StoredValueRow } from '../../src/database/stored-value.js';
import { RequestRates } from '../../src/limits/request-rates.js';
import { Robots } from '../../src/sources/html/fetching/robots.js';
import { SiteClient } from '../../src/sources/html/fetching/site-client.js';
import { SiteRequests } from '../../src/sources/html/fetching/site-requests.js';
import { HtmlSource } from '../../src/sources/html/html.source.js';
import { SiteProfiles } from '../../src/sources/html/profiles/site-profiles.js';
import { SiteReader } from '../../src/sources/html/site-reader.js';
import { PageDownloader } from '../../src/sources/page-downloader.js';
import { Sources } from '../../src/sources/sources.js';
import { Spool } from '../../src/sources/spool.js';
import { png, samePages } from '../support/files.js';
import { serve } from '../support/http.js';
import { startWordPressSite } from '../support/wordpress.js';
import { afterTest, tempFolder, world } from '../support/world.js';

export const HOST = '127.0.0.2';
const signal = new AbortController().signal;

let folder: string;
let started: number;

beforeEach(() => {
  folder = tempFolder();
  started = 0;
});

/** Each one shares nothing with the last but the profile files, like another process. */
export async function startSource({ profiles = {}, environment = {}, choice = 'auto' } = {}) {
  mkdirSync(join(folder, 'sites'), { recursive: true });
  for (const [file, text] of Object.entries<string>(profiles)) writeFileSync(join(folder, 'sites', file), text);
  const settings = Settings.from({
    DATABASE_PATH: join(folder, `${started++}.db`),
    SITE_PROFILES_PATH: join(folder, 'sites'),
    PRIVATE_SOURCE_HOSTS: HOST,
    SOURCE_REQUESTS_PER_SECOND: '1000',
    ...environment,
  });
  const html = [HtmlSource, Robots, SiteClient, SiteProfiles, SiteReader, SiteRequests];
  const module = await Test.createTestingModule({
    imports: [CommonModule.with(settings), DatabaseModule.with([StoredValueRow])],
    providers: [...html, PageDownloader, RequestRates, Sources, Spool],
  }).compile();
  module.useLogger(false);
  await module.init();
  afterTest(() => module.close());
  const source = module.get(HtmlSource);
  const requestFor = (chapterUrl: string) => ({
    seriesUrl: new URL('../', chapterUrl).href,
    chapterUrl,
    choice,
    signal,
  });
  return {
    module,
    save: (file: string, text: string) => writeFileSync(join(folder, 'sites', file), text),
    remove: (file: string) => rmSync(join(folder, 'sites', file)),
    list: (seriesUrl: string, language = 'en') =>
      source.listChapters({ seriesUrl, choice, signal, language, needsDetails: true }),
    count: (chapterUrl: string) => source.countPages(requestFor(chapterUrl)),
    async pages(chapterUrl: string) {
      const { token } = await source.fetch(requestFor(chapterUrl));
      return (await module.get(Spool).pagesOf(token)).map(({ path }) => readFileSync(path));
    },
  };
}

export async function startSeries(site = {}, series = {}) {
  const wordpress = await startWordPressSite(world, { theme: 'madara', ...site });
  return wordpress.addSeries({ slug: 'crow', title: 'The Crow’s Road', chapters: [1, 2], ...series });
}

/** Serves pages by path and query, or by `path*`. Any other `.png` is an image: of one pixel, if its name has `dot`. */
export function servePages(pages: Record<string, unknown>): Promise<string> {
  const route = (call) => {
    const { path, url } = call;
    const given: any = pages[path + url.search] ?? pages[`${path}*`];
    const page = typeof given === 'function' ? given(call) : given;
    if (page === undefined && path.endsWith('.png')) return { body: png(path, path.includes('dot') ? 1 : 64) };
    return typeof page === 'string' ? { body: page } : page;
  };
  return serve(world, 'site', route, HOST);
}

export function answer(path: string, reply: object): void {
  world.fault = (call) => (call.path === path ? reply : undefined);
}

export const callsTo = (start: string) => world.calls.filter(({ path }) => path.startsWith(start));
export const titlesOf = ({ chapters }) => chapters.map(({ title }) => title);
export const failureOf = (pending: Promise<unknown>) =>
  pending.then(() => new Error('no failure')).catch((error) => error);
export const madaraSeries = (rest: string, title = 'Crow') => `<div class="post-title"><h1>${title}</h1></div>${rest}`;
export const madaraRows = (...numbers: number[]) =>
  numbers.map((number) => `<li class="wp-manga-chapter"><a href="c${number}/">Chapter ${number}</a></li>`).join('');

/** Whether these are the images that `servePages` has under these paths. */
export const areImages = (pages: Buffer[], paths: string[]) =>
  samePages(
    pages,
    paths.map((path) => png(path)),
  );
