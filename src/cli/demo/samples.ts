export interface SampleChapter {
  slug: string;
  title: string;
}

/** An invented series. Its texts go into HTML as they are. */
export interface Sample {
  slug: string;
  title: string;
  author: string;
  description: string;
  genres: string[];
  status: 'Ongoing' | 'Completed' | 'Hiatus';
  /** Oldest first. */
  chapters: SampleChapter[];
  /** The chapter that the site fails to serve until it is mended. */
  brokenSlug?: string;
  /** The chapter that comes out while the demo runs. */
  upcoming?: SampleChapter;
}

export const WITH_FAILURE: Sample = {
  slug: 'night-tram-nine',
  title: 'Night Tram Nine',
  author: 'Studio Overhead',
  description: 'The last tram of the night stops at stations that the day has never heard of.',
  genres: ['Mystery', 'Supernatural'],
  status: 'Ongoing',
  chapters: numbered(1, 2, 3, 4),
  brokenSlug: 'chapter-2',
};

export const WITH_NOTICES: Sample = {
  slug: 'the-moss-post',
  title: 'The Moss Post',
  author: 'Fernhouse Press',
  description: 'Every letter in the forest gets delivered. Some take a few hundred years.',
  genres: ['Fantasy', 'Slice of Life'],
  status: 'Hiatus',
  chapters: [...numbered(1, 2, 3), { slug: 'winter-sketches', title: 'Winter Sketches' }, ...numbered(5, 6)],
};

/** Left for the visitor to add. */
export const UNREGISTERED: Sample = {
  slug: 'summit-soup-club',
  title: 'Summit Soup Club',
  author: 'Thin Air Works',
  description: 'Four friends, one pot, and a recipe that only works above the clouds.',
  genres: ['Comedy', 'Cooking'],
  status: 'Ongoing',
  chapters: numbered(1, 2, 3, 4, 5),
};

export const WITH_RELEASE: Sample = {
  slug: 'a-kettle-at-sea',
  title: 'A Kettle at Sea',
  author: 'Low Tide Studio',
  description: 'A floating tea house follows the whales, and its regulars follow the tea house.',
  genres: ['Adventure', 'Comedy'],
  status: 'Ongoing',
  chapters: numbered(1, 2, 3, 4, 5, 6, 7, 7.5, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17),
  upcoming: { slug: 'chapter-18', title: 'Chapter 18' },
};

export const WITH_REVIEW: Sample = {
  slug: 'the-dune-librarian',
  title: 'The Dune Librarian',
  author: 'Dry Ink Circle',
  description: 'One book is forty years overdue, and its borrower lives on the far side of the desert.',
  genres: ['Adventure', 'Drama'],
  status: 'Completed',
  chapters: [...numbered(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), { slug: 'chapter-13', title: 'Chapter 1300' }],
};

export const REGISTERED = [WITH_FAILURE, WITH_NOTICES, WITH_RELEASE, WITH_REVIEW];

export const SAMPLES = [...REGISTERED, UNREGISTERED];

function numbered(...numbers: number[]): SampleChapter[] {
  return numbers.map((number) => ({ slug: `chapter-${number}`.replace('.', '-'), title: `Chapter ${number}` }));
}
