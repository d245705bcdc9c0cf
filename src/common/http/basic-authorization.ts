import { unescape } from 'node:querystring';

/** The header for the login in a URL, if it has one. A `%` that starts no escape is part of the password. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}
