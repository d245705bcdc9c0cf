import { lowest } from '../../../common/lists.js';
import { type HtmlPage, isElement, type PageElement, type PageNode } from './html-page.js';

/** A URL runs to the next space and may hold commas; a size such as `800w` or `2x` may follow. */
const SRCSET_ENTRY = /([^\s,]\S*)(?:(?<!,)\s+([\d.]+)[wx])?/g;
export const IMAGE_FILE = /\.(?:jpe?g|jfif|png|webp|gif|avif)(?:[?#]|$)/i;
const ABSOLUTE = /^(?:https?:)?\/\//i;
/** Every cache plugin has its own name for the real address, and nearly all end like this. */
const NAMES_AN_ADDRESS = /(?:src|original|lazy|lazyload|lazy-?loading)$/;
const DESCRIBES_THE_IMAGE = /^(?:on|aria-|[:@])|^(?:alt|title|class|id|name|style|longdesc)$/;
/** These hold a smaller copy, a stand-in or a neighbour. */
const NAMES_ANOTHER_IMAGE =
  /(?:^|(?<!lazy)[-_:])(?:thumb|placeholder|lqip|blur|tiny|small|sm\b|xs\b|medium|low|mobile|loading|loader|spinner|fallback|backup|retry|default|error|next|prev|caption|title|meta|pin-|share|xpath)/;
const NAMES_A_LINK = /link|href/;
const PREVIEW_PATH = /\/(?:blur(?:red)?|thumbs?|thumbnails?|lqip|previews?)\/|[-_](?:blur|thumb|lqip)\.\w+$/i;
/** A further word may follow in the types that loading pictures have: `lazy-day.jpg` is a page. */
const STAND_IN_NAME =
  /^(?:[a-z]+[-_])?(?:loading|(?:pre|ajax)?-?loader|spinner|placeholder|(?:df)?lazy(?:[-_]?load(?:ing)?)?|spacer|pixel|transparent|1x1)(?:[-_][a-z]+(?=\.(?:gif|png))|[-_]\d+x\d+)?\.\w+$|\.svg$/i;
const THEME_ASSET = /\/wp-content\/(?:themes|plugins)\/[^?]*\/(?:images?|img|assets)\/[^?]*\.(?:gif|png)$/i;

interface Attribute {
  name: string;
  value: string;
}

/** The addresses that one element offers, the likeliest first. */
export interface ImageAddresses {
  all: URL[];
  /** Whether the likeliest is in an attribute that a script would move into `src`. */
  isLazy: boolean;
  /** It has a lazy-loading attribute with nothing in it. */
  hasEmptySlot: boolean;
}

/** Lazy loading leaves a placeholder in `src`. Which attribute has the real address is told by its form. */
export function addressesOf(page: HtmlPage, element: PageElement, preferred: readonly string[] = []): ImageAddresses {
  const resolve = (attributes: Attribute[]): URL[] =>
    attributes.flatMap(({ name, value }) => page.resolve(name.endsWith('srcset') ? widestIn(value) : value) ?? []);
  const attributes = attributesOf(element);
  const named = (...names: readonly string[]): Attribute[] =>
    names.flatMap((wanted) => attributes.filter(({ name }) => name === wanted));
  // The plainest name is the likeliest: `data-src` before `data-alt-src`.
  const unknown = attributes.filter(({ name }) => mayHoldTheImage(name)).sort((a, b) => a.name.length - b.name.length);
  const others = unknown.filter(({ name }) => !NAMES_A_LINK.test(name));
  const slots = others.filter(({ name }) => NAMES_AN_ADDRESS.test(name));
  const files = others.filter(({ value }) => IMAGE_FILE.test(value) && !/^[{[<]/.test(value));

  const lazy = resolve([
    ...named(...preferred),
    ...slots.filter(({ value }) => /[/?]/.test(value) || IMAGE_FILE.test(value)),
    ...others.filter(({ name }) => name.endsWith('srcset')),
    ...files.filter(({ name, value }) => value.includes('/') || /(?:url|image|img)$/.test(name)),
  ]);
  const lastResorts = [
    ...others.filter(({ value }) => ABSOLUTE.test(value)),
    ...pictureSourcesOf(element),
    ...unknown.filter(({ name, value }) => NAMES_A_LINK.test(name) && IMAGE_FILE.test(value)),
  ];
  const all = [...lazy, ...resolve([...named('srcset', 'src'), ...lastResorts])];
  const isPreview = ({ pathname }: URL): number => Number(PREVIEW_PATH.test(pathname));
  return {
    all: [...new Map(all.map((url) => [url.href, url])).values()].sort((a, b) => isPreview(a) - isPreview(b)),
    isLazy: lazy.length > 0,
    hasEmptySlot: lazy.length === 0 && slots.some(({ name, value }) => name.endsWith('src') && value === ''),
  };
}

function attributesOf({ attribs }: PageElement): Attribute[] {
  return Object.entries(attribs).map(([name, value]) => ({ name, value: value.trim() }));
}

function mayHoldTheImage(name: string): boolean {
  return name !== 'src' && name !== 'srcset' && !DESCRIBES_THE_IMAGE.test(name) && !NAMES_ANOTHER_IMAGE.test(name);
}

/** The address of an image that stands alone, such as a cover. */
export function imageUrlOf(page: HtmlPage, node: PageNode, preferred: readonly string[] = []): URL | null {
  return (isElement(node) && addressesOf(page, node, preferred).all.find((url) => !isStandIn(url))) || null;
}

/** A loading picture or spacer, by its name or because it is part of the theme. */
export function isStandIn(url: URL): boolean {
  return STAND_IN_NAME.test(fileNameOf(url)) || THEME_ASSET.test(url.pathname);
}

export function fileNameOf({ pathname }: URL): string {
  return pathname.slice(pathname.lastIndexOf('/') + 1);
}

/** The same for one picture in two sizes or types, or on two hosts. */
export function stemOf(url: URL): string {
  return fileNameOf(url).replace(/(?:-(?:\d+x\d+|scaled))?(?:\.\w+)+$/, '');
}

/** The page number in a name such as `02-end.jpg` or `rain-02.jpg`. NaN if it has none. */
export function countIn(url: URL): number {
  return Number(/(?<=^|[-_p])\d+$|^\d+(?=[-_ ])/.exec(stemOf(url))?.[0]);
}

export function folderOf({ host, pathname }: URL): string {
  return host + pathname.slice(0, pathname.lastIndexOf('/'));
}

/** Shared by files that lie together and are named alike but for a count or a hash, as a chapter's pages are. */
export function familyOf(url: URL): string {
  const stem = fileNameOf(url).replace(/\.\w+$/, '');
  return `${folderOf(url)}/${stem.replace(/[\da-f]{8,}|\d+/gi, '#').replace(/#(?:[-_]?#)+/g, '#')}`;
}

function pictureSourcesOf({ parent }: PageElement): Attribute[] {
  const siblings = parent && isElement(parent) && parent.name === 'picture' ? parent.children.filter(isElement) : [];
  return siblings.flatMap(attributesOf).filter(({ name }) => name.endsWith('srcset'));
}

function widestIn(srcset: string): string | undefined {
  const entries = [...srcset.matchAll(SRCSET_ENTRY)];
  if (entries.some(([, address]) => address?.startsWith('data:'))) return undefined;
  return lowest(entries, ([, , size]) => [-Number(size ?? 1)])?.[1]?.replace(/,$/, '');
}
