// Warns whoever pipes text into a command that does not read it.
import { fstatSync, statSync } from 'node:fs';
import { say } from '../base/stderr.js';
import { attempt } from '../workspace/real-path.js';

export function warnOfUnreadInput(): void {
  const warn = (): void =>
    say('Standard input is not read: this searches the workspace. To search a pipe, use dowser grep.');
  const input = attempt(() => fstatSync(0));
  if (!input) return;
  if (input.isFIFO() || input.size > 0) return warn();
  // Node gives its children a socket whether or not it writes to them, and on Linux only a read tells.
  // One that the parent holds too is left alone: it may feed the loop that runs this command.
  const parents = input.isSocket() ? attempt(() => statSync(`/proc/${process.ppid}/fd/0`)) : undefined;
  if (parents && parents.ino !== input.ino) process.stdin.once('data', warn).on('error', () => undefined);
}
