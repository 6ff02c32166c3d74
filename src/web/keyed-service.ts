// What the JSON search services share: a key that must stay out of messages, and replies to be checked.
import type { z } from 'zod';
import { DowserError } from '../base/errors.js';
import type { Http, HttpReply } from './http.js';
import { oneLine } from './provider.js';

const DETAIL_CHARS = 300;

export interface KeyedService {
  url: string;
  key: string;
}

interface ServiceContract<Body> {
  name: string;
  /** `TAVILY` for `TAVILY_API_KEY` and `TAVILY_API_URL`. */
  settingPrefix: string;
  headers: (key: string) => Record<string, string>;
  success: z.ZodType<Body>;
  /** Finds the service's own words in the body of a failure. */
  failure: z.ZodType<string>;
}

type ServiceReply<Body> = { body: Body } | { failed: HttpReply; detail: string };

export async function post<Body>(
  http: Http,
  contract: ServiceContract<Body>,
  { url, key }: KeyedService,
  json: object,
): Promise<ServiceReply<Body>> {
  const { name, settingPrefix } = contract;
  // The HTTP library would quote such a key in its own error.
  if (!/^[!-~]+$/.test(key)) {
    throw new DowserError(
      'invalid_input',
      `${settingPrefix}_API_KEY holds a space or a character that no key has. Copy it again.`,
    );
  }
  const endpoint = new URL(url);
  if (endpoint.pathname === '/') endpoint.pathname = '/search';
  const reply = await http.send({ url: endpoint, headers: contract.headers(key), json });
  const body = parseJson(reply.bytes);
  if (reply.status !== 200) {
    const detail = contract.failure.safeParse(body).data ?? '';
    return { failed: reply, detail: oneLine(detail.replaceAll(key, '[key]'), DETAIL_CHARS) };
  }
  const checked = contract.success.safeParse(body);
  if (checked.success) return { body: checked.data };
  throw new DowserError(
    'unavailable',
    `${name}'s reply is not a list of results. Its format may have changed, or ${settingPrefix}_API_URL is wrong.`,
  );
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // A gateway's HTML page, which then fails the check of its shape.
    return undefined;
  }
}
