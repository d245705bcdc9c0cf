import { EventEmitter, once } from 'node:events';

const BLOCK_BYTES = 24 * 1024 * 1024;
const MAX_BLOCKS = 5;
const MAX_WAIT_MS = 1000;

/** Room in memory for the pages of a few chapters, so that those which go straight into a book are written only once. */
export class PageMemory {
  private readonly inUse = new Set<Block>();
  /** Used again while work goes on, since a new one costs as much as the disk. An idle server gives them back. */
  private readonly idle: WeakRef<Buffer>[] = [];
  private readonly releases = new EventEmitter().setMaxListeners(0);

  /** Null if all are taken. One whose chapter is already being written is worth a short wait. */
  async take(): Promise<Block | null> {
    const signal = this.isWorthWaiting() ? AbortSignal.timeout(MAX_WAIT_MS) : null;
    while (signal && !signal.aborted && this.isWorthWaiting()) {
      await once(this.releases, 'release', { signal }).catch(() => undefined);
    }
    if (this.inUse.size === MAX_BLOCKS) return null;
    const block = new Block(this.idle.pop()?.deref() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES), (reusable) => {
      this.inUse.delete(block);
      if (reusable) this.idle.push(new WeakRef(reusable));
      this.releases.emit('release');
    });
    this.inUse.add(block);
    return block;
  }

  private isWorthWaiting(): boolean {
    return this.inUse.size === MAX_BLOCKS && [...this.inUse].some(({ wasRead }) => wasRead);
  }
}

/** One chapter's share of the memory. */
export class Block {
  wasRead = false;
  private usedBytes = 0;
  private readers = 0;

  constructor(
    private bytes: Buffer | null,
    private readonly giveBack: (reusable: Buffer | null) => void,
  ) {}

  /** Gives a copy of the page, or null if there is no room for it. */
  hold(page: Buffer): Buffer | null {
    if (!this.bytes || this.usedBytes + page.length > this.bytes.length) return null;
    const start = this.usedBytes;
    this.usedBytes += page.copy(this.bytes, start);
    return this.bytes.subarray(start, this.usedBytes);
  }

  /** The copies stay as they are until `read` ends, even if the block is released meanwhile. */
  async whileReading<Result>(read: () => Promise<Result>): Promise<Result> {
    this.wasRead = true;
    this.readers++;
    try {
      return await read();
    } finally {
      this.readers--;
    }
  }

  release(): void {
    if (this.bytes) this.giveBack(this.readers === 0 ? this.bytes : null);
    this.bytes = null;
  }
}
