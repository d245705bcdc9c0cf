import { LRUCache } from 'lru-cache';
import type { CookieJar } from 'tough-cookie';
import type { Service } from '../service-error.js';

const MAX_SITES = 1000;
// Browsers' limits are of this order.
const MAX_COOKIE_LENGTH = 4096;
const MAX_COOKIES_PER_SITE = 180;

/** The cookies that sites set, in memory. Each site has its own jar, so a shared image host cannot link two. */
export class SiteCookies {
  private readonly jars = new LRUCache<string, CookieJar>({ max: MAX_SITES });

  /** The `Cookie` header for a request: the kept ones, and then the `fixed` ones, which win. */
  headerFor(site: Service, url: URL, fixed: Record<string, string> = {}): string {
    const kept = this.jars.get(site.key)?.getCookiesSync(url.href) ?? [];
    const pairs = kept.filter(({ key }) => !Object.hasOwn(fixed, key)).map((cookie) => cookie.cookieString());
    return [...pairs, ...Object.entries(fixed).map(([name, value]) => `${name}=${value}`)].join('; ');
  }

  async keep(site: Service, url: URL, setCookie: string | string[]): Promise<void> {
    // Its list of public suffixes is slow to load, and many servers never meet a cookie.
    const { CookieJar } = await import('tough-cookie');
    const jar = this.jars.get(site.key) ?? new CookieJar();
    this.jars.set(site.key, jar);
    if (jar.serializeSync().cookies.length > MAX_COOKIES_PER_SITE) jar.removeAllCookiesSync();
    for (const cookie of [setCookie].flat().slice(0, MAX_COOKIES_PER_SITE)) {
      if (cookie.length <= MAX_COOKIE_LENGTH) jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
  }
}
