import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { saveStream } from '../common/files/files.js';
import { inspectImage, InvalidImageError } from '../common/images/inspect-image.js';
import { assertWithin, CHAPTER_BYTES, limitBytes, PAGE_BYTES } from '../common/size-limits.js';

/** Streams one chapter's pages to disk, in any order, and checks each. */
export class PageWriter {
  private chapterBytes = 0;

  constructor(private readonly folder: string) {}

  /** A place for one file that is not a page. Remove it before the archive is used. */
  get scratchPath(): string {
    return join(this.folder, 'scratch');
  }

  /**
   * `index` counts from 0. The file gets the extension that its bytes call for.
   * @throws InvalidImageError if it is no complete image.
   */
  async add(index: number, content: AsyncIterable<Buffer>): Promise<void> {
    const what = `Page ${index + 1}`;
    const path = join(this.folder, String(index + 1).padStart(4, '0'));
    await saveStream(this.counted(limitBytes(content, PAGE_BYTES, what)), path);
    try {
      await rename(path, `${path}.${await inspectImage(path)}`);
    } catch (cause) {
      throw cause instanceof InvalidImageError ? new InvalidImageError(`${what} ${cause.message}.`, { cause }) : cause;
    }
  }

  private async *counted(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      this.chapterBytes += chunk.length;
      assertWithin(CHAPTER_BYTES, this.chapterBytes, 'The chapter');
      yield chunk;
    }
  }
}
