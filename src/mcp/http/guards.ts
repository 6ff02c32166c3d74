// Decides which HTTP requests are served. It checks the token, and checks the Host and Origin headers so that a web
// page cannot reach the server through the user's browser (DNS rebinding).
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP, isIPv4 } from 'node:net';
import { hostname } from 'node:os';
import type { Settings } from '../../config/settings.js';
import { Refusal } from './exchange.js';

type GuardSettings = Pick<Settings, 'host' | 'allowedHosts' | 'authToken' | 'authHeader'>;

export function isLoopback(name: string): boolean {
  const bare = name.replace(/^\[|\]$|\.$/g, '').replace(/^::ffff:/, '');
  return bare === 'localhost' || bare === '::1' || (isIPv4(bare) && bare.startsWith('127.'));
}

/**
 * Returns a function that throws a `Refusal` for a request that must not be served. `exposed` says that the server
 * listens beyond loopback. The function's `open` argument waives the token, for the search page's static files.
 */
export function createGuard(
  settings: GuardSettings,
  exposed: boolean,
): (headers: IncomingHttpHeaders, open?: boolean) => void {
  const machine = hostname().toLowerCase();
  const short = machine.split('.')[0];
  const ownNames = [machine, short, `${short}.local`, settings.host.toLowerCase()];
  const trusted = (name?: string): boolean =>
    !!name && (isLoopback(name) || settings.allowedHosts.includes(name));
  // IP addresses and this machine's own names are accepted as Host, because DNS rebinding needs a name that the
  // attacker controls.
  const own = (name = ''): boolean =>
    exposed && (isIP(name.replace(/^\[|\]$/g, '')) > 0 || ownNames.includes(name));
  const checkToken = tokenCheck(settings);

  return (headers, open = false) => {
    const { host = '', origin } = headers;
    const name = /[@/\\]/.test(host) ? undefined : URL.parse(`http://${host}`)?.hostname;
    if (!trusted(name) && !own(name)) throw foreign('Host', host);
    // A request from the server's own search page has an Origin equal to its Host, which was accepted above.
    const elsewhere = origin !== undefined && origin !== `http://${host}`;
    if (elsewhere && !trusted(URL.parse(origin)?.hostname)) throw foreign('Origin', origin);
    if (!open) checkToken?.(headers);
  };
}

function foreign(header: string, value: string): Refusal {
  return new Refusal(
    403,
    `The ${header} "${value}" is not allowed. The server can admit it with --allowed-host.`,
  );
}

function tokenCheck({
  authToken,
  authHeader,
}: GuardSettings): ((headers: IncomingHttpHeaders) => void) | undefined {
  if (authToken === undefined) return undefined;
  // Hashes are compared rather than the tokens. They all have the same length, so the comparison's timing reveals
  // nothing about the token, not even its length.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  const expected = digest(authToken);
  const orOwnHeader = authHeader.toLowerCase() === 'authorization' ? '' : `, or in the ${authHeader} header`;
  const refusal = `The token is missing or wrong. Send it as Authorization: Bearer TOKEN${orOwnHeader}.`;
  return (headers) => {
    const bearer = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1];
    const offered = [headers[authHeader.toLowerCase()], bearer].filter((value) => typeof value === 'string');
    if (offered.some((value) => timingSafeEqual(digest(value), expected))) return;
    throw new Refusal(401, refusal, { 'www-authenticate': 'Bearer realm="dowser"' });
  };
}
