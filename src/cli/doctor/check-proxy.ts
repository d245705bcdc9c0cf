import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectSecurely } from 'node:tls';
import { bareHost } from '../../common/http/public-addresses.js';
import { portOf } from '../../common/http/source-proxy.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import type { Settings } from '../../config/settings.js';
import { failed, type Finding, ok, warning } from './finding.js';

const NAME = 'Proxy';
const MAX_WAIT_MS = 10_000;
const SOCKS = { version: 5, noLogin: 0, password: 2, passwordVersion: 1, accepted: 0 };
/** A name that never resolves, so that the proxy answers by itself. */
const NOWHERE = 'proxy-check.invalid:443';

type Ask = (bytes: Buffer) => Promise<Buffer>;
type Verdict = 'answers' | 'refuses the login' | 'speaks another protocol';

/** Has the proxy speak its protocol and take the login, without sending anything to a source. */
export async function checkProxy({ sourceProxy, fetchTimeoutMs }: Settings): Promise<Finding[]> {
  const { url, setting, problem } = sourceProxy;
  if (problem) return [warning(NAME, problem, 'Set SOURCE_PROXY_URL to the proxy, or to off.')];
  if (!url) return [];

  const address = { host: bareHost(url.hostname), port: portOf(url) };
  const socket: Socket = url.protocol === 'https:' ? connectSecurely(address) : connect(address);
  const signal = AbortSignal.timeout(Math.min(fetchTimeoutMs, MAX_WAIT_MS));
  socket.on('error', () => undefined).on('end', () => socket.destroy(new Error('it hung up')));
  const ask: Ask = async (bytes) => {
    socket.write(bytes);
    return (await once(socket, 'data', { signal }))[0] as Buffer;
  };
  try {
    const verdict = await (url.protocol.startsWith('socks') ? greetSocks(url, ask) : greetHttp(url, ask));
    if (verdict === 'answers') return [ok(NAME, `${url.host} answers. Built-in sources go through it, by ${setting}.`)];
    return [failed(NAME, `${url.host} ${verdict}.`, `Correct ${setting}.`)];
  } catch (error) {
    const cause = signal.aborted ? 'it timed out' : (codeOf(error) ?? messageOf(error));
    return [failed(NAME, `${url.host} does not answer as a proxy (${cause}).`, `Start it, or correct ${setting}.`)];
  } finally {
    socket.destroy();
  }
}

async function greetHttp({ username, password }: URL, ask: Ask): Promise<Verdict> {
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  const headers = [`Host: ${NOWHERE}`, ...(username ? [`Proxy-Authorization: Basic ${login}`] : [])];
  const reply = await ask(Buffer.from([`CONNECT ${NOWHERE} HTTP/1.1`, ...headers, '', ''].join('\r\n')));
  const status = /^HTTP\/1\.[01] (\d{3})/.exec(reply.toString('latin1'))?.[1];
  if (status === '407') return 'refuses the login';
  // This is how a web server answers.
  return status === undefined || ['400', '405', '501'].includes(status) ? 'speaks another protocol' : 'answers';
}

async function greetSocks({ username, password }: URL, ask: Ask): Promise<Verdict> {
  const withLength = (bytes: Buffer): Buffer => Buffer.concat([Buffer.from([bytes.length]), bytes]);
  const methods = Buffer.from(username ? [SOCKS.noLogin, SOCKS.password] : [SOCKS.noLogin]);
  const [version, method] = await ask(Buffer.concat([Buffer.from([SOCKS.version]), withLength(methods)]));
  if (version !== SOCKS.version) return 'speaks another protocol';
  if (method !== SOCKS.password) return method === SOCKS.noLogin ? 'answers' : 'refuses the login';
  const login = [username, password].map((part) => withLength(Buffer.from(unescape(part))));
  const [, status] = await ask(Buffer.concat([Buffer.from([SOCKS.passwordVersion]), ...login]));
  return status === SOCKS.accepted ? 'answers' : 'refuses the login';
}
