import { rmSync, writeFileSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { entriesOf } from '../common/files/files.js';
import { assertWithin, CHAPTER_BYTES, PAGE_BYTES } from '../common/size-limits.js';
import { crc32Reusing, type SummedPart } from '../images/checksums.js';
import { InvalidImageError } from '../images/inspect-image.js';
import { type CheckedPage, checkPage, checksumIn, contentOf, flawOf, type PageContent } from '../images/page-checks.js';
import { receivePage } from './page-buffer.js';
import type { Block } from './page-memory.js';

type WrittenPage = CheckedPage & PageContent;

export interface HeldPage {
  name: string;
  bytes: Buffer;
  crc: number;
}

/** Every page is a whole image, but together they are not the chapter. The message is a clause that says why. */
export class NoChapterError extends Error {}

/** Takes one chapter's pages in, in any order, and checks each. Indexes count from 0. */
export class PageWriter {
  private readonly pages = new Map<number, WrittenPage>();
  private chapterBytes = 0;

  /** The pages that are in memory and not on disk, by the paths that they would have. */
  readonly held = new Map<string, Omit<HeldPage, 'name'>>();

  constructor(
    private readonly folder: string,
    readonly block: Block | null = null,
  ) {}

  /** A place for one file that is not a page. Remove it before the archive is used. */
  get scratchPath(): string {
    return join(this.folder, 'scratch');
  }

  has(index: number): boolean {
    return this.pages.has(index);
  }

  /**
   * The file gets the extension that its bytes call for. `checksum` is the SHA-256 that the source states for it.
   * @throws InvalidImageError if it is no complete image.
   */
  async add(index: number, content: AsyncIterable<Buffer>, checksum?: string): Promise<CheckedPage> {
    const what = `Page ${index + 1}`;
    const path = join(this.folder, stemOf(index));
    let receivedBytes = 0;
    const count = (bytes: number): void => {
      receivedBytes += bytes;
      this.chapterBytes += bytes;
      assertWithin(PAGE_BYTES, receivedBytes, what);
      assertWithin(CHAPTER_BYTES, this.chapterBytes, 'The chapter');
    };
    try {
      const page = await receivePage(content, { path, count }, async ({ whole, bytes, end }) => {
        const summed: SummedPart[] = [];
        const facts = await checkPage(whole ?? path, checksum, (part) => summed.push(part));
        const checked = { ...facts, ...contentOf(bytes, end) };
        if (whole) this.keep(this.pathOf(index, checked), whole, summed);
        else await rename(path, this.pathOf(index, checked));
        return checked;
      });
      this.pages.set(index, page);
      return page;
    } catch (cause) {
      this.chapterBytes -= receivedBytes;
      await rm(path, { force: true });
      throw cause instanceof InvalidImageError ? new InvalidImageError(`${what} ${cause.message}.`, { cause }) : cause;
    }
  }

  /** Writes the pages that are in memory to disk, and frees that. If it fails, those are lost. */
  saveHeld(): void {
    try {
      for (const [path, { bytes }] of this.held) this.save(path, bytes);
    } finally {
      this.dropHeld();
    }
  }

  dropHeld(): void {
    this.held.clear();
    this.block?.release();
  }

  async remove(index: number): Promise<void> {
    const page = this.pages.get(index);
    this.pages.delete(index);
    if (page && !this.held.delete(this.pathOf(index, page))) await rm(this.pathOf(index, page));
  }

  /** Takes over the pages that an earlier attempt left in the folder. A crash may have cut them since. */
  async resume(): Promise<void> {
    for (const { name } of await entriesOf(this.folder)) {
      const [index, path] = [Number.parseInt(name, 10) - 1, join(this.folder, name)];
      const content = await readFile(path);
      const page = await checkPage(content, checksumIn(name)).catch(() => null);
      if (!page || path !== this.pathOf(index, page)) {
        await rm(path);
        continue;
      }
      this.pages.set(index, { ...page, ...contentOf(content.length, content) });
      this.chapterBytes += content.length;
    }
  }

  /**
   * Closes the gaps that removed pages left, and gives the number of pages.
   * @throws NoChapterError
   */
  async finish(): Promise<number> {
    const entries = [...this.pages].sort(([a], [b]) => a - b);
    const pages = entries.map(([, page]) => page);
    const flaw = flawOf(pages);
    if (flaw) throw new NoChapterError(flaw);
    if (entries.some(([index], place) => place !== index)) this.saveHeld();
    for (const [place, [index, page]] of entries.entries()) {
      if (place !== index) await rename(this.pathOf(index, page), this.pathOf(place, page));
    }
    return pages.length;
  }

  private keep(path: string, page: Buffer, summed: readonly SummedPart[]): void {
    const copy = this.block?.hold(page);
    // Summed now, while it is in the processor's cache.
    if (copy) this.held.set(path, { bytes: copy, crc: crc32Reusing(page, summed) });
    else this.save(path, page);
  }

  /** For a megabyte at most, a thread costs more than the write. Half a page must not pass for one. */
  private save(path: string, page: Buffer): void {
    try {
      writeFileSync(path, page);
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
  }

  /** A proof travels in the name, so that whoever checks the page later can accept it too. */
  private pathOf(index: number, { extension, proof }: CheckedPage): string {
    return join(this.folder, `${stemOf(index)}${proof ? `-${proof}` : ''}.${extension}`);
  }
}

function stemOf(index: number): string {
  return String(index + 1).padStart(4, '0');
}
