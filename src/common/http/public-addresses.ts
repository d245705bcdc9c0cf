import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { buildConnector } from 'undici';

export class ForbiddenAddressError extends Error {}

/** Says why a connection to `address`, reached by the name `host`, is not allowed; null if it is. */
export type AddressRule = (host: string, address: string) => string | null;

/** Without the brackets that a URL puts round an IPv6 address. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, '');
}

/** The kind of an IP address, as ipaddr.js names it. IPv4 inside IPv6 counts as the IPv4 address that it reaches. */
function rangeOf(address: string): string {
  const parsed = ipaddr.process(address);
  if (parsed.range() !== 'rfc6052') return parsed.range();
  return ipaddr.fromByteArray(parsed.toByteArray().slice(-4)).range();
}

/** For built-in sources, whose URLs come from strangers. */
export function publicOnly(privateHosts: readonly string[]): AddressRule {
  return (host, address) => {
    if (rangeOf(address) === 'unicast' || privateHosts.includes(host)) return null;
    return `${host} is a private address. List it in PRIVATE_SOURCE_HOSTS to allow it.`;
  };
}

/** A receiver may well be on the operator's own network, but link-local is where cloud machines keep their secrets. */
export const notLinkLocal: AddressRule = (_host, address) =>
  rangeOf(address) === 'linkLocal' ? 'it is link-local.' : null;

/** Checks the very address that is connected to, so a name that resolves differently each time gains nothing. */
export function guardedConnector(rule: AddressRule): buildConnector.connector {
  const connect = buildConnector({ lookup: guardedLookup(rule) });
  return (options, callback) => {
    const host = bareHost(options.hostname);
    // Node does not look up an address that is given as one.
    const refusal = isIP(host) ? rule(host, host) : null;
    if (refusal) callback(new ForbiddenAddressError(refusal), null);
    else connect(options, callback);
  };
}

function guardedLookup(rule: AddressRule): LookupFunction {
  return (host, options, callback) => {
    lookup(host, options, (error, found, family) => {
      if (error) {
        callback(error, found, family);
        return;
      }
      const addresses = typeof found === 'string' ? [found] : found.map((entry) => entry.address);
      const refusal = addresses.map((address) => rule(host, address)).find(Boolean);
      callback(refusal ? new ForbiddenAddressError(refusal) : null, found, family);
    });
  };
}
