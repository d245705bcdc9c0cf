import { PRODUCT_NAME } from '../../common/product.js';
import { digest, fitLines } from '../digest.js';
import { hasTrouble, type ReceiverFormat, type Verdict } from './format.js';

/** Apprise passes a long text on uncut. This leaves room for the title within Discord's 2,000. */
const MAX_CHARACTERS = 1900;
const ZERO_WIDTH_SPACE = '\u200b';

const VERDICTS: Partial<Record<number, Verdict>> = {
  404: { detail: 'the Apprise API is not at this address.' },
  // Another try would repeat the message to those that it did reach, for as long as one is broken.
  424: {
    detail: 'Apprise did not reach all of its services, or none has the tag. Its log says which.',
    remedy: 'give-up',
  },
};

export const apprise: ReceiverFormat = {
  url: {
    expected: "be the Apprise API's, as in https://apprise.example/notify/KEY",
    accepts: ({ pathname }) => /\/notify(\/[\w-]{1,128})?\/?$/.test(pathname),
  },

  message: ({ url }, events) => ({
    url: new URL(url),
    json: {
      title: PRODUCT_NAME,
      body: fitLines(digest(events).map(breakMentionsAndLinks), MAX_CHARACTERS, ({ length }) => length),
      type: hasTrouble(events) ? 'failure' : 'info',
      format: 'text',
    },
  }),

  emptySuccess: { status: 204, detail: 'Apprise has no services under this key, so nobody was told.' },

  readRefusal: ({ status }) => VERDICTS[status],
};

/** Apprise hands text as it is to services that read Markdown, while backslashes would show in all the others. */
function breakMentionsAndLinks(line: string): string {
  return line.replace(/@(?=[\w&!])|\](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}
