import { readFile } from 'node:fs/promises';
import { unlessAbsent } from '../../common/files/files.js';
import { messageOf } from '../../common/text/text.js';
import { parseHttpUrl } from '../../common/urls.js';
import { readEnvironment } from '../../config/environment.js';
import { key, readBy } from '../../config/setting-reader.js';
import { Settings } from '../../config/settings.js';
import type { Arguments } from '../command.js';
import { CommandError } from '../exit-codes.js';
import { valueOf } from '../parse-arguments.js';
import { ServerClient } from './server-client.js';

const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const LOOPBACK_FOR: Partial<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

const serverAddress = readBy(
  'an address such as http://127.0.0.1:3000',
  (text) => parseHttpUrl(text.includes('://') ? text : `http://${text}`)?.href,
);

/** Flags come first, then the settings, then the key that the server made for itself. */
export async function findServer(args: Arguments): Promise<ServerClient> {
  const givenUrl = valueOf(args, 'server', serverAddress);
  const givenKey = valueOf(args, 'key', key);
  if (givenUrl && givenKey) return new ServerClient(givenUrl, { value: givenKey, origin: '--key' });

  const settings = Settings.from(readEnvironment());
  const url = givenUrl ?? settings.apiUrl ?? listeningUrl(settings);
  if (givenKey) return new ServerClient(url, { value: givenKey, origin: '--key' });
  const [configuredKey] = settings.adminApiKeys;
  if (configuredKey) return new ServerClient(url, { value: configuredKey, origin: 'ADMIN_API_KEY' });

  // The generated key is this machine's own, and of no use to another.
  if (givenUrl && !THIS_MACHINE.test(new URL(givenUrl).hostname)) return new ServerClient(url);
  const file = settings.generatedKeyFile;
  const kept = await readKey(file);
  return new ServerClient(url, kept ? { value: kept, origin: file } : undefined);
}

function listeningUrl({ host, port }: Settings): string {
  const name = LOOPBACK_FOR[host] ?? host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${port}`;
}

async function readKey(file: string): Promise<string | undefined> {
  try {
    return key.safeParse((await unlessAbsent(readFile(file, 'utf8'), '')).trim()).data;
  } catch (error) {
    throw new CommandError(`The server's key cannot be read: ${messageOf(error)}. Give --key, or set ADMIN_API_KEY.`);
  }
}
