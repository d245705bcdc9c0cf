/** A chapter's pages, wherever they lie. */
export interface PageSet {
  count: number;
  /** From 0. */
  read(index: number): Promise<Buffer>;
}
