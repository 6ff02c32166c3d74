// Cursors hold all their state, sealed to the arguments that gave them, so they outlive a daemon.
import { createHash } from 'node:crypto';
import { DowserError } from './errors.js';

const SEAL_CHARS = 8;

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, SEAL_CHARS);
}

/** `identity` is whatever chooses and orders the results. */
export function sealCursor(identity: unknown, state: (string | number)[]): string {
  const body = Buffer.from(state.join('\0')).toString('base64url');
  return digest([identity, body]) + body;
}

/** The state that was sealed, as strings. */
export function openCursor(identity: unknown, cursor: string): string[] {
  const body = cursor.slice(SEAL_CHARS);
  if (digest([identity, body]) + body === cursor)
    return Buffer.from(body, 'base64url').toString().split('\0');
  throw new DowserError(
    'invalid_input',
    'This cursor is damaged or belongs to another search. Repeat the arguments that gave it, or leave cursor out.',
  );
}

export function staleCursor(): DowserError {
  return new DowserError(
    'conflict',
    'This cursor is stale: the files at its place have changed. Search again without cursor.',
  );
}
