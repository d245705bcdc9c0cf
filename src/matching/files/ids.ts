import { uuid } from '../../api/fields.js';

export function asUuid(text = ''): string | undefined {
  const id = text.trim().toLowerCase();
  return uuid.accepts(id) ? id : undefined;
}

/** Exporters write 0 for a series that MyAnimeList does not have. */
export function asMalId(text = ''): string | undefined {
  return /^[1-9]\d{0,9}$/.exec(text.trim())?.[0];
}

export function mangadexUrlOf(id: string): string {
  return `https://mangadex.org/title/${id}`;
}
