import { differenceOf, listNames } from '../history/difference.js';
import type { NewEntry } from '../history/history.js';
import type { SubscriptionChanges } from './subscription.dto.js';
import { labelOf, originOf, type Subscription } from './subscription.entity.js';

export function createdEntry(subscription: Subscription): NewEntry {
  const message = `Created the subscription ${labelOf(subscription)}.`;
  return { type: 'subscription.created', message, data: factsOf(subscription) };
}

export function deletedEntry(subscription: Subscription): NewEntry {
  const message = `Deleted the subscription ${labelOf(subscription)}.`;
  return { type: 'subscription.deleted', message, data: factsOf(subscription) };
}

/** Null if nothing changed. Whole URLs are compared, so a new token shows as a change with the same origin twice. */
export function changedEntry(before: Subscription, after: Subscription): NewEntry | null {
  const difference = differenceOf(settingsOf(before), settingsOf(after));
  if (!difference) return null;
  return {
    type: 'subscription.changed',
    message: `Changed the ${listNames(difference)} of the subscription ${labelOf(after)}.`,
    data: { subscription_id: after.id, before: masked(difference.before), after: masked(difference.after) },
  };
}

function factsOf(subscription: Subscription): object {
  return { subscription_id: subscription.id, ...masked(settingsOf(subscription)) };
}

function settingsOf({ name, url, format, events, tags, mangaIds }: Subscription): Required<SubscriptionChanges> {
  return { name, url, format, events: events.toSorted(), tags, manga_ids: mangaIds };
}

function masked(settings: SubscriptionChanges): object {
  return settings.url === undefined ? settings : { ...settings, url: originOf(settings.url) };
}
