import { expect, it } from '@jest/globals';
import { publicOnly } from './public-addresses.js';

const rule = publicOnly(['nas.example']);

it.each([
  '127.0.0.1',
  '0.0.0.0',
  '10.1.2.3',
  '172.31.0.1',
  '192.168.1.1',
  '169.254.10.10',
  '100.64.0.1',
  '224.0.0.1',
  '::',
  '::1',
  'fe80::1',
  'fd00::1',
  '::ffff:10.0.0.1',
  '64:ff9b::a00:1',
  '2002:a00:1::',
])('refuses %s, unless the host is listed', (address) => {
  expect(rule('comics.example', address)).toMatch(/comics\.example.*PRIVATE_SOURCE_HOSTS/);
  expect(rule('nas.example', address)).toBeNull();
});

it.each(['11.0.0.1', '172.32.0.1', '2a00::1', '::ffff:11.0.0.1', '64:ff9b::b00:1'])('allows %s', (address) => {
  expect(rule('comics.example', address)).toBeNull();
});
