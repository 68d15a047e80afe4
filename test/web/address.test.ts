import { expect, it } from 'vitest';
import { isPublicAddress } from '../../src/web/address.ts';

it('counts only globally routed addresses as public', () => {
  const others = `127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200
    168.63.129.16 198.18.0.1 192.0.0.192 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00:ec2::254 ff02::1
    ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 example.com`;
  const open = ['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822'];
  expect([...others.split(/\s+/), ...open].filter(isPublicAddress)).toEqual(open);
});
