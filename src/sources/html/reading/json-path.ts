/** `$.key`, `$.*`, and after a step any number of `[path]`, `[path=a|b]` or `[path!=a|b]`. `$$` is the whole document. */
const PATH = /^\$\$?(?:\.[^.[\]\s]+|\[[^[\]]+\])*$/;
const STEP = /\.([^.[\]]+)|\[([^[\]!=]+)(?:(!?=)([^[\]]*))?\]/g;

/** A value in a page's JSON, which a profile selects as it would an element. */
export class JsonNode {
  constructor(readonly value: unknown) {}

  /** Objects and lists have none. */
  get text(): string | undefined {
    return ['string', 'number', 'boolean'].includes(typeof this.value) ? String(this.value) : undefined;
  }
}

/** No CSS selector starts like this. */
export function isJsonPath(selector: string): boolean {
  return selector.startsWith('$');
}

/** Completes a sentence about the path, or is null if it is sound. */
export function pathProblem(path: string): string | null {
  return PATH.test(path) ? null : 'is not a valid path, such as $.data.chapters or $.links[rel=next].href';
}

/** The values at a path. A list stands for its items, unless the next step is a position in it. */
export function valuesAt(path: string, data: unknown): unknown[] {
  return wholeValuesAt(path, data).flat();
}

/** Like `valuesAt`, but an item that lacks the last key gives null, if other items have it. */
export function valuesOrHolesAt(path: string, data: unknown): unknown[] {
  const values = valuesAt(path, data);
  const [, items, key] = /^(.+)\.(?!\d+$)([^.[\]*]+)$/.exec(path) ?? [];
  if (items === undefined || key === undefined || !values.some((value) => typeof value === 'string')) return values;
  return valuesAt(items, data).flatMap((item) => {
    const found = childrenOf(item, key).flat();
    return found.length > 0 ? found : [null];
  });
}

/** Like `valuesAt`, but a list at the path's end stays one value. */
export function wholeValuesAt(path: string, data: unknown): unknown[] {
  let values: unknown[] = data === undefined ? [] : [data];
  for (const [, key, subject = '', operator, wanted = ''] of path.matchAll(STEP)) {
    if (key !== undefined) values = values.flatMap((value) => childrenOf(value, key));
    else values = values.flat().filter((value) => passes(valuesAt(`.${subject.trim()}`, value), operator, wanted));
  }
  return values;
}

/** Sites write "no" as false, 0, "0" or nothing. */
export function isSet(value: unknown): boolean {
  return Boolean(value) && value !== '0' && value !== 'false';
}

function childrenOf(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (key === '*') return Object.values(value);
  if (Array.isArray(value) && !/^\d+$/.test(key)) return value.flatMap((item) => childrenOf(item, key));
  return Object.hasOwn(value, key) ? [(value as Record<string, unknown>)[key]] : [];
}

function passes(found: readonly unknown[], operator: string | undefined, wanted: string): boolean {
  if (operator === undefined) return found.some(isSet);
  const choices = wanted.split('|').map((choice) => choice.trim().toLowerCase());
  const plain = found.filter((value) => typeof value !== 'object' || value === null);
  const isAmong = plain.some((value) => choices.includes(String(value).toLowerCase()));
  return operator === '=' ? isAmong : found.length > 0 && !isAmong;
}
