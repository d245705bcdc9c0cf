import { Webhook } from 'standardwebhooks';
import type { ReceiverFormat } from './format.js';

export const standard: ReceiverFormat = {
  message({ url, secret }, [{ id, type, timestamp, data }], now) {
    const body = JSON.stringify({ type, timestamp, data });
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(id, now, body),
    };
    return { url: new URL(url), headers, body };
  },
};
