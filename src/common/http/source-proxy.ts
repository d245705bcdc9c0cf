import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici';
import { type Clock, MINUTE_MS } from '../time/clock.js';
import { basicAuthorization } from './basic-authorization.js';
import { type AddressRule, bareHost, ForbiddenAddressError } from './public-addresses.js';

const SOCKS_PORT = 1080;
const MAX_HOSTS_REMEMBERED = 1000;
const LOCAL_NAME = /(?:^|\.)localhost\.?$/;

/** Carries built-in sources' requests through an HTTP or SOCKS5 proxy. */
export class SourceProxy {
  readonly dispatcher: Dispatcher;
  private readonly lookups = new LRUCache<string, { addresses: Promise<string[]>; askedMs: number }>({
    max: MAX_HOSTS_REMEMBERED,
  });

  constructor(
    private readonly url: URL,
    private readonly exceptions: readonly string[],
    options: Agent.Options,
    private readonly clock: Clock,
  ) {
    this.dispatcher = url.protocol.startsWith('socks')
      ? new Agent({ ...options, connect: socksConnector(url) })
      : // Proxies commonly tunnel to port 443 only, so plain HTTP is forwarded.
        new ProxyAgent({ ...options, uri: url.origin, token: basicAuthorization(url), proxyTunnel: false });
  }

  carries(target: URL): boolean {
    return !this.exceptions.some((entry) => isException(entry, target));
  }

  /**
   * The proxy makes the connection, so all that can be checked is what the name means on this machine.
   * @throws ForbiddenAddressError
   */
  async assertAllowed(target: URL, rule: AddressRule): Promise<void> {
    const host = bareHost(target.hostname);
    const refusal = (await this.addressesOf(host)).map((address) => rule(host, address)).find(Boolean);
    if (refusal) throw new ForbiddenAddressError(refusal);
  }

  private async addressesOf(host: string): Promise<string[]> {
    if (isIP(host)) return [host];
    if (LOCAL_NAME.test(host)) return ['127.0.0.1'];
    // The "h" asks that no name be looked up on this machine.
    if (this.url.protocol === 'socks5h:') return [];

    const known = this.lookups.get(host);
    if (known && this.clock.elapsedMs() - known.askedMs < MINUTE_MS) return known.addresses;
    // Where only the proxy has DNS, a name that is unknown here is no reason to refuse.
    const addresses = lookup(host, { all: true }).then(
      (found) => found.map(({ address }) => address),
      () => [],
    );
    this.lookups.set(host, { addresses, askedMs: this.clock.elapsedMs() });
    return addresses;
  }
}

/** An entry of NO_PROXY is `*`, a domain with its subdomains, an address or a network. A host may have a port. */
function isException(entry: string, target: URL): boolean {
  const host = bareHost(target.hostname);
  if (entry.includes('/')) {
    if (!isIP(host) || !ipaddr.isValidCIDR(entry)) return false;
    const [address, network] = [ipaddr.parse(host), ipaddr.parseCIDR(entry)];
    return address.kind() === network[0].kind() && address.match(network);
  }
  const name = entry.replace(/^\*?\./, '');
  const forms = [host, target.hostname, `${target.hostname}:${portOf(target)}`];
  return entry === '*' || forms.some((form) => form === name || form.endsWith(`.${name}`));
}

export function portOf({ port, protocol }: { port: string; protocol: string }): number {
  if (port) return Number(port);
  if (protocol.startsWith('socks')) return SOCKS_PORT;
  return protocol === 'https:' ? 443 : 80;
}

function socksConnector(url: URL): buildConnector.connector {
  const startTls = buildConnector({});
  const credentials = { userId: unescape(url.username), password: unescape(url.password) };
  const proxy = { type: 5, host: bareHost(url.hostname), port: portOf(url), ...credentials } as const;
  return (options, callback) => {
    const destination = { host: bareHost(options.hostname), port: portOf(options) };
    import('socks')
      .then(({ SocksClient }) => SocksClient.createConnection({ command: 'connect', proxy, destination }))
      .then(
        ({ socket }) =>
          options.protocol === 'https:'
            ? startTls({ ...options, httpSocket: socket }, callback)
            : callback(null, socket),
        // The library's error holds the proxy's password, so only its message is passed on.
        (error: unknown) => callback(new Error((error as Error).message), null),
      );
  };
}
