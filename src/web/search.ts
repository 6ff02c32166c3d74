// Chooses a search provider from the settings, and runs one search on it.
import { DowserError } from '../base/errors.js';
import type { Settings } from '../config/settings.js';
import { withHttp } from './http.js';
import type { Provider, WebQuery, WebResults } from './provider.js';

export type ProviderName = 'bing' | 'tavily' | 'serper';

export async function searchWeb(
  settings: Settings,
  choice: ProviderName | 'auto',
  query: WebQuery,
  signal: AbortSignal,
): Promise<WebResults & { provider: ProviderName }> {
  const name = choice !== 'auto' ? choice : settings.tavilyApiKey ? 'tavily' : 'bing';
  const provider = await load(name, settings);
  const options = { timeoutSeconds: settings.requestTimeoutSeconds, signal };
  return { ...(await withHttp(options, (http) => provider(http, query))), provider: name };
}

async function load(name: ProviderName, settings: Settings): Promise<Provider> {
  if (name === 'bing') return (await import('./bing.js')).bing(settings.bingSearchUrl);
  const key = settings[`${name}ApiKey`]?.trim();
  if (!key) {
    throw new DowserError(
      'invalid_input',
      `${name.toUpperCase()}_API_KEY is not set. Set it, or use provider "bing".`,
    );
  }
  const service = { url: settings[`${name}ApiUrl`], key };
  return name === 'tavily'
    ? (await import('./tavily.js')).tavily(service)
    : (await import('./serper.js')).serper(service);
}
