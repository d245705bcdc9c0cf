import { PRODUCT_NAME } from '../../common/product.js';
import { digest, fitLines } from '../digest.js';
import { hasTrouble, type ReceiverFormat } from './format.js';

const MAX_BYTES = 4000;
const TOPIC = /^(.*\/)([\w-]{1,64})\/?$/;

const CAUSES: Partial<Record<number, string>> = {
  401: 'ntfy does not know the login in the URL.',
  403: 'the topic needs a login that may write to it. Put user:password@ before the host.',
  429: "ntfy's limit on messages is reached.",
};

export const ntfy: ReceiverFormat = {
  url: {
    expected: 'end in the ntfy topic, as in https://ntfy.example/manga',
    accepts: ({ pathname }) => TOPIC.test(pathname),
  },

  message(subscription, events) {
    // JSON goes to the server's root. At the topic's own URL, it would be shown as text.
    const url = new URL(subscription.url);
    const [, root = '/', topic] = TOPIC.exec(url.pathname) ?? [];
    url.pathname = root;
    const message = fitLines(digest(events), MAX_BYTES, (text) => Buffer.byteLength(JSON.stringify(text)));
    return { url, json: { topic, title: PRODUCT_NAME, message, priority: hasTrouble(events) ? 4 : 3 } };
  },

  readRefusal: ({ status }) => ({ detail: CAUSES[status] }),
};
