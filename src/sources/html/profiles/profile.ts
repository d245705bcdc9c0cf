import type { DateOrder } from '../../dates/numeric-date.js';

// These are the shapes of a profile file, hence the snake case. `docs/site-profiles.md` describes them for operators.

/** A CSS selector. */
export type Selector = string;

export interface FieldRule {
  /** Absent means the element at hand, such as a chapter's row. */
  selector?: Selector;
  /** Keeps the elements whose text starts with one of these, in any case. */
  label?: string[];
  /** Moves on from each element to the one that holds the value. */
  value?: Selector;
  /** Read in place of the text. */
  attribute?: string;
  /** Leaves out the text of child elements, such as a badge. */
  own_text?: boolean;
  /** A regular expression. Its first group, or else its whole match, becomes the value. */
  pattern?: string;
}

/** Where a value is. In a list, the first entry that finds something counts. */
export type Field = Selector | FieldRule | (Selector | FieldRule)[];

export interface SeriesRules {
  title: Field;
  other_titles?: Field;
  description?: Field;
  status?: Field;
  authors?: Field;
  artists?: Field;
  genres?: Field;
  cover?: Field;
}

/** A list that is split by a number in the query. */
export interface NumberedPages {
  parameter: string;
  /** The page numbers that the list links to. With none, it has one page. */
  numbers: Field;
}

/** A request that answers with the rows of a chapter list. */
export interface ListRequestRule {
  /** It is sent only if the series page has this. */
  when?: Selector;
  method?: 'GET' | 'POST';
  /** Relative to the series URL, taken as a folder. */
  url: string;
  form?: Record<string, string>;
  /** Read from the series page, to fill each `{name}` in `url` and `form`. */
  values?: Record<string, Field>;
}

export interface ChapterListRules {
  row: Selector | Selector[];
  link?: Field;
  title?: Field;
  number?: Field;
  date?: Field;
  date_order?: DateOrder;
  /** Matches a locked row, or something inside it. */
  locked?: Selector;
  /** Shows that a list without rows is really empty, rather than unread. */
  empty?: Selector;
  order?: 'newest_first' | 'oldest_first';
  next_page?: Field;
  numbered_pages?: NumberedPages;
  /** Tried in turn when the series page has no rows. */
  requests?: ListRequestRule[];
}

/** Image URLs in JSON inside a script. Paths are keys joined by full stops. */
export interface ScriptRule {
  /** The text that stands just before the JSON. */
  after: string;
  /** Copies of the chapter on several servers. `images` is then a path inside one of them. */
  mirrors?: { list: string; name?: string; default?: string };
  images?: string;
  /** A flag that explains why there are no images. */
  protected?: string;
}

export interface PageRules {
  images?: Selector | Selector[];
  /** Attributes that hold an image's URL, tried before the usual ones. */
  attributes?: string[];
  /** Used when `images` finds none. */
  script?: ScriptRule;
  /** Set on a chapter's URL, to have all its pages shown at once. */
  query?: Record<string, string>;
  locked?: Selector;
  /** Like `locked`, for something that readable chapters may have too. */
  locked_if_empty?: Selector;
  encrypted?: Selector;
}

export interface Profile {
  name: string;
  domains?: string[];
  recognise?: { series: Selector; chapter: Selector };
  series: SeriesRules;
  chapters: ChapterListRules;
  pages: PageRules;
}

/** A `{name}` in a list request. */
export const PLACEHOLDER = /\{(\w+)\}/g;
