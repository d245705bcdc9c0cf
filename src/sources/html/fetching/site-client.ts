import { Injectable } from '@nestjs/common';
import { getEncoding } from 'encoding-sniffer';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { COMPRESSED, readBytes } from '../../../common/http/http-body.js';
import type { HttpReply } from '../../../common/http/http-types.js';
import { type Validators, validatorsOf } from '../../../common/http/validators.js';
import { BYTE_ORDER_MARK_BYTES, decodeMarkup } from '../../../common/text/decode-text.js';
import { HtmlPage } from '../reading/html-page.js';
import { valuesAt } from '../reading/json-path.js';
import { withinTimeLimit } from '../time-limit.js';
import { assertNoLogin } from './barriers.js';
import { Robots } from './robots.js';
import { SiteRequests, type Visit } from './site-requests.js';

/** The standard has a page declare its charset within 1,024 bytes, but themes put scripts first. */
const HEAD_BYTES = 8192;

export interface PageRequest {
  url: URL;
  /** For errors: "the chapter page". */
  what?: string;
  method?: 'GET' | 'POST';
  form?: Record<string, string>;
  /** The page whose script would ask for this fragment. */
  shownIn?: HtmlPage;
  /** The path to the fragment, if the reply wraps it in JSON. */
  htmlAt?: string;
  headers?: Record<string, string>;
  cookies?: Record<string, string>;
  /** The site may then answer 304; see `unlessUnchanged`. */
  validators?: Validators;
}

export type Download = Omit<HttpReply, 'body'> & { bytes: Buffer };

/** Fetches and parses a site's pages, where its robots.txt allows. */
@Injectable()
export class SiteClient {
  constructor(
    private readonly requests: SiteRequests,
    private readonly robots: Robots,
  ) {}

  async open(visit: Visit, request: PageRequest): Promise<HtmlPage> {
    const { shownIn, htmlAt } = request;
    const reply = await this.download(visit, request);
    await visit.makeRoom?.(reply.bytes.length);
    const declared = /charset=["']?([\w:.-]+)/i.exec(reply.headers['content-type'] ?? '')?.[1];
    // Only a byte order mark outranks a header that names a charset.
    const maxBytes = isCharset(declared) ? BYTE_ORDER_MARK_BYTES : HEAD_BYTES;
    // A fragment that declares nothing is in the encoding of the page that it is for.
    const sniffing = { transportLayerEncodingLabel: declared, defaultEncoding: shownIn?.charset, maxBytes };
    const [text, charset] = [decodeMarkup(reply.bytes, sniffing), getEncoding(reply.bytes, sniffing)];
    // Sites send JSON under any content type.
    const json = parseIfJson(text);
    const html =
      json === undefined
        ? text
        : valuesAt(htmlAt ?? '$', json)
            .filter((part) => typeof part === 'string')
            .join('');
    // The parser is slow to load, and a server that reads no HTML site never needs it.
    const { parseHtml } = await import('../reading/parse-html.js');
    const document = await parseHtml(html, visit.signal);
    const readData = json === undefined ? undefined : (): unknown => json;
    return withinTimeLimit(
      visit.site,
      () => new HtmlPage(document, reply.url, charset, shownIn, readData, validatorsOf(reply.headers)),
    );
  }

  async download(
    visit: Visit,
    { url, what, method, form, shownIn, headers, cookies, validators }: PageRequest,
  ): Promise<Download> {
    await this.robots.assertAllowed(visit, url);
    const request = {
      url,
      what,
      method,
      cookies,
      body: form && new URLSearchParams(form).toString(),
      headers: {
        accept: shownIn ? '*/*' : 'text/html, */*;q=0.8',
        ...COMPRESSED,
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
        ...(shownIn && { 'x-requested-with': 'XMLHttpRequest', referer: shownIn.address.href }),
        ...headers,
        ...validators,
      },
      beforeRedirect: (target: URL) => {
        assertNoLogin(visit.site, target);
        return this.robots.assertAllowed(visit, target);
      },
    };
    return this.requests.send(visit, request, async ({ body, ...rest }) => ({ ...rest, bytes: await readBytes(body) }));
  }
}

function isCharset(label: string | undefined): boolean {
  return new Sniffer({ transportLayerEncodingLabel: label }).resultType === ResultType.PASSED;
}

function parseIfJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
