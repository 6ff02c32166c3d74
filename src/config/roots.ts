// Several folders served as one workspace, each as a top folder that bears its name.
import { basename, delimiter } from 'node:path';
import { DowserError } from '../base/errors.js';
import * as kinds from './kinds.js';
import type { Roots } from './settings.js';
import { holds, realFolder } from './workspace-folder.js';

type Root = [name: string, folder: string];

/** Each root has a daemon of its own. */
export const MAX_ROOTS = 64;

const SEPARATOR = new RegExp(`(?=[,，;${delimiter}])`);
/** What would end a name in a list of roots, in a path or in a list of globs. */
const NOT_IN_NAME = /[,，;:=/\\]/g;
const RESERVED = /^(?:\.\.?|~|\.git)$/i;
const MAX_NAME_CHARS = 100;

/** Names are typed, so two that differ only in letter case or Unicode form are one. */
export function sameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

const nameFor = (folder: string): string => basename(folder).replace(NOT_IN_NAME, '-') || 'root';

/** The name under which a folder is published, which is a top folder's as a root's is. */
export function repositoryName(folder: string, given = nameFor(folder)): string {
  const name = given.trim().normalize();
  const fits = name !== '' && name.length <= MAX_NAME_CHARS && !RESERVED.test(name);
  if (fits && name.search(NOT_IN_NAME) < 0 && !/\p{Cc}/u.test(name)) return name;
  throw new DowserError(
    'invalid_input',
    `${JSON.stringify(given)} cannot name a repository. A name is one folder's, of at most ${MAX_NAME_CHARS} characters, without , ; : = / or \\. Give one as --name.`,
  );
}

/** Undefined unless `text` names a folder. One that really has `=` in its name comes first. */
function rootIn(text: string): Root | undefined {
  const named = /^(.+?)=(.+)$/s.exec(text)?.slice(1);
  for (const [name, typed] of named?.[0].search(NOT_IN_NAME) === -1 ? [['', text], named] : [['', text]]) {
    const path = kinds.path.parse(typed.trim())!;
    const folder = realFolder(path);
    if (folder !== undefined) return [name.trim() || nameFor(path), folder];
  }
  return undefined;
}

/** A separator may also be part of a folder's name, so the longest reading that is a folder wins. */
function split(list: string): Root[] {
  const pieces = `,${list}`.split(SEPARATOR);
  const roots: Root[] = [];
  while (pieces.length > 0 && roots.length <= MAX_ROOTS) {
    const textOf = (count: number): string => pieces.slice(0, count).join('').slice(1).trim();
    const count = pieces.findLastIndex((_, at) => textOf(at + 1) && rootIn(textOf(at + 1))) + 1;
    if (count > 0) roots.push(rootIn(textOf(count))!);
    else if (textOf(1)) throw invalid(`The root ${textOf(1)} is not a folder. Give FOLDER or NAME=FOLDER`);
    pieces.splice(0, count || 1);
  }
  return roots;
}

function checked(roots: Root[]): Roots {
  if (roots.length > MAX_ROOTS)
    throw invalid(`There may be ${MAX_ROOTS} roots. Serve a folder that holds several of them`);
  for (const [at, [name, folder]] of roots.entries()) {
    if (RESERVED.test(name))
      throw invalid(
        `"${name}" cannot be the name of a root, as a path that starts so means something else. Give NAME=${folder}`,
      );
    for (const [otherName, other] of roots.slice(0, at)) {
      if (other === folder) throw invalid(`${folder} is given as a root twice. Give it once`);
      const [outer, inner] = holds(other, folder) ? [other, folder] : [folder, other];
      if (holds(outer, inner))
        throw invalid(`The root ${inner} lies inside the root ${outer}. Leave one out`);
      if (sameName(name, otherName))
        throw invalid(
          `The names of the roots ${other} and ${folder} clash: both are "${name}". Give one as NAME=FOLDER`,
        );
    }
  }
  return Object.fromEntries(roots);
}

function invalid(message: string): DowserError {
  return new DowserError('invalid_input', `${message} in --root (DOWSER_ROOTS).`);
}

export const rootList: kinds.Kind<Roots> = {
  expects: 'a list of FOLDER or NAME=FOLDER, with commas',
  repeats: true,
  parse: (list) => checked(split(list)),
};

/** A workspace that is named beside roots is one more, unless its files are among theirs already. */
export function withWorkspace(roots: Roots, workspace: string): Roots {
  const overlaps = Object.values(roots).some((root) => holds(root, workspace) || holds(workspace, root));
  return overlaps ? roots : checked([[nameFor(workspace), workspace], ...Object.entries(roots)]);
}

/** For the real folders of a client, which nobody can rename: nested ones are left out, and a clash gets a number. */
export function namedRoots(folders: string[]): Roots {
  const outermost = folders.filter(
    (folder) => !folders.some((other) => other !== folder && holds(other, folder)),
  );
  const roots: Root[] = [];
  for (const folder of new Set(outermost)) {
    let name = nameFor(folder);
    for (let number = 2; roots.some(([taken]) => sameName(taken, name)); number++)
      name = `${nameFor(folder)}-${number}`;
    roots.push([name, folder]);
  }
  return Object.fromEntries(roots.slice(0, MAX_ROOTS));
}
