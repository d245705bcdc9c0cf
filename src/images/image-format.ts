import type { FileCursor } from './file-cursor.js';

export type ImageExtension = 'jpg' | 'png' | 'webp' | 'gif' | 'avif';

/** In pixels. */
export interface ImageSize {
  width: number;
  height: number;
}

export interface ImageFormat {
  readonly extension: ImageExtension;

  /** The name with its article, for messages: "a PNG". */
  readonly noun: string;

  /** Whether a file that starts with these bytes says that it is of this format. */
  recognises(head: Buffer): boolean;

  /**
   * Follows the structure from the file's first byte to the image's last, and ignores whatever comes after.
   * Gives the size that the header states, or null if it states none.
   * @throws CutOffError or DamagedError if the image is not whole.
   */
  walk(cursor: FileCursor): Promise<ImageSize | null>;
}
