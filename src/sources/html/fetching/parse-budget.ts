import { EventEmitter, once } from 'node:events';
import { getHeapStatistics } from 'node:v8';

/** A parsed page takes up to some twenty times its size, and the rest of the program needs room too. */
const HEAP_BYTES_PER_BYTE = 50;

/** Bounds the size of the pages that are in memory, parsed, at once. A reading counts its pages until it ends. */
export class ParseBudget {
  private readonly bytesByReading = new Map<object, number>();
  private readonly freed = new EventEmitter().setMaxListeners(0);

  constructor(private readonly maxBytes = getHeapStatistics().heap_size_limit / HEAP_BYTES_PER_BYTE) {}

  /** The oldest reading never waits, so a page above the budget is read too, and no two wait for each other. */
  async take(reading: object, bytes: number, signal: AbortSignal): Promise<void> {
    const fits = (): boolean => {
      const [oldest = reading] = this.bytesByReading.keys();
      return (
        oldest === reading || [...this.bytesByReading.values()].reduce((sum, one) => sum + one, bytes) <= this.maxBytes
      );
    };
    while (!fits()) await once(this.freed, 'freed', { signal });
    this.bytesByReading.set(reading, Math.max(this.bytesByReading.get(reading) ?? 0, bytes));
  }

  release(reading: object): void {
    this.bytesByReading.delete(reading);
    this.freed.emit('freed');
  }
}
