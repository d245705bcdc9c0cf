import { ApiError } from '../api/client';
import { messageOf } from '../format';

/** A control stands for the field of its `name`, or for those in its `data-fields`. */
function controlFor(form: HTMLFormElement, field: string): HTMLInputElement | null {
  return form.querySelector(`[name="${field}"], [data-fields~="${field}"]`);
}

/** Words a refusal with the form's own labels in place of the API's names, and puts the focus where it went wrong. */
export function explainIn(form: HTMLFormElement, error: unknown): string {
  const field = error instanceof ApiError ? error.failure?.field : undefined;
  if (field === undefined) return messageOf(error);
  controlFor(form, field)?.focus();
  return messageOf(error).replace(/^[a-z_]+|\b[a-z]+(?:_[a-z]+)+\b/g, (name) => {
    const label = controlFor(form, name)?.labels?.[0]?.textContent;
    return label ? `"${label}"` : name;
  });
}
