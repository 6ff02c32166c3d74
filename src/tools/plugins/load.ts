// Finds, loads and releases the plugins that the settings name.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DowserError, messageOf, systemCode } from '../../base/errors.js';
import { pluginFile } from '../../config/plugin-file.js';
import type { Settings } from '../../config/settings.js';
import type { FrontParts } from '../front-parts.js';
import type { Register } from './api.js';
import { pluginRegistry } from './plugin-registry.js';

/**
 * A plugin that has not loaded after this long fails start-up. Clients stop waiting by then, and an error is better
 * than silence.
 */
const LOAD_SECONDS = 30;
const RELEASE_SECONDS = 5;

/**
 * Loads each plugin, and throws if one fails. Every clean-up function that a plugin registers is passed to `onClose` at
 * once, so that it runs even if a later plugin fails. Those functions never reject.
 */
export async function loadPlugins(
  front: FrontParts,
  onClose: (release: () => Promise<void>) => void,
): Promise<void> {
  for (const name of front.settings.plugins) {
    const registry = pluginRegistry(front, (release) =>
      onClose(() =>
        within(RELEASE_SECONDS, release).catch((error) =>
          front.log.warn(`The plugin ${name} did not close cleanly: ${messageOf(error)}`),
        ),
      ),
    );
    try {
      await within(LOAD_SECONDS, async () => (await importRegister(name))(registry, settingsFor(front)));
      // List the tools now, so that a schema which cannot be converted fails here, under its plugin's name.
      front.registry.list();
    } catch (cause) {
      throw new DowserError('invalid_input', `The plugin ${name} could not be loaded: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

/**
 * The settings that a plugin sees. They are a copy, so that it cannot change the permissions of the built-in tools by
 * accident. `workspace` and `roots` follow the folders that the client has open.
 */
function settingsFor({ settings, slot }: FrontParts): Settings {
  return {
    ...structuredClone(settings),
    get workspace() {
      return (slot.latest?.settings ?? settings).workspace;
    },
    get roots() {
      return { ...(slot.latest?.settings ?? settings).roots };
    },
    set workspace(value) {
      Object.defineProperty(this, 'workspace', { value, writable: true });
    },
  };
}

async function importRegister(name: string): Promise<Register> {
  const { register } = (await import(locate(name)).catch(explainSyntaxError)) as { register?: unknown };
  if (typeof register === 'function') return register as Register;
  throw new Error('It must export a function named register.');
}

/** The error of a module that cannot be parsed has no file or line, and only Node's own report gives them. */
function explainSyntaxError(cause: unknown): never {
  if (!(cause instanceof SyntaxError)) throw cause;
  const advice = 'Run the file with node to see the line.';
  throw new Error(`${cause.message.trim().replace(/\.$/, '')}. ${advice}`, { cause });
}

function locate(name: string): string {
  const path = pluginFile(name);
  if (path) {
    if (existsSync(path)) return pathToFileURL(path).href;
    throw new Error(`There is no file ${path}. Check --plugin (MCP_TOOLKIT_PLUGINS).`);
  }
  try {
    // Resolve from Dowser's own location. A package in the workspace may be untrusted, and must never be loaded by its
    // name.
    return import.meta.resolve(name);
  } catch (cause) {
    if (systemCode(cause) !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new Error('No such package is installed beside Dowser. Install it there, or give a path.', {
      cause,
    });
  }
}

async function within(seconds: number, work: () => unknown): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, seconds * 1000, new Error(`It did not finish in ${seconds} s.`));
  });
  try {
    await Promise.race([work(), late]);
  } finally {
    clearTimeout(timer);
  }
}
