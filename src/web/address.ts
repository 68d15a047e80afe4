import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { PrivateAddressError } from './faults.ts';

/** Azure serves its machines' configuration from an address that is otherwise public. */
const AZURE_PLATFORM = '168.63.129.16';
const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');

export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  // NAT64: the last four bytes are the IPv4 address that is really reached.
  if (address.range() === 'rfc6052') return isPublicAddress(address.toByteArray().slice(12).join('.'));
  if (address.kind() === 'ipv6' && !address.match(GLOBAL_UNICAST)) return false;
  return address.range() === 'unicast' && address.toString() !== AZURE_PLATFORM;
}

/** A socket's DNS lookup that fails for private addresses, so the address checked is the one connected to. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
    callback(addresses.every(isPublicAddress) ? null : new PrivateAddressError(), found, family);
  });
};

/** For the connections that skip `publicLookup`: those to a literal address, and those that a proxy makes. */
export function assertPublic(hostname: string): Promise<void> {
  return new Promise((resolve, reject) => {
    publicLookup(hostname.replace(/^\[|\]$/g, ''), { all: true }, (error) => (error ? reject(error) : resolve()));
  });
}
