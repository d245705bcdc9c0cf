import { Injectable } from '@nestjs/common';
import { readBytes } from '../../../common/http/http-body.js';
import { decodePage } from '../reading/decode-page.js';
import { HtmlPage } from '../reading/html-page.js';
import { withinTimeLimit } from '../time-limit.js';
import { assertNoLogin } from './barriers.js';
import { Robots } from './robots.js';
import { SiteRequests, type Visit } from './site-requests.js';

export interface PageRequest {
  url: URL;
  method?: 'GET' | 'POST';
  form?: Record<string, string>;
  /** The page whose script would ask for this fragment. */
  shownIn?: HtmlPage;
}

/** Fetches and parses a site's pages, where its robots.txt allows. */
@Injectable()
export class SiteClient {
  constructor(
    private readonly requests: SiteRequests,
    private readonly robots: Robots,
  ) {}

  async open(visit: Visit, { url, method, form, shownIn }: PageRequest): Promise<HtmlPage> {
    await this.robots.assertAllowed(visit, url);
    const request = {
      url,
      method,
      body: form && new URLSearchParams(form).toString(),
      headers: {
        accept: 'text/html, */*;q=0.8',
        'accept-encoding': 'gzip, br',
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
        ...(shownIn && { 'x-requested-with': 'XMLHttpRequest', referer: shownIn.url.href }),
      },
      beforeRedirect: (target: URL) => {
        assertNoLogin(visit.site, target);
        return this.robots.assertAllowed(visit, target);
      },
    };
    const reply = await this.requests.send(visit, request, async ({ body, ...rest }) => ({
      ...rest,
      bytes: await readBytes(body),
    }));

    const { html, charset } = decodePage(reply.bytes, reply.headers['content-type'], shownIn?.charset);
    // The parser is slow to load, and a server that reads no HTML site never needs it.
    const { parseHtml } = await import('../reading/parse-html.js');
    const document = await parseHtml(html, visit.signal);
    return withinTimeLimit(visit.site, () => new HtmlPage(document, reply.url, charset, shownIn));
  }
}
