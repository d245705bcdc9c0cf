import type { DateOrder } from '../../dates/numeric-date.js';

// These are the shapes of a profile file, hence the snake case. `docs/site-profiles.md` describes them for operators.

/** A CSS selector, or a path into JSON that starts with `$`. */
export type Selector = string;

export interface FieldRule {
  /** Absent means the element at hand, such as a chapter's row. */
  selector?: Selector;
  /** Reads the page's address in place of an element. */
  from?: 'url';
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
  /** Builds the value from `{value}`, the pattern's `{1}`, a `{$.path}`, and the page's `{url}`, `{path}` or `{slug}`. */
  template?: string;
}

/** Where a value is. In a list, the first entry that finds something counts. */
export type Field = Selector | FieldRule | (Selector | FieldRule)[];

export interface SeriesRules {
  /** Its reply takes the series page's place, for the details and the chapter list alike. */
  request?: RequestRule;
  title: Field;
  other_titles?: Field;
  description?: Field;
  status?: Field;
  authors?: Field;
  artists?: Field;
  genres?: Field;
  cover?: Field;
  year?: Field;
}

/** A list that is split by a number in the query. */
export interface NumberedPages {
  parameter: string;
  /** The page numbers that the list links to. With none, it has one page. */
  numbers: Field;
}

/** A list that is split by the number of entries that have gone before. */
export interface OffsetPages {
  parameter: string;
  /** The offset of the list's first entry. 0, unless given. */
  first?: number;
}

/** A request that a page's own script would send, for a chapter list or a chapter's images. */
export interface RequestRule {
  /** It is sent only if the page has this. */
  when?: Selector;
  /** It is sent even if the page has some rows or images, which are then not used. */
  always?: boolean;
  method?: 'GET' | 'POST';
  /** As text, it is relative to the page's URL, taken as a folder. */
  url: string | FieldRule;
  query?: Record<string, string>;
  form?: Record<string, string>;
  /** Read from the page, to fill each `{name}` in `url`, `query` and `form`. */
  values?: Record<string, Field>;
  /** The path to the HTML, if the reply wraps it in JSON. */
  html?: string;
}

export interface ChapterListRules {
  row: Selector | Selector[];
  /** Matches something in each row that is a chapter. The others still count for `offset` and `total`. */
  only?: Selector;
  link?: Field;
  title?: Field;
  number?: Field;
  volume?: Field;
  /** Names the season or volume of the rows that follow it. */
  heading?: Selector;
  language?: Field;
  groups?: Field;
  date?: Field;
  date_order?: DateOrder;
  /** Matches a locked row, or something inside it. */
  locked?: Selector;
  /** Shows that a list without rows is really empty, rather than unread, unless it holds links. */
  empty?: Selector;
  order?: 'newest_first' | 'oldest_first';
  next_page?: Field;
  numbered_pages?: NumberedPages;
  offset?: OffsetPages;
  /** How many entries the whole list has. Fewer are an error. */
  total?: Field;
  /** Tried in turn when the series page has no rows. */
  requests?: RequestRule[];
}

/** Where JSON stands in a page. */
export interface ScriptSource {
  /** The scripts to look in. All, unless given. */
  selector?: Selector;
  /** The text that stands just before the JSON. Without it, the script is nothing else. */
  after?: string;
}

/** Image URLs in JSON inside a script. Paths are keys joined by full stops. */
export interface ScriptRule extends ScriptSource {
  /** Copies of the chapter on several servers. `images` is then a path inside one of them. */
  mirrors?: { list: string; name?: string; default?: string };
  images?: string;
  /** A flag that explains why there are no images. */
  protected?: string;
}

/** A reader that shows a chapter over several pages. */
export interface PagedReader {
  /** It applies only to a chapter page that has this. */
  when?: Selector;
  /** The addresses of all of them, the first too. */
  links?: Field;
  count?: Field;
  /** With `count`: the address of each, with `{page}` for its number. */
  url?: string;
  next?: Field;
}

export interface PageRules {
  images?: Selector | Selector[];
  /** Read in each of `images`, where the address is not simply there. */
  address?: Field;
  /** The elements that hold one page each, so that one without an image is a page that is lacking. */
  boxes?: Selector;
  /** Attributes that hold an image's URL, tried before the usual ones. */
  attributes?: string[];
  /** Weighed against `images`. */
  script?: ScriptRule | ScriptRule[];
  /** Tried in turn when the chapter page lacks images. */
  requests?: RequestRule[];
  paged?: PagedReader;
  /** Set on a chapter's URL, to have all its pages shown at once. */
  query?: Record<string, string>;
  locked?: Selector;
  /** Like `locked`, for something that readable chapters may have too. */
  locked_if_empty?: Selector;
  encrypted?: Selector;
  /** Leads from a chapter's page to its series. */
  series_link?: Field;
}

/** The site's list of its latest updates, newest first. Its addresses may have `{folder}`: where the series' pages are. */
export interface LatestRules {
  url: string;
  /** The address of the second page and on, with `{page}` for the number. */
  later_url?: string;
  /** Takes precedence over `later_url`. */
  next_page?: Field;
  row: Selector | Selector[];
  /** To the series, or to the chapter. */
  link?: Field;
  title?: Field;
  /** What the row shows of the newest chapters. It must not hold an age, which would change by itself. */
  chapter?: Field;
}

/** The site's search. Its address has `{title}`, and may have `{folder}`. */
export interface SearchRules {
  url: string;
  row: Selector | Selector[];
  link?: Field;
  title: Field;
  cover?: Field;
  /** The name of the newest chapter. */
  chapter?: Field;
  next_page?: Field;
}

export interface Profile {
  name: string;
  domains?: string[];
  /** `site` is for any of its pages, such as the one that a `site_url` names. */
  recognise?: { series: Selector; chapter: Selector; site?: Selector };
  /** With names in lower case. */
  headers?: Record<string, string>;
  cookies?: Record<string, string>;
  /** Where the JSON is that paths read in an HTML page. */
  data?: ScriptSource[];
  series: SeriesRules;
  chapters: ChapterListRules;
  pages: PageRules;
  latest?: LatestRules;
  search?: SearchRules;
}

/** A `{name}` or `{$.path}` in a template. */
export const PLACEHOLDER = /\{(\w+|\$[^{}]*)\}/g;
/** The placeholders that every template has: parts of the page's address. */
export const ADDRESS_PARTS = ['url', 'path', 'slug'];
