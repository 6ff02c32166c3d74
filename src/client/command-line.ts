// Splitting a command into words, with no shell.
import { DowserError } from '../base/errors.js';

/** Quotes group words. A backslash is an ordinary character, so Windows paths need no escaping. */
export function splitCommand(command: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  const words = command.match(word);
  if (!words || command.replace(word, '').trim() !== '') {
    throw new DowserError(
      'invalid_input',
      '--command is empty or has an unclosed quote. Give it as "node server.js".',
    );
  }
  return words.map((text) => text.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
