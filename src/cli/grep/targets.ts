// Turns the command's paths into the files to search, each spelled as ripgrep would print it.
import { realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { GrepRequest, Parts } from '../../search/grep/api.js';
import { isAsciiText } from '../../text/fold.js';
import { attempt } from '../../workspace/real-path.js';
import { askDaemon } from './ask-daemon.js';
import type { Host } from './host.js';
import type { Options, Root } from './options.js';
import { toRaw } from './output.js';

/** Some files that share the start of their paths. All text is raw. */
export interface Batch {
  /** What stands before each name in the output. */
  shown: string;
  /** What stands before it on the disk. Absent for standard input. */
  onDisk?: string;
  names: string[];
  /** For the first so many names, the parts to read. */
  parts: Parts[];
  /** Whether the command line named the file itself. */
  named: boolean;
}

export type Narrowing = Pick<GrepRequest, 'pattern' | 'encoding' | 'binary' | 'parts' | 'counts'>;

const TIMES = { modified: 'mtimeNs', accessed: 'atimeNs', created: 'birthtimeNs' } as const;

const native = (path: string): string => (sep === '/' ? path : path.replaceAll('/', sep));
const withSeparator = (path: string): string =>
  path === '' || path.endsWith('/') || path.endsWith(sep) ? path : path + sep;
const compare = <Key>(a: Key, b: Key): number => (a < b ? -1 : a > b ? 1 : 0);

/** A raw path as Node takes it. */
export const diskPath = (raw: string): string | Buffer =>
  isAsciiText(raw) ? raw : Buffer.from(raw, 'latin1');

/** Gives each file a batch of its own, in the order of `keyOf`. */
async function sorted<Key>(batches: AsyncIterable<Batch>, keyOf: (batch: Batch) => Key): Promise<Batch[]> {
  const keyed: [Key, Batch][] = [];
  for await (const batch of batches) {
    batch.names.forEach((name, index) => {
      const one = { ...batch, names: [name], parts: batch.parts.slice(index, index + 1) };
      keyed.push([keyOf(one), one]);
    });
  }
  return keyed.sort(([a], [b]) => compare(a, b)).map(([, batch]) => batch);
}

export class Targets {
  /** The files that the index ruled out. */
  readonly passed = { files: 0, bytes: 0 };

  constructor(
    private readonly options: Options,
    private readonly narrowing: Narrowing,
    private readonly host: Host,
    private readonly failed: (shown: string, error: unknown) => void,
  ) {}

  async *batches(): AsyncGenerator<Batch> {
    const { sort } = this.options;
    if (sort === 'none' || sort === 'path') return yield* this.#all(sort === 'path');
    const timeOf = ({ onDisk, names }: Batch): bigint | number =>
      (onDisk === undefined
        ? undefined
        : attempt(() => statSync(diskPath(onDisk + names[0]), { bigint: true })[TIMES[sort]])) ?? Infinity;
    yield* await sorted(this.#all(false), timeOf);
  }

  /** By path, the names in each folder are in the order of their bytes. */
  async *#all(byPath: boolean): AsyncGenerator<Batch> {
    for (const root of this.options.roots) {
      const batches = this.#of(root);
      yield* byPath ? await sorted(batches, ({ names }) => names[0].replaceAll(sep, '\0')) : batches;
    }
  }

  async *#of({ typed, absolute, stats }: Root): AsyncGenerator<Batch> {
    const single = { names: [''], parts: [], named: true };
    if (typed === '-') return yield { ...single, shown: '<stdin>' };
    try {
      if (!(stats ?? statSync(absolute)).isDirectory())
        return yield { ...single, shown: toRaw(typed), onDisk: toRaw(absolute) };
    } catch (error) {
      return this.failed(toRaw(typed), error);
    }
    const { filter } = this.options;
    const top = realpathSync.native(absolute);
    const shown = toRaw(withSeparator(typed));
    const batch = { shown, onDisk: toRaw(withSeparator(top)), parts: [], named: false };
    const globPrefix = this.#globPrefix(typed);
    const listed = await askDaemon(top, { ...this.narrowing, filter, globPrefix }, this.host);
    if (listed) {
      this.passed.files += listed.passed.files;
      this.passed.bytes += listed.passed.bytes;
      if (listed.paths)
        yield { ...batch, names: native(toRaw(listed.paths)).split('\0'), parts: listed.parts };
      if (listed.unlisted.length === 0) return;
    }
    const { Walker } = await import('./walk.js');
    const failed = (path: string, error: unknown): void => this.failed(shown + native(path) || '.', error);
    const warn = this.options.noMessages ? () => undefined : this.host.warn;
    for await (const files of new Walker({ top, globPrefix, filter, failed, warn }).files(listed?.unlisted))
      yield { ...batch, names: files.map(native) };
  }

  /** Globs see a path as it is printed, less a leading `./` or the current folder. */
  #globPrefix(typed: string): string {
    const slashed = (path: string): string => withSeparator(path).replaceAll(sep, '/');
    const [path, here] = [slashed(typed).replace(/^(?:\.\/)+/, ''), slashed(this.host.cwd)];
    return path.startsWith(here) ? path.slice(here.length) : path;
  }
}
