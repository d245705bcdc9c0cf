import { PRODUCT_NAME } from '../../common/product.js';
import { digest, fitLines } from '../digest.js';
import { hasTrouble, type ReceiverFormat } from './format.js';

/** Gotify sets no limit, but a phone shows little, and a text column of MySQL ends at 64 kB. */
const MAX_BYTES = 8000;
/** Its Android app sounds from 4, and vibrates from 8. */
const PRIORITY = { news: 4, trouble: 8 };

const BAD_TOKEN = "the token in the URL is not that of one of Gotify's applications.";
const CAUSES: Partial<Record<number, string>> = {
  401: BAD_TOKEN,
  403: BAD_TOKEN,
  404: 'Gotify is not at this address.',
};

export const gotify: ReceiverFormat = {
  url: {
    expected: "have an application's token, as in https://gotify.example/message?token=TOKEN",
    accepts: ({ pathname, searchParams }) => pathname.endsWith('/message') && Boolean(searchParams.get('token')),
  },

  message: ({ url }, events) => ({
    url: new URL(url),
    json: {
      title: PRODUCT_NAME,
      message: fitLines(digest(events), MAX_BYTES, (text) => Buffer.byteLength(text)),
      priority: hasTrouble(events) ? PRIORITY.trouble : PRIORITY.news,
      extras: { 'client::display': { contentType: 'text/plain' } },
    },
  }),

  readRefusal: ({ status }) => ({ detail: CAUSES[status] }),
};
