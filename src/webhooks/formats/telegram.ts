import { digest, fitLines } from '../digest.js';
import type { ReceiverFormat } from './format.js';

const MAX_CHARACTERS = 4096;
/** In the query, these would win over the body, or have a title read as markup. */
const NOT_FROM_THE_URL = ['chat_id', 'text', 'entities', 'parse_mode'];

const BAD_TOKEN = "Telegram does not know the bot's token in the URL.";
const CAUSES: Partial<Record<number, string>> = {
  401: BAD_TOKEN,
  403: 'the bot may not write to this chat. Start the bot, or add it to the chat.',
  404: BAD_TOKEN,
  429: "Telegram's limit on messages is reached.",
};
/** Telegram answers 400 to all of these. */
const BAD_REQUESTS: [words: RegExp, cause: string][] = [
  [/"migrate_to_chat_id"/, 'the group has become a supergroup. Put its new chat_id in the URL.'],
  [/chat not found/i, 'the bot knows no chat with this chat_id. Start the bot, or add it to the chat.'],
  [/thread not found/i, 'the chat has no topic with this message_thread_id.'],
];
const SHUT_OUT = /bot was (blocked|kicked)|chat was deleted/;

export const telegram: ReceiverFormat = {
  url: {
    expected: 'name the bot and the chat, as in https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT',
    accepts: ({ pathname, searchParams }) =>
      /\/bot[^/]+\/(test\/)?sendMessage$/i.test(pathname) && Boolean(searchParams.get('chat_id')),
  },

  message(subscription, events) {
    const url = new URL(subscription.url);
    const chat_id = url.searchParams.get('chat_id');
    for (const name of NOT_FROM_THE_URL) url.searchParams.delete(name);
    const text = fitLines(digest(events), MAX_CHARACTERS, ({ length }) => length);
    // Telegram finds mentions even in plain text, but not in code.
    const entities = [...text.matchAll(/@\w+/g)].map(({ index, 0: { length } }) => ({
      type: 'code',
      offset: index,
      length,
    }));
    return { url, json: { chat_id, text, entities, link_preview_options: { is_disabled: true } } };
  },

  readRefusal({ status, text }) {
    if (status === 400) return { detail: BAD_REQUESTS.find(([words]) => words.test(text))?.[1] };
    if (status === 403 && SHUT_OUT.test(text)) {
      return { detail: 'The bot was blocked, or is no longer in the chat.', remedy: 'disable' };
    }
    return { detail: CAUSES[status] };
  },
};
