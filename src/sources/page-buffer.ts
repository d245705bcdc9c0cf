import { writeFile } from 'node:fs/promises';
import { COMPARED_BYTES } from '../images/page-checks.js';

const BUFFER_BYTES = 1024 * 1024;
const MAX_IDLE_BUFFERS = 16;
/** Used again, since collecting a buffer for each page would cost as much as checking it. */
const idle: Buffer[] = [];

export interface ReceivedPage {
  /** All of it, unless it was too large to hold and has been saved. */
  whole: Buffer | null;
  bytes: number;
  end: Buffer;
}

/** Takes a page in through one buffer, which is valid until `use` ends. One that does not fit is saved at `path`. `count` may throw to stop it. */
export async function receivePage<Result>(
  chunks: AsyncIterable<Buffer>,
  { path, count }: { path: string; count: (bytes: number) => void },
  use: (page: ReceivedPage) => Promise<Result>,
): Promise<Result> {
  const buffer = idle.pop() ?? Buffer.allocUnsafeSlow(BUFFER_BYTES);
  let held = 0;
  let saved = 0;
  const save = async (length: number): Promise<void> => {
    await writeFile(path, buffer.subarray(0, length), { flag: saved > 0 ? 'a' : 'w' });
    saved += length;
  };
  try {
    for await (const chunk of chunks) {
      count(chunk.length);
      for (let taken = 0; taken < chunk.length;) {
        if (held === BUFFER_BYTES) {
          // The rest stays, so that the page's end is always at hand.
          await save(held - COMPARED_BYTES);
          held = buffer.copy(buffer, 0, held - COMPARED_BYTES);
        }
        const copied = chunk.copy(buffer, held, taken);
        held += copied;
        taken += copied;
      }
    }
    const end = buffer.subarray(0, held);
    if (saved === 0) return await use({ whole: end, bytes: held, end });
    await save(held);
    return await use({ whole: null, bytes: saved, end });
  } finally {
    if (idle.length < MAX_IDLE_BUFFERS) idle.push(buffer);
  }
}
