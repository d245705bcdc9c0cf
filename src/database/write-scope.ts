/** Each lock takes a slot of PostgreSQL's, and past this many, one for everything is cheaper. */
const MAX_SERIES = 50;

/**
 * What a write may touch. PostgreSQL runs writes side by side if their scopes do not overlap.
 * The keys are shared with workers of other versions, so they never change.
 */
export class WriteScope {
  /** Runs alone, while the whole fleet waits. */
  static readonly everything = new WriteScope(null);
  /** Which addresses, ids and folders are taken. */
  static readonly registry = new WriteScope(['registry']);
  /** Outages, throttles and pauses. */
  static readonly holds = new WriteScope(['holds']);
  /** Which jobs have their turn. */
  static readonly jobs = new WriteScope(['jobs']);
  /** The counts of the night's run. */
  static readonly nightly = new WriteScope(['nightly']);
  /** Heartbeats, and who leads. */
  static readonly workers = new WriteScope(['workers']);
  /** The time that was last seen, and rows so old that no work reads them. */
  static readonly housekeeping = new WriteScope(['housekeeping']);

  private constructor(readonly keys: readonly string[] | null) {}

  /** These series, with their scans, tasks, jobs, chapter records and files. */
  static series(...mangaIds: readonly string[]): WriteScope {
    const keys = [...new Set(mangaIds)].sort();
    return keys.length > MAX_SERIES ? WriteScope.everything : new WriteScope(keys);
  }

  /** Claiming work of this kind. Each claim then locks its series too. */
  static claims(kind: 'scans' | 'chapters'): WriteScope {
    return new WriteScope([kind]);
  }

  /** A domain's limits, and the time of its latest chapter. */
  static domain(domain: string): WriteScope {
    return new WriteScope([`turn:${domain}`]);
  }

  /** The times of the latest requests to a service. */
  static rate(serviceKey: string): WriteScope {
    return new WriteScope([`rate:${serviceKey}`]);
  }

  /** A listener's state and deliveries. */
  static listener(id: string): WriteScope {
    return new WriteScope([id]);
  }

  /** For a module's own rows, under a name of its choice. */
  static named(name: string): WriteScope {
    return new WriteScope([name]);
  }

  and({ keys }: WriteScope): WriteScope {
    return this.keys && keys ? new WriteScope([...this.keys, ...keys]) : WriteScope.everything;
  }
}
