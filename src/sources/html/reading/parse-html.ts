import { unescape } from 'node:querystring';
import { setImmediate } from 'node:timers/promises';
import { type CheerioAPI, load } from 'cheerio/slim';
import { DomHandler, Parser } from 'htmlparser2';
import { assertWithin, type SizeLimit } from '../../../common/size-limits.js';
import { messageOf } from '../../../common/text/text.js';
import { isJsonPath, pathProblem } from './json-path.js';

/** Browsers stop nesting at about this depth too. Beyond it, parsing turns quadratic and walks overflow the stack. */
const DEPTH: SizeLimit = { max: 512, description: 'the limit of 512 levels of nested elements' };
/** Enough for the longest chapter list, at 30 to a row. 20 MB of bare tags would take gigabytes. */
const NODES: SizeLimit = { max: 600_000, description: 'the limit of 600,000 elements and texts' };
/** Sibling selectors pass them all as arguments, which overflows the stack not far above this. */
const SIBLINGS: SizeLimit = { max: 100_000, description: 'the limit of 100,000 elements and texts side by side' };
const CHUNK_LENGTH = 64 * 1024;
/** As HTML, a feed's `link` would be empty and its CDATA a comment. */
const FEED = /^\s*(?:<\?[^>]*>\s*)*<(?:rss|feed|rdf:RDF|urlset)[\s>]/;
const DATA_URL = /^\s*data:[^,]*?(;base64)?,/i;

class BoundedDomHandler extends DomHandler {
  private nodeCount = 0;

  /** Cache plugins move inline scripts into `data:` URLs. Here they are inline again. */
  override onopentag(name: string, attributes: Record<string, string>): void {
    super.onopentag(name, attributes);
    const addresses = name === 'script' ? Object.entries(attributes).filter(([key]) => key.endsWith('src')) : [];
    for (const [, address] of addresses) this.ontext(contentOfDataUrl(address));
  }

  protected override addNode(node: Parameters<DomHandler['addNode']>[0]): void {
    assertWithin(DEPTH, this.tagStack.length, 'The page');
    assertWithin(NODES, ++this.nodeCount, 'The page');
    assertWithin(SIBLINGS, this.tagStack.at(-1)?.children.length ?? 0, 'The page');
    super.addNode(node);
  }
}

function contentOfDataUrl(address: string): string {
  const [head, isBase64] = DATA_URL.exec(address) ?? [];
  const content = head === undefined ? '' : unescape(address.slice(head.length));
  return isBase64 ? Buffer.from(content, 'base64').toString() : content;
}

/** Parses in pieces, so that a large page does not delay the process. Elements inside `noscript` are seen. */
export async function parseHtml(html: string, signal: AbortSignal): Promise<CheerioAPI> {
  const handler = new BoundedDomHandler();
  const parser = new Parser(handler, { xmlMode: FEED.test(html), lowerCaseTags: true, lowerCaseAttributeNames: true });
  // Cheerio takes quadratic time over top-level siblings, and a fragment may have thousands, so they get one parent.
  handler.onopentag('whole-page', {});
  for (let start = 0; start < html.length; start += CHUNK_LENGTH) {
    if (start > 0) await setImmediate();
    signal.throwIfAborted();
    parser.write(html.slice(start, start + CHUNK_LENGTH));
  }
  parser.end();
  // Cheerio has its own copy of the node classes, and tells nodes apart by their `type` field alone.
  return load(handler.root);
}

/** Completes a sentence about the selector, or is null if it is sound. */
export function selectorProblem(selector: string): string | null {
  if (isJsonPath(selector)) return pathProblem(selector);
  if (/[“”‘’]/.test(selector.replace(/"[^"]*"|'[^']*'/g, ''))) return 'has curly quotes; use straight ones';
  if (/[>+~]$|^</.test(selector)) return 'is not a valid selector';
  try {
    // What follows a position such as :first is checked only once something matches, so positions are also left out.
    const withoutPositions = selector.replace(/:(?:first|last|even|odd|(?:eq|nth|lt|gt)\(-?\d+\))(?![\w-])/g, ':empty');
    const page = load('<p></p>').root();
    for (const form of [selector, withoutPositions]) page.find(form);
    return null;
  } catch (error) {
    return `is not a valid selector (${messageOf(error).trim()})`;
  }
}
