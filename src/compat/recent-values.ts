import { LRUCache } from 'lru-cache';

/** @deprecated Use `lru-cache`. */
export class RecentValues<Value extends object | string | number | boolean> extends LRUCache<string, Value> {
  constructor(max: number) {
    super({ max });
  }
}
