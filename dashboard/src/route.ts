import { Store, useStore } from './store';

type Params = Record<string, string | number | null | undefined>;

const hash = new Store(location.hash);
addEventListener('hashchange', () => hash.set(location.hash));

function parse(text: string): { path: string; params: URLSearchParams } {
  const [, path = '', query] = /^#?\/?([^?]*?)\/?(?:\?(.*))?$/.exec(text) ?? [];
  return { path, params: new URLSearchParams(query) };
}

export function useRoute(): ReturnType<typeof parse> {
  return parse(useStore(hash));
}

/** Empty values are left out. */
export function toQuery(params: Params): string {
  const given = Object.entries(params).filter(([, value]) => (value ?? '') !== '');
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query && `?${query}`;
}

export function linkTo(path: string, params: Params = {}): string {
  return `#/${path}${toQuery(params)}`;
}

export function goTo(path: string, params?: Params): void {
  location.hash = linkTo(path, params);
}

/** Filters live in the address, so that a view can be linked to and gone back to. They add nothing to the history. */
export function setParams(changes: Params): void {
  const { path, params } = parse(location.hash);
  history.replaceState(history.state, '', linkTo(path, { ...Object.fromEntries(params), ...changes }));
  hash.set(location.hash);
}

export function usePageNumber(): number {
  const page = Number(useRoute().params.get('page'));
  return Number.isInteger(page) && page > 0 ? page : 1;
}

/** The value, if it is one of the choices. An address can hold anything. */
export function oneOf<Choice extends string>(
  choices: Record<Choice, unknown>,
  value: string | null,
): Choice | undefined {
  return value !== null && Object.hasOwn(choices, value) ? (value as Choice) : undefined;
}
