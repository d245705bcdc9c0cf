import type { EntryType } from './entry-types.js';

/** Who is making a change. */
export interface Author {
  /** The key's name. Null for the service itself. */
  actor: string | null;
  bulk?: Bulk;
}

/** The one entry that stands for many changes. */
export interface Bulk {
  id: string;
  type: EntryType;
  /** `{count}` stands for the number of its changes. */
  message: string;
  data: object;
}

export const THE_SERVICE: Author = { actor: null };
