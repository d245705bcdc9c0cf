import { Webhook } from 'standardwebhooks';
import type { HttpRequest } from '../common/http/http-types.js';
import { PRODUCT_NAME } from '../common/product.js';
import type { ProductEvent } from '../events/event.js';
import { digest, fitLines } from './digest.js';
import type { Format, Subscription } from './subscription.entity.js';

const DISCORD_CHARACTERS = 2000;
const DISCORD_HIDE_PREVIEWS = 4;
const NTFY_BYTES = 4000;
const NTFY_TOPIC = /^(.*\/)([\w-]{1,64})\/?$/;

type Events = readonly [ProductEvent, ...ProductEvent[]];
type Message = Pick<HttpRequest, 'url' | 'headers' | 'json' | 'body'>;

/** The request that tells a subscription of these events. */
export const MESSAGES: Record<Format, (subscription: Subscription, events: Events, now: Date) => Message> = {
  standard({ url, secret }, [{ id, type, timestamp, data }], now) {
    const body = JSON.stringify({ type, timestamp, data });
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    };
    return { url: new URL(url), headers, body };
  },

  discord(subscription, events) {
    const url = new URL(subscription.url);
    // Without this, Discord answers 204 even if the message was not saved.
    url.searchParams.set('wait', 'true');
    const content = fitLines(digest(events).map(escapeMarkdown), DISCORD_CHARACTERS, (text) => text.length);
    return { url, json: { content, allowed_mentions: { parse: [] }, flags: DISCORD_HIDE_PREVIEWS } };
  },

  ntfy(subscription, events) {
    // JSON goes to the server's root. At the topic's own URL, it would be shown as text.
    const url = new URL(subscription.url);
    const [, root = '/', topic] = NTFY_TOPIC.exec(url.pathname) ?? [];
    url.pathname = root;
    const message = fitLines(digest(events), NTFY_BYTES, (text) => Buffer.byteLength(JSON.stringify(text)));
    const isTrouble = events.some(({ type }) => type.endsWith('.failed') || type === 'service.down');
    return { url, json: { topic, title: PRODUCT_NAME, message, priority: isTrouble ? 4 : 3 } };
  },
};

export function namesNtfyTopic(url: string): boolean {
  return NTFY_TOPIC.test(new URL(url).pathname);
}

function escapeMarkdown(line: string): string {
  return line.replace(/[\\*_~`|<>[\]]|^[#-]|(?<=^\d+)\./g, '\\$&');
}
