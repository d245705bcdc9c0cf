import { lowest } from '../../../common/lists.js';
import { type HtmlPage, isElement, type PageNode } from './html-page.js';

/** Lazy loading leaves a placeholder in `src`, so that comes last. */
const URL_ATTRIBUTES = [
  'data-src',
  'data-lazy-src',
  'data-cfsrc',
  'data-manga-src',
  'data-original',
  'data-srcset',
  'data-lazy-srcset',
  'srcset',
  'src',
];
/** A URL runs to the next space and may hold commas; a size such as `800w` or `2x` may follow. */
const SRCSET_ENTRY = /([^\s,]\S*)(?:(?<!,)\s+([\d.]+)[wx])?/g;

/** The address of the real image, trying the `preferred` attributes first. */
export function imageUrlOf(page: HtmlPage, node: PageNode, preferred: readonly string[] = []): URL | null {
  if (!isElement(node)) return null;
  for (const name of [...preferred, ...URL_ATTRIBUTES]) {
    if (!Object.hasOwn(node.attribs, name)) continue;
    const value = node.attribs[name] ?? '';
    const url = page.resolve(name.endsWith('srcset') ? widestIn(value) : value);
    if (url) return url;
  }
  return null;
}

function widestIn(srcset: string): string | undefined {
  const widest = lowest(srcset.matchAll(SRCSET_ENTRY), ([, , size]) => [-Number(size ?? 1)]);
  return widest?.[1]?.replace(/,$/, '');
}
