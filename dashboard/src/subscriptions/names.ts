import type { ChosenSeries, SubscriptionView } from '../api/schema';

export type EventType = SubscriptionView['events'][number];
type Format = SubscriptionView['format'];

export const EVENT_NAMES: Record<EventType, string> = {
  'chapter.published': 'Chapter published',
  'chapter.newer_version': 'Newer version of a chapter',
  'review.opened': 'Question to review',
  'series.failed': 'Series failed',
  'series.recovered': 'Series recovered',
  'job.completed': 'Job completed',
  'job.failed': 'Job failed',
  'service.down': 'Outage began',
  'service.recovered': 'Outage ended',
};

export const FORMAT_NAMES: Record<Format, string> = {
  standard: 'Signed JSON',
  discord: 'Discord',
  ntfy: 'ntfy',
  gotify: 'Gotify',
  telegram: 'Telegram',
  apprise: 'Apprise',
};

export const RECEIVER_URLS: Record<Format, { hint: string; example: string }> = {
  standard: { hint: 'Where your program takes the events.', example: 'https://hooks.example/manga' },
  discord: { hint: "The URL of the channel's webhook.", example: 'https://discord.com/api/webhooks/ID/TOKEN' },
  ntfy: { hint: "The topic's URL.", example: 'https://ntfy.example/manga' },
  gotify: { hint: "With an application's token.", example: 'https://gotify.example/message?token=TOKEN' },
  telegram: {
    hint: "With the bot's token and the chat's id.",
    example: 'https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT',
  },
  apprise: { hint: "The Apprise API's, with your configuration's key.", example: 'https://apprise.example/notify/KEY' },
};

/** The rest of a webhook's URL is often its secret, so it is kept off the screen but for its end. */
export function addressOf({ url }: SubscriptionView): string {
  const { host, pathname } = new URL(url);
  return pathname.length > 1 ? `${host}/…${pathname.slice(1).slice(-4)}` : host;
}

export function receiverOf(subscription: SubscriptionView): string {
  return subscription.name ?? addressOf(subscription);
}

export function titleOf({ manga_id, series_title }: ChosenSeries): string {
  return series_title ?? `Not registered (${manga_id})`;
}
