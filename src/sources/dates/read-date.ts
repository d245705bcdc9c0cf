/** A date as a source wrote it, as ISO 8601 in UTC; null if it cannot be read. A date with no time becomes noon. */
export function readDate(text: string, _now: number): string | null {
  const day = /^\d{4}-\d\d-\d\d/.exec(text.trim())?.[0];
  const noon = Date.parse(`${day}T12:00:00Z`);
  return Number.isNaN(noon) ? null : new Date(noon).toISOString();
}
