// Finds, loads and releases the plugins that the settings name.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { DowserError, messageOf, systemCode } from '../../base/errors.js';
import * as kinds from '../../config/kinds.js';
import type { Settings } from '../../config/settings.js';
import type { FrontParts } from '../front-parts.js';
import type { Register } from './api.js';
import { pluginRegistry } from './plugin-registry.js';

/** Clients have given up on the server by then, and an error says more than silence. */
const LOAD_SECONDS = 30;
const RELEASE_SECONDS = 5;

/** `onClose` is given each release as soon as it is known, so that a later failure still runs it. It never rejects. */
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
      // A schema that cannot be listed should fail now, under its plugin's name.
      front.registry.list();
    } catch (cause) {
      throw new DowserError('invalid_input', `The plugin ${name} could not be loaded: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

/** A copy, so that no plugin changes the permissions of the built-in tools by accident. Its workspace follows the roots. */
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
  const { register } = (await import(locate(name))) as { register?: unknown };
  if (typeof register === 'function') return register as Register;
  throw new Error('It must export a function named register.');
}

function locate(name: string): string {
  const typed = name.startsWith('file:') ? fileURLToPath(name) : name;
  if (isAbsolute(typed) || /^[.~]|^[^@].*\.[cm]?[jt]s$/.test(typed)) {
    const path = kinds.path.parse(typed) as string;
    if (existsSync(path)) return pathToFileURL(path).href;
    throw new Error(`There is no file ${path}. Check --plugin (MCP_TOOLKIT_PLUGINS).`);
  }
  try {
    // From this file, so the search goes through the folders above Dowser and never the workspace's.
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
