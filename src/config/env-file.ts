// Finding and reading the env file.
import { readFileSync, statSync } from 'node:fs';
import { DowserError, messageOf } from '../base/errors.js';
import { ENV_FILE } from './declarations.js';

/** Far above any real env file; a repository that nobody vetted may hold anything under that name. */
const MAX_FOUND_BYTES = 1024 * 1024;

interface EnvFile {
  path: string;
  /** False for a `.env` that was merely found. */
  named: boolean;
  values: Record<string, string | undefined>;
}

/** `name` is the setting as given: undefined looks for `.env`, and empty means none. */
export async function readEnvFile(name: string | undefined): Promise<EnvFile | undefined> {
  if (name === '') return undefined;
  const named = name !== undefined;
  const path = ENV_FILE.kind.parse(name ?? '.env') as string;
  let bytes: Buffer;
  try {
    if (!named) {
      // A Python environment is often a folder of this name, and a pipe would block.
      const found = statSync(path, { throwIfNoEntry: false });
      if (!found?.isFile() || found.size > MAX_FOUND_BYTES) return undefined;
    }
    bytes = readFileSync(path);
  } catch (cause) {
    if (!named) return undefined;
    throw new DowserError('invalid_input', `MCP_ENV_FILE (--env-file) cannot be read: ${messageOf(cause)}.`, {
      cause,
    });
  }
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  // Node's own parser silently drops the setting that follows a stray or indented line.
  const { parse } = await import('dotenv');
  return { path, named, values: parse(legacyHookDecode(bytes)) };
}
