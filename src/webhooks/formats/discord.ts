import { digest, fitLines } from '../digest.js';
import type { ReceiverFormat } from './format.js';

const MAX_CHARACTERS = 2000;
const HIDE_PREVIEWS = 4;

export const discord: ReceiverFormat = {
  message(subscription, events) {
    const url = new URL(subscription.url);
    // Without this, Discord answers 204 even if the message was not saved.
    url.searchParams.set('wait', 'true');
    const content = fitLines(digest(events).map(escapeMarkdown), MAX_CHARACTERS, (text) => text.length);
    return { url, json: { content, allowed_mentions: { parse: [] }, flags: HIDE_PREVIEWS } };
  },

  readRefusal: ({ status }) => (status === 404 ? { remedy: 'disable' } : undefined),
};

function escapeMarkdown(line: string): string {
  return line.replace(/[\\*_~`|<>[\]]|^[#-]|(?<=^\d+)\./g, '\\$&');
}
