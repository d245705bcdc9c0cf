import { parseFeed as parseAnyFeed } from 'feedsmith';

export interface ParsedFeed {
  /** As the feed orders them. */
  entries: FeedItem[];
  nextLink?: string;
}

export interface FeedItem {
  link?: string;
  title?: string;
  id?: string;
  time?: string;
}

/** Reads RSS, Atom and JSON feeds. Throws if the text is none of them. */
export function parseFeed(text: string): ParsedFeed {
  const { format, feed } = parseAnyFeed(text);
  if (format === 'atom') {
    const entries = (feed.entries ?? []).map(({ links, title, id, updated, published }) => ({
      link: links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href ?? id,
      title: title?.value,
      id,
      time: updated ?? published,
    }));
    return { entries, nextLink: feed.links?.find(({ rel }) => rel === 'next')?.href };
  }
  if (format === 'json') {
    const entries = (feed.items ?? []).map(({ url, title, id, date_published: time }) => ({
      link: url,
      title,
      id,
      time,
    }));
    return { entries, nextLink: feed.next_url };
  }
  const entries =
    format === 'rdf'
      ? (feed.items ?? []).map(({ link, title, dc }) => ({ link, title, time: dc?.dates?.[0] }))
      : (feed.items ?? []).map(({ link, title, guid, pubDate }) => ({
          link: link ?? guid?.value,
          title,
          id: guid?.value,
          time: pubDate,
        }));
  return { entries, nextLink: feed.atom?.links?.find(({ rel }) => rel === 'next')?.href };
}
