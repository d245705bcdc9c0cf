/** A scan or a chapter that has been claimed, and must now be run. */
export interface Claim {
  id: string;
  /**
   * Never fails: whatever happens is stored as the work's outcome. It may call `giveUpSlot` when only that is left to do,
   * so that the next claim shares its commit.
   */
  run(signal: AbortSignal, giveUpSlot?: () => void): Promise<void>;
}

export interface Outlook {
  /** How many could start now. */
  startable: number;
  /** When something that cannot start now may; null if only a wake can change that. */
  nextAt: number | null;
}

/** One kind of work, as a dispatcher sees it. Priorities, retries and limits all lie behind this. */
export interface Work {
  readonly kind: 'scans' | 'chapters';
  /** How many one process runs at once. */
  readonly slots: number;
  /** Says what the schedule offers, and changes nothing. */
  outlook(): Promise<Outlook>;
  /** Takes up to `limit` of what may start now, each with its domain's slot. */
  claim(limit: number, claimant: string): Promise<{ claims: Claim[]; nextAt: number | null }>;
  /** Who has claims. */
  claimants(): Promise<string[]>;
  /** Takes back what `claimant` was running; every claim, if none is named. */
  takeBack(claimant?: string): Promise<void>;
}
