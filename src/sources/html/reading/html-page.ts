import type { CheerioAPI } from 'cheerio/slim';
import { parseHttpUrl } from '../../../common/urls.js';
import type { Selector } from '../profiles/profile.js';

const MAX_URL_LENGTH = 4000;

/** One element of a page, or the whole document. */
export type PageNode = ReturnType<CheerioAPI['root']>[number]['children'][number];
export type PageElement = Extract<PageNode, { attribs: unknown }>;

/** A parsed page or fragment. */
export class HtmlPage {
  readonly root: PageNode;
  private readonly base: URL;

  /** `url` is where it came from, after redirects. A fragment's links belong to the page that it is `shownIn`. */
  constructor(
    private readonly $: CheerioAPI,
    readonly url: URL,
    readonly charset?: string,
    shownIn?: HtmlPage,
  ) {
    this.root = $.root()[0] as PageNode;
    const declaredBase = $('base[href]').attr('href');
    this.base = shownIn?.base ?? parseHttpUrl(declaredBase ?? '', url) ?? url;
  }

  /** In document order. Of several selectors, the first that finds something counts. */
  find(selectors: Selector | Selector[], within: PageNode = this.root): PageElement[] {
    for (const selector of [selectors].flat()) {
      const found = this.$(within).find(selector).toArray();
      if (found.length > 0) return found;
    }
    return [];
  }

  has(selector: Selector | undefined): boolean {
    return selector !== undefined && this.find(selector).length > 0;
  }

  /** Null for what leads to no other page: nothing, a bare fragment, `javascript:` or `data:`. */
  resolve(link: string | undefined): URL | null {
    const text = link?.trim();
    if (!text || text.startsWith('#') || text.length > MAX_URL_LENGTH) return null;
    const url = parseHttpUrl(text, this.base);
    if (!url) return null;
    url.hash = '';
    // A page does not get to sign us in anywhere.
    url.username = '';
    url.password = '';
    return url;
  }
}

export function isElement(node: PageNode): node is PageElement {
  return 'attribs' in node;
}
