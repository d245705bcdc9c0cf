import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { entriesOf, FILE_BUFFER_BYTES } from '../common/files/files.js';
import { assertWithin, CHAPTER_BYTES, limitBytes, PAGE_BYTES } from '../common/size-limits.js';
import { InvalidImageError } from '../images/inspect-image.js';
import { type CheckedPage, checkPage, checksumIn, flawOf, type PageContent } from '../images/page-checks.js';

type WrittenPage = CheckedPage & PageContent;

/** Every page is a whole image, but together they are not the chapter. The message is a clause that says why. */
export class NoChapterError extends Error {}

/** Streams one chapter's pages to disk, in any order, and checks each. Indexes count from 0. */
export class PageWriter {
  private readonly pages = new Map<number, WrittenPage>();
  private chapterBytes = 0;

  constructor(private readonly folder: string) {}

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
    const received = { bytes: 0, crc: 0 };
    try {
      const image = await holdOrSave(this.counted(limitBytes(content, PAGE_BYTES, what), received), path);
      const page = { ...(await checkPage(image, checksum)), ...received };
      if (typeof image !== 'string') await writeFile(path, image);
      await rename(path, this.pathOf(index, page));
      this.pages.set(index, page);
      return page;
    } catch (cause) {
      this.chapterBytes -= received.bytes;
      await rm(path, { force: true });
      throw cause instanceof InvalidImageError ? new InvalidImageError(`${what} ${cause.message}.`, { cause }) : cause;
    }
  }

  async remove(index: number): Promise<void> {
    const page = this.pages.get(index);
    this.pages.delete(index);
    if (page) await rm(this.pathOf(index, page));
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
      this.pages.set(index, { ...page, bytes: content.length, crc: crc32(content) });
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
    for (const [place, [index, page]] of entries.entries()) {
      if (place !== index) await rename(this.pathOf(index, page), this.pathOf(place, page));
    }
    return pages.length;
  }

  /** A proof travels in the name, so that whoever checks the page later can accept it too. */
  private pathOf(index: number, { extension, proof }: CheckedPage): string {
    return join(this.folder, `${stemOf(index)}${proof ? `-${proof}` : ''}.${extension}`);
  }

  private async *counted(chunks: AsyncIterable<Buffer>, received: PageContent): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      received.bytes += chunk.length;
      received.crc = crc32(chunk, received.crc);
      this.chapterBytes += chunk.length;
      assertWithin(CHAPTER_BYTES, this.chapterBytes, 'The chapter');
      yield chunk;
    }
  }
}

/** Gives a page's bytes, or else the path where it has been saved. One that is held need not be read back to be checked. */
async function holdOrSave(chunks: AsyncIterable<Buffer>, path: string): Promise<Buffer | string> {
  let held: Buffer[] = [];
  let [heldBytes, isSaved] = [0, false];
  const save = async (): Promise<void> => {
    await writeFile(path, Buffer.concat(held), { flag: isSaved ? 'a' : 'w' });
    [held, heldBytes, isSaved] = [[], 0, true];
  };
  for await (const chunk of chunks) {
    held.push(chunk);
    heldBytes += chunk.length;
    if (heldBytes > FILE_BUFFER_BYTES) await save();
  }
  if (!isSaved) return Buffer.concat(held);
  await save();
  return path;
}

function stemOf(index: number): string {
  return String(index + 1).padStart(4, '0');
}
