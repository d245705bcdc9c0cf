import { isDeepStrictEqual } from 'node:util';
import { ConflictException } from '@nestjs/common';

/** The settings that differ between two states, as the API names them. */
export interface Difference<Settings> {
  before: Partial<Settings>;
  after: Partial<Settings>;
}

/** Null if none does. */
export function differenceOf<Settings extends object>(before: Settings, after: Settings): Difference<Settings> | null {
  const names = (Object.keys(before) as (keyof Settings)[]).filter(
    (name) => !isDeepStrictEqual(before[name], after[name]),
  );
  const pick = (settings: Settings): Partial<Settings> =>
    Object.fromEntries(names.map((name) => [name, settings[name]])) as Partial<Settings>;
  return names.length > 0 ? { before: pick(before), after: pick(after) } : null;
}

/** @throws ConflictException if a setting is no longer as the change left it, so that undoing it would also undo a later one. */
export function assertUnchangedSince<Settings extends object>({ after }: Difference<Settings>, now: Settings): void {
  const [changed] = Object.keys(differenceOf(after, now)?.after ?? {});
  if (changed) throw changedAgain(changed);
}

export function changedAgain(setting: string): ConflictException {
  return new ConflictException(`Its ${setting} has been changed again since. Undo that first.`);
}

export function listNames({ after }: Difference<object>): string {
  return new Intl.ListFormat('en-GB').format(Object.keys(after).map((name) => name.replaceAll('_', ' ')));
}
