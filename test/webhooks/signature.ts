import { createHmac } from 'node:crypto';

/** A Standard Webhooks signature, made without the package that the product uses. */
export function signatureOf(secret, id, timestamp, body) {
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
}
