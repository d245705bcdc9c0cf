import { setImmediate } from 'node:timers/promises';
import { Parser } from 'htmlparser2';

const CHUNK_LENGTH = 256 * 1024;
const ROOT = /<(?:\w+:)?(urlset|sitemapindex)[\s>/]/;

export interface SitemapEntry {
  loc: string;
  lastmod?: string;
}

export interface Sitemap {
  /** Its entries are other sitemaps. */
  isIndex: boolean;
  entries: SitemapEntry[];
}

/** Null if the text is no sitemap. A large one is read in steps, so that it holds up no other work. */
export async function parseSitemap(text: string): Promise<Sitemap | null> {
  const root = ROOT.exec(text.slice(0, 4096))?.[1];
  if (!root) return null;
  const entries: SitemapEntry[] = [];
  const open: string[] = [];
  let [fields, isWhole] = [new Map<string, string>(), false];
  const parser = new Parser(
    {
      onopentagname: (name) => open.push(name.replace(/^\w+:/, '')),
      ontext(piece) {
        // An image's `loc` lies deeper.
        const [, , field, deeper] = open;
        if (field && !deeper) fields.set(field, (fields.get(field) ?? '') + piece);
      },
      onclosetag(_name, isImplied) {
        open.pop();
        if (open.length === 0) isWhole = !isImplied || entries.length === 0;
        if (open.length !== 1) return;
        const [loc, lastmod] = [fields.get('loc')?.trim(), fields.get('lastmod')?.trim()];
        if (loc) entries.push({ loc, lastmod });
        fields = new Map();
      },
    },
    { xmlMode: true },
  );
  for (let start = text.search(ROOT); start < text.length; start += CHUNK_LENGTH) {
    parser.write(text.slice(start, start + CHUNK_LENGTH));
    await setImmediate();
  }
  if (!isWhole) throw new Error('it is cut off');
  return { isIndex: root === 'sitemapindex', entries };
}
