import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings.js';
import { LibraryCalls } from './library-calls.js';

const PATIENCE_MS = 1000;

export interface Space {
  freeBytes: number;
  totalBytes: number;
}

/** Measures the library's disk, without hanging when its share does. */
@Injectable()
export class DiskSpace {
  private measuring?: Promise<Space | null>;

  constructor(
    private readonly settings: Settings,
    private readonly calls: LibraryCalls,
  ) {}

  /** Null if the disk does not say, or not in time. */
  measure(): Promise<Space | null> {
    // A call that hangs keeps its thread, so no other starts beside it.
    this.measuring ??= Promise.race([
      this.calls.runAside(() => this.ask()).finally(() => (this.measuring = undefined)),
      sleep(PATIENCE_MS, null, { ref: false }),
    ]);
    return this.measuring;
  }

  private async ask(): Promise<Space | null> {
    const disk = await statfs(this.settings.libraryPath).catch(() => null);
    return disk?.blocks ? { freeBytes: disk.bavail * disk.bsize, totalBytes: disk.blocks * disk.bsize } : null;
  }
}
