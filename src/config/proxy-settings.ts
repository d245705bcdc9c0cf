import { readBy, type SettingReader } from './setting-reader.js';

const PROTOCOLS = ['http:', 'https:', 'socks:', 'socks5:', 'socks5h:'];
/** Programs differ in the case that they read these in, so people set either. */
const SYSTEM_NAMES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];
const OFF = 'off';

export interface ProxySettings {
  /** Null for no proxy. */
  url: URL | null;
  /** The variable that named it. */
  setting: string;
  /** The entries of NO_PROXY. */
  exceptions: string[];
  /** Why a system variable is not used. It is set for other programs too, so it does not stop the start. */
  problem?: string;
}

const proxyUrl = readBy('an http://, https://, socks5:// or socks5h:// URL, or off', (text) => {
  if (text.toLowerCase() === OFF) return OFF;
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  return url?.hostname && PROTOCOLS.includes(url.protocol) ? url : undefined;
});

export function readProxySettings(read: SettingReader): ProxySettings {
  const exceptions = (read.textOf('NO_PROXY') ?? read.textOf('no_proxy') ?? '').toLowerCase().match(/[^\s,]+/g) ?? [];
  const [systemName] = SYSTEM_NAMES.filter((name) => read.isSet(name));
  const own = read.optional('SOURCE_PROXY_URL', proxyUrl);
  if (own || !systemName) return { url: own === OFF ? null : (own ?? null), setting: 'SOURCE_PROXY_URL', exceptions };

  const system = proxyUrl.safeParse(read.textOf(systemName)).data;
  const problem = system
    ? undefined
    : `${systemName} is not ${proxyUrl.description ?? ''}, so sources are reached directly.`;
  return { url: system === OFF ? null : (system ?? null), setting: systemName, exceptions, problem };
}
