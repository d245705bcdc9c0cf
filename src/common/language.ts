/** A language as sources name it: `en`, `pt-br`, `es-la`. */
export const LANGUAGE_CODE = /^[a-z]{2,3}(-[a-z]{2,4})?$/;

export function normaliseLanguage(typed: string): string {
  return typed.trim().toLowerCase().replace('_', '-');
}
