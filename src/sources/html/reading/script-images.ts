import type { ScriptRule } from '../profiles/profile.js';
import type { HtmlPage } from './html-page.js';
import { valuesAt, valuesOrHolesAt } from './json-path.js';
import { readScriptJson } from './script-json.js';

export interface ScriptImages {
  /** Null stands for an entry that is no address. */
  urls: (URL | null)[];
  isProtected: boolean;
}

/** Reads the image list out of a script, by the first rule that finds one. */
export function readScriptImages(page: HtmlPage, rules: ScriptRule | ScriptRule[] = []): ScriptImages {
  let isProtected = false;
  for (const rule of [rules].flat()) {
    const data = readScriptJson(page, rule);
    isProtected ||= rule.protected !== undefined && at(rule.protected, data)[0] === true;
    const lists = mirrorsIn(data, rule).map((mirror) => withoutEmptyEnd(at(rule.images, mirror, valuesOrHolesAt)));
    const images = lists.find((list) => list.length > 0 && !lists.some((other) => isFuller(other, list)));
    if (images) {
      return { urls: images.map((image) => (typeof image === 'string' ? page.resolve(image) : null)), isProtected };
    }
  }
  return { urls: [], isProtected };
}

/** A mirror may stop short of the chapter's end, or list a notice in its place. */
function isFuller(other: readonly unknown[], list: readonly unknown[]): boolean {
  const nameOf = (image: unknown): string => String(image).replace(/^[^?]*\/|\?.*/g, '');
  const names = new Set(other.map(nameOf));
  return other.length > 2 * list.length || (other.length > list.length && list.every((one) => names.has(nameOf(one))));
}

/** The default mirror comes first. */
function mirrorsIn(data: unknown, { mirrors }: ScriptRule): unknown[] {
  if (!mirrors) return [data];
  const all = at(mirrors.list, data);
  const defaults = all.filter((mirror) => at(mirrors.name, mirror)[0] === at(mirrors.default, data)[0]);
  return [...defaults, ...all];
}

/** Lists are typed one address to a line, and the last line is often empty. */
function withoutEmptyEnd(images: unknown[]): unknown[] {
  return images.slice(0, images.findLastIndex((image) => typeof image !== 'string' || image.trim() !== '') + 1);
}

/** These paths may leave out their `$.`. */
function at(path: string | undefined, data: unknown, read = valuesAt): unknown[] {
  return read(path === undefined ? '$' : `$.${path.replace(/^\$\./, '')}`, data);
}
