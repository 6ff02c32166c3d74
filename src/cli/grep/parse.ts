// Reads a command line, and ripgrep's config file, into flags.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { DowserError, messageOf } from '../../base/errors.js';
import { FLAGS, Flags } from './flags.js';
import { describeFailure, type Host } from './host.js';

const ALL = Object.values(FLAGS).flat();

function parse(argv: string[]): Flags {
  const flags = new Flags();
  const rest = argv.toReversed();

  /** Gives whether the flag took a value: the one that is attached to it, or else the next argument. */
  function apply(name: string, attached: string | undefined): boolean {
    const [usage, , effect] = ALL.find(([usage]) => usage.split(' ').includes(name)) ?? [];
    if (!usage) {
      throw new DowserError(
        'invalid_input',
        `unrecognized flag ${name}. See dowser grep --help for the flags that it has.`,
      );
    }
    const takesValue = / [A-Z]/.test(usage);
    const value = takesValue ? (attached ?? rest.pop()) : '';
    if (value === undefined) throw new DowserError('invalid_input', `missing value for flag ${name}`);
    try {
      Object.assign(flags, typeof effect === 'function' ? effect(value, flags) : effect);
    } catch (error) {
      throw new DowserError('invalid_input', `error parsing flag ${name}: ${messageOf(error)}`);
    }
    return takesValue;
  }

  for (let word; (word = rest.pop()) !== undefined;) {
    if (word === '--') flags.positionals = flags.positionals.concat(rest.splice(0).reverse());
    else if (word.startsWith('--')) {
      const [name, value] = word.split(/=([^]*)/) as [string, string?];
      if (!apply(name, value) && value !== undefined)
        throw new DowserError('invalid_input', `${name} takes no value`);
    } else if (word.startsWith('-') && word !== '-') {
      const letters = [...word.slice(1)];
      while (letters.length > 0) {
        const name = `-${letters.shift()}`;
        if (apply(name, letters.length > 0 ? letters.join('').replace(/^=/, '') : undefined)) break;
      }
    } else flags.positionals.push(word);
  }
  return flags;
}

/** The config file holds one argument a line, and these come before the command line's. */
export function readFlags(argv: string[], { cwd, env, warn }: Host): Flags {
  const flags = parse(argv);
  const path = env.RIPGREP_CONFIG_PATH;
  if (!path || flags.noConfig || flags.about) return flags;
  let lines: string[];
  try {
    lines = readFileSync(resolve(cwd, path), 'utf8')
      .split('\n')
      .map((line) => line.trim());
  } catch (error) {
    warn(`RIPGREP_CONFIG_PATH cannot be read: ${path}: ${describeFailure(error)}`);
    return flags;
  }
  try {
    return parse([...lines.filter((line) => line !== '' && !line.startsWith('#')), ...argv]);
  } catch (cause) {
    const remedy = `That is in ${path} (RIPGREP_CONFIG_PATH), which --no-config leaves unread.`;
    throw new DowserError('invalid_input', `${messageOf(cause)}\n${remedy}`, { cause });
  }
}
