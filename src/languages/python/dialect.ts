// The rules by which a name is traced to its definition in Python, and which file an import names.
import { childOf, nameOf, parentOf } from '../../base/sorted-paths.js';
import type { Dialect, Imported, ModulePlace, Project } from '../facts/dialect.js';
import { foldersAbove } from '../facts/folders.js';
import type { Library } from '../facts/library.js';
import { PYTHON_RULES } from './facts.js';
import { fixtureFiles } from './fixtures.js';

/** The types that the standard library's members return. ../facts/library.ts explains the notation. */
const LIBRARY: Library = {
  'Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator Collection<T>': {
    '@element @enter': 'T',
  },
  'list List MutableSequence deque Deque set Set frozenset FrozenSet AbstractSet MutableSet<T>': {
    '@parent': 'Sequence<T>',
  },
  'Sequence<T>': {
    '@parent': 'Iterable<T>',
    __init__: '(Iterable<T>) => _',
    '@index': 'T',
    'pop popleft': '() => T',
    copy: '() => this',
    'append appendleft extend insert remove clear sort add discard update index count': '() => None',
  },
  'dict Dict defaultdict DefaultDict OrderedDict WeakValueDictionary UserDict<K, V>': {
    '@parent': 'MutableMapping<K, V>',
  },
  'MutableMapping<K, V>': { '@parent': 'Mapping<K, V>' },
  'Mapping<K, V>': {
    '@parent': 'Iterable<K>',
    '@index': 'V',
    'get pop setdefault': '() => V',
    keys: '() => Iterable<K>',
    values: '() => Iterable<V>',
    items: '() => Iterable<[K, V]>',
    copy: '() => this',
    'update clear': '() => None',
  },
  'Awaitable Future Task<T>': { '@await': 'T', result: '() => T' },
  'ContextManager AbstractContextManager AsyncContextManager<T>': { '@enter': 'T' },
  'Queue<T>': { 'get get_nowait': '() => T' },
  str: {
    'strip lstrip rstrip lower upper replace format join title decode': '() => str',
    'split rsplit splitlines partition rpartition': '() => list<str>',
    '@index @element': 'str',
  },
  TextIOWrapper: { '@enter': 'this' },
  'Optional Final ClassVar Required NotRequired<T>': 'T',
  open: '() => TextIOWrapper',
  'sorted reversed iter': '<T>(Iterable<T>) => list<T>',
  'next min max': '<T>(Iterable<T>) => T',
  enumerate: '<T>(Iterable<T>) => Iterable<[int, T]>',
  zip: '<A, B>(Iterable<A>, Iterable<B>) => Iterable<[A, B]>',
  'copy deepcopy': '<T>(T) => T',
  repr: '() => str',
  'ContextVar<T>': { get: '() => T' },
  'bytes bytearray': { 'decode hex': '() => str', 'strip lstrip rstrip replace join': '() => this' },

  getLogger: '() => Logger',

  modules: { get: '() => _' },
};

function sourceAt(project: Project, stem: string): string[] {
  return [`${stem}.py`, `${stem}.pyi`].filter((path) => project.hasFile(path)).slice(0, 1);
}

function packageAt(project: Project, folder: string): ModulePlace {
  return { files: sourceAt(project, childOf(folder, '__init__')), folder };
}

function findSubmodule(project: Project, folder: string, name: string): ModulePlace | undefined {
  const path = childOf(folder, name);
  const [asPackage, files] = [packageAt(project, path), sourceAt(project, path)];
  if (asPackage.files.length === 0 && files.length > 0) return { files };
  return project.hasFolder(path) ? asPackage : undefined;
}

/** Finds a module that is imported by its first name: beside a script, above a package, or in a folder such as `src`. */
function findTopLevel(project: Project, from: string, name: string): Imported {
  const isPackage = (folder: string): boolean => packageAt(project, folder).files.length > 0;
  if (isPackage('') && name === project.name) return packageAt(project, '');
  const near = foldersAbove(from)
    .filter((folder) => !isPackage(folder))
    .flatMap((folder) => findSubmodule(project, folder, name) ?? []);
  const namesakes = [...project.named(name), ...project.named(`${name}.py`)].filter(
    (path) => !isPackage(parentOf(path)),
  );
  const packages = namesakes.filter((path) => isPackage(path) || nameOf(parentOf(path)) === 'src');
  const far = packages.length === 1 ? findSubmodule(project, parentOf(packages[0]), name) : undefined;
  return (
    near.find(({ files }) => files.length > 0) ??
    far ??
    near[0] ??
    (namesakes.length > 0 ? undefined : 'outside')
  );
}

function findModule(project: Project, from: string, specifier: string): Imported {
  const dots = /^\.*/.exec(specifier)![0].length;
  const names = specifier.slice(dots).split('.').filter(Boolean);
  const folder = foldersAbove(from).at(dots - 1);
  let place =
    dots === 0
      ? findTopLevel(project, from, names.shift() ?? '')
      : folder === undefined
        ? undefined
        : packageAt(project, folder);
  for (const name of names)
    if (place && place !== 'outside')
      place = place.folder === undefined ? undefined : findSubmodule(project, place.folder, name);
  return place;
}

function packageOf(project: Project, path: string): string {
  const outermost = foldersAbove(path).findLast((folder) => packageAt(project, folder).files.length > 0);
  return outermost === '' ? project.name : nameOf(outermost ?? path.replace(/\.\w+$/, ''));
}

export const PYTHON: Dialect = {
  family: 'python',
  rules: PYTHON_RULES,
  library: LIBRARY,
  findModule,
  packageOf,
  findSubmodule,
  fixtureFiles,
  isDynamic: true,
  isStructural: true,
  hasWrappers: true,
  callsConstruct: true,
  constructorName: '__init__',
  selfContained:
    /^(?:os|re|hashlib|hmac|base64|time|datetime|pathlib|urllib\.parse|json|string|textwrap|uuid|struct|zlib|shutil|tempfile|subprocess|platform|sys\.(?:path|argv))\./,
  outsideInterfaces: /(?:^|\.)(?:Iterable|Iterator|IO|TextIO|BinaryIO|Supports\w+)$/,
};
