// The file types that are known after --type-add, and the globs that -t and -T choose among them.
import { DowserError } from '../../base/errors.js';
import type { Filter } from '../../search/grep/api.js';
import type { Flags } from './flags.js';
import { TYPE_TABLE } from './type-table.js';

function knownTypes(definitions: string[]): Map<string, string[]> {
  const rows = TYPE_TABLE.trim()
    .split('\n')
    .map((line) => line.split(' '));
  const types = new Map(rows.map(([name, ...globs]) => [name, globs]));
  for (const definition of definitions) {
    const [, name, included, glob] = /^([\p{L}\p{N}]+):(?:include:([^:]+)|([^:]+))$/u.exec(definition) ?? [];
    const globs = included?.split(',').map((other) => types.get(other)) ?? [[glob]];
    if (!name || name === 'all' || !globs.every((list) => list !== undefined)) {
      throw new DowserError(
        'invalid_input',
        `--type-add ${definition} is not valid. Write NAME:GLOB, or NAME:include:TYPE,TYPE with known types.`,
      );
    }
    types.set(name, [...(types.get(name) ?? []), ...globs.flat()]);
  }
  return types;
}

export function typeList(definitions: string[]): string[] {
  const types = knownTypes(definitions);
  return [...types.keys()].sort().map((name) => `${name}: ${types.get(name)!.toSorted().join(', ')}`);
}

export function typeFilter({ types, typeDefinitions }: Flags): Pick<Filter, 'types' | 'needsType'> {
  if (types.length + typeDefinitions.length === 0) return { types: [], needsType: false };
  const known = knownTypes(typeDefinitions);
  const lines = types.flatMap(({ name, negated }) => {
    const globs = name === 'all' ? [...known.values()].flat() : known.get(name);
    if (!globs) throw new DowserError('invalid_input', `unrecognized file type: ${name}. See --type-list.`);
    return globs.map((glob) => ({ text: `${negated ? '!' : ''}/${glob}` }));
  });
  return { types: lines, needsType: types.some(({ negated }) => !negated) };
}
