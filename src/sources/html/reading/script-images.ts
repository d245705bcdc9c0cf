import type { ScriptRule } from '../profiles/profile.js';
import type { HtmlPage } from './html-page.js';
import { ownTextOf } from './node-text.js';

/** Far above the JSON of the longest chapter on several mirrors. */
const MAX_JSON_LENGTH = 4 * 1024 * 1024;
/** The marker may also occur in code, before the call that has the data. */
const MAX_TRIES_PER_SCRIPT = 10;

export interface ScriptImages {
  /** Null stands for an entry that is no address. */
  urls: (URL | null)[];
  isProtected: boolean;
}

/** Reads the image list out of an inline script, which is never run. */
export function readScriptImages(page: HtmlPage, rule: ScriptRule): ScriptImages {
  const data = findJson(page, rule.after);
  const lists = mirrorsIn(data, rule).map((mirror) => listAt(mirror, rule.images));
  const images = lists.find((list) => list.length > 0) ?? [];
  return {
    urls: images.map((image) => (typeof image === 'string' ? page.resolve(image) : null)),
    isProtected: rule.protected !== undefined && valueAt(data, rule.protected) === true,
  };
}

/** The default mirror comes first. */
function mirrorsIn(data: unknown, { mirrors }: ScriptRule): unknown[] {
  if (!mirrors) return [data];
  const all = listAt(data, mirrors.list);
  const defaults = all.filter((mirror) => valueAt(mirror, mirrors.name) === valueAt(data, mirrors.default));
  return [...defaults, ...all];
}

function findJson(page: HtmlPage, marker: string): unknown {
  for (const script of page.find('script')) {
    const code = ownTextOf(script);
    let position = code.indexOf(marker);
    for (let tries = 0; position >= 0 && tries < MAX_TRIES_PER_SCRIPT; tries++) {
      const start = position + marker.length;
      const data = parseLeadingJson(code.slice(start, start + MAX_JSON_LENGTH).trimStart());
      if (data !== undefined) return data;
      position = code.indexOf(marker, start);
    }
  }
  return undefined;
}

function parseLeadingJson(code: string): unknown {
  if (!/^[[{]/.test(code)) return undefined;
  try {
    return JSON.parse(code.slice(0, endOfBrackets(code)));
  } catch {
    return undefined;
  }
}

/** Where the opening bracket is closed. Brackets inside strings do not count. */
function endOfBrackets(code: string): number {
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < code.length; index++) {
    const character = code.charAt(index);
    if (character === '\\') index++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if ('[{'.includes(character)) depth++;
    else if (']}'.includes(character) && --depth === 0) return index + 1;
  }
  return 0;
}

function listAt(data: unknown, path: string | undefined): unknown[] {
  const value = valueAt(data, path);
  return Array.isArray(value) ? value : [];
}

function valueAt(data: unknown, path: string | undefined): unknown {
  let value = data;
  for (const key of path?.split('.') ?? []) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}
