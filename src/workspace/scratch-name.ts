// The name that a file or folder has while it is being written. Walks and listings pass over it.
import { randomBytes } from 'node:crypto';

export function newScratchName(): string {
  return `.dowser-${randomBytes(8).toString('hex')}.tmp`;
}

export function isScratchName(name: string): boolean {
  return name.length === 28 && /^\.dowser-[0-9a-f]{16}\.tmp$/.test(name);
}
