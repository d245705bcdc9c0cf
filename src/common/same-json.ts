/** Whether two values would be stored alike. Unlike a deep comparison, it passes over keys that are undefined. */
export function isSameJson(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
