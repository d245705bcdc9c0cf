import type { CheerioAPI } from 'cheerio/slim';
import type { Validators } from '../../../common/http/validators.js';
import { parseHttpUrl } from '../../../common/urls.js';
import type { Selector } from '../profiles/profile.js';
import { isJsonPath, isSet, JsonNode, valuesAt, wholeValuesAt } from './json-path.js';

const MAX_URL_LENGTH = 4000;

/** One element of a page, or the whole document. */
export type PageNode = ReturnType<CheerioAPI['root']>[number]['children'][number];
export type PageElement = Extract<PageNode, { attribs: unknown }>;

/** What a selector finds: an element, or a value in JSON. */
export type Selected = PageNode | JsonNode;

/** A parsed page, fragment or JSON reply. */
export class HtmlPage {
  readonly root: PageNode;
  /** What a visitor's browser would show in its address bar. */
  readonly address: URL;
  private readonly base: URL;
  private data: { value: unknown } | undefined;

  /**
   * `url` is where it came from, after redirects. A reply's links belong to the page that it is `shownIn`.
   * `readData` gives its JSON, and is called only if a profile asks for some.
   */
  constructor(
    private readonly $: CheerioAPI,
    readonly url: URL,
    readonly charset?: string,
    readonly shownIn?: HtmlPage,
    private readonly readData?: () => unknown,
    readonly validators?: Validators,
  ) {
    this.root = $.root()[0] as PageNode;
    const declaredBase = $('base[href]').attr('href');
    this.base = shownIn?.base ?? parseHttpUrl(declaredBase ?? '', url) ?? url;
    this.address = shownIn?.address ?? url;
  }

  /** The same page with the JSON that one of its scripts holds, unless it is JSON itself. */
  withScriptData(readData: () => unknown): HtmlPage {
    return this.readData ? this : new HtmlPage(this.$, this.url, this.charset, this.shownIn, readData, this.validators);
  }

  /** Elements only, in document order. Of several selectors, the first that finds something counts. */
  find(selectors: Selector | Selector[], within: PageNode = this.root): PageElement[] {
    for (const selector of [selectors].flat()) {
      const found = isJsonPath(selector) ? [] : this.$(within).find(selector).toArray();
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Like `find`, and takes paths into JSON too. */
  select(selectors: Selector | Selector[], within: Selected = this.root, read = valuesAt): Selected[] {
    for (const selector of [selectors].flat()) {
      const found = isJsonPath(selector) ? this.follow(selector, within, read) : this.findIn(selector, within);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** A value in JSON counts only if it says yes. */
  has(selector: Selector | undefined, within?: Selected): boolean {
    return this.select(selector ?? [], within).some((found) => !(found instanceof JsonNode) || isSet(found.value));
  }

  /** Whether a path leads to a list with nothing in it, which is not the same as leading nowhere. */
  hasEmptyList(selectors: Selector | Selector[]): boolean {
    const values = [selectors].flat().flatMap((path) => (isJsonPath(path) ? wholeValuesAt(path, this.json()) : []));
    return values.some((value) => Array.isArray(value) && value.length === 0);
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

  private findIn(selector: Selector, within: Selected): PageElement[] {
    return within instanceof JsonNode ? [] : this.find(selector, within);
  }

  private follow(path: string, within: Selected, read: typeof valuesAt): JsonNode[] {
    const start = within instanceof JsonNode && !path.startsWith('$$') ? within.value : this.json();
    return read(path, start).map((value) => new JsonNode(value));
  }

  private json(): unknown {
    this.data ??= { value: this.readData?.() };
    return this.data.value;
  }
}

export function isElement(node: PageNode): node is PageElement {
  return 'attribs' in node;
}
