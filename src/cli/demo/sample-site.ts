import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SAMPLE_PAGES, sampleCoverPath, samplePagePath } from '../../images/samples.js';
import { chapterPage, listPage, pathOf, seriesPage } from './sample-markup.js';
import { type Sample, SAMPLES } from './samples.js';

export const LOOPBACK = '127.0.0.1';

/** A comics site on loopback. */
export class SampleSite {
  private readonly contents = new Map<string, () => string | Promise<Buffer>>();
  /** The latest first. */
  private shown: Sample[] = [];
  private readonly brokenPaths = new Set<string>();
  private readonly server = createServer((request, response) => {
    this.answer(request.url ?? '/', response).catch(() => response.destroy());
  });

  static async start(): Promise<SampleSite> {
    const site = new SampleSite();
    for (const sample of SAMPLES) site.publish(sample);
    await once(site.server.listen(0, LOOPBACK), 'listening');
    return site;
  }

  urlOf(sample: Sample): string {
    return `http://${LOOPBACK}:${(this.server.address() as AddressInfo).port}${pathOf(sample)}`;
  }

  mend(): void {
    this.brokenPaths.clear();
  }

  release(sample: Sample): void {
    if (sample.upcoming) this.publish({ ...sample, chapters: [...sample.chapters, sample.upcoming] });
  }

  private publish(sample: Sample): void {
    this.shown = [sample, ...this.shown.filter(({ slug }) => slug !== sample.slug)];
    this.contents.set(pathOf(sample), () => seriesPage(sample));
    this.contents.set(`${pathOf(sample)}cover.jpg`, () => readFile(sampleCoverPath(sample.slug)));
    for (const chapter of sample.chapters) {
      const path = `${pathOf(sample)}${chapter.slug}/`;
      this.contents.set(path, () => chapterPage(sample, chapter));
      if (chapter.slug === sample.brokenSlug) this.brokenPaths.add(path);
      for (let page = 1; page <= SAMPLE_PAGES; page++) {
        this.contents.set(`${path}${page}.jpg`, () => readFile(samplePagePath(page)));
      }
    }
  }

  private async answer(address: string, response: ServerResponse): Promise<void> {
    const { pathname: path, searchParams } = new URL(address, `http://${LOOPBACK}`);
    const words = (searchParams.get('s') ?? '').toLowerCase().split(' ');
    const found = this.shown.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)));
    const content = ['/', '/manga/'].includes(path) ? listPage(found) : await this.contents.get(path)?.();
    if (content === undefined) response.writeHead(404).end('Not found');
    else if (this.brokenPaths.has(path)) response.writeHead(500).end('Broken on purpose');
    else if (typeof content === 'string') response.setHeader('content-type', 'text/html; charset=utf-8').end(content);
    else response.setHeader('content-type', 'image/jpeg').end(content);
  }
}
