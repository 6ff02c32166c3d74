// Turns the command's paths into the files to search, each spelled as ripgrep would print it.
import { realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { BETWEEN } from '../../base/sorted-paths.js';
import type { GrepFiles, GrepRequest, Parts, Picked } from '../../search/grep/api.js';
import { isAsciiText } from '../../text/fold.js';
import { attempt } from '../../workspace/real-path.js';
import { daemonOf, type DaemonClient } from './ask-daemon.js';
import type { Host } from './host.js';
import type { Options, Operand } from './options.js';
import { toRaw } from './output.js';

/** Some files that share the start of their paths. All text is raw. */
export interface Batch {
  /** What stands before each name in the output. */
  shown: string;
  /** What stands before it on the disk. Absent for standard input. */
  onDisk?: string;
  /** Joined by `BETWEEN_NAMES`. A list of files is printed far sooner if they never become a string each. */
  names: string;
  /** For the first so many names, the parts to read. */
  parts: Parts[];
  /** For some of them, the matching lines, which spare reading them. */
  picked?: (Picked | null)[];
  /** Whether the command line named the file itself. */
  named: boolean;
}

export type Narrowing = Pick<GrepRequest, 'pattern' | 'encoding' | 'binary' | 'parts' | 'counts'>;

const TIMES = { modified: 'mtimeNs', accessed: 'atimeNs', created: 'birthtimeNs' } as const;

/** How many files the daemon's threads take at once, and how many such slices are under way. */
const SLICE = { files: 256, ahead: 6 };

const native = (path: string): string => (sep === '/' ? path : path.replaceAll('/', sep));
export const BETWEEN_NAMES = native(BETWEEN);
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
    batch.names.split(BETWEEN_NAMES).forEach((names, index) => {
      const one = { ...batch, names, parts: batch.parts.slice(index, index + 1) };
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

  async *batches(): AsyncGenerator<Batch, void, undefined> {
    const { sort } = this.options;
    if (sort === 'none' || sort === 'path') return yield* this.#all(sort === 'path');
    const timeOf = ({ onDisk, names }: Batch): bigint | number =>
      (onDisk === undefined
        ? undefined
        : attempt(() => statSync(diskPath(onDisk + names), { bigint: true })[TIMES[sort]])) ?? Infinity;
    yield* await sorted(this.#all(false), timeOf);
  }

  /** By path, the names in each folder are in the order of their bytes. */
  async *#all(byPath: boolean): AsyncGenerator<Batch, void, undefined> {
    for (const root of this.options.roots) {
      const batches = this.#of(root);
      yield* byPath ? await sorted(batches, ({ names }) => names.replaceAll(sep, '\0')) : batches;
    }
  }

  async *#of({ typed, absolute, stats }: Operand): AsyncGenerator<Batch, void, undefined> {
    const single = { names: '', parts: [], named: true };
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
    const daemon = await daemonOf(top, this.host);
    let listed;
    try {
      listed = await daemon?.ask('grepFiles', { ...this.narrowing, filter, globPrefix });
      this.passed.files += listed?.passed.files ?? 0;
      this.passed.bytes += listed?.passed.bytes ?? 0;
      if (listed?.paths)
        for await (const slice of this.#slices(daemon!, listed)) yield { ...batch, ...slice };
    } finally {
      daemon?.close();
    }
    if (listed?.unlisted.length === 0) return;
    const { Walker } = await import('./walk.js');
    const failed = (path: string, error: unknown): void => this.failed(shown + native(path) || '.', error);
    const warn = this.options.noMessages ? () => undefined : this.host.warn;
    for await (const files of new Walker({ top, globPrefix, filter, failed, warn }).files(listed?.unlisted))
      if (files.length > 0) yield { ...batch, names: native(files.join(BETWEEN)) };
  }

  /** Many files are read by the daemon's threads, which are warm and several, while this one prints. */
  async *#slices(
    daemon: DaemonClient,
    listed: GrepFiles,
  ): AsyncGenerator<Pick<Batch, 'names' | 'parts' | 'picked'>, void, undefined> {
    const { sort, mode, quiet, maxCount } = this.options;
    const { pattern } = this.narrowing;
    if (
      !pattern ||
      sort !== 'none' ||
      quiet ||
      listed.parts.filter(({ length }) => length).length <= SLICE.files
    )
      return yield { names: native(toRaw(listed.paths)), parts: listed.parts };
    const all = listed.paths.split(BETWEEN);
    const wanted = { pattern, maxCount: mode === 'withMatch' ? 1 : Math.min(maxCount, 2 ** 31) };
    const slice = async (from: number): Promise<Pick<Batch, 'names' | 'parts' | 'picked'>> => {
      const [paths, parts] = [
        all.slice(from, from + SLICE.files),
        listed.parts.slice(from, from + SLICE.files),
      ];
      const picked = await daemon.ask('grepLines', { ...wanted, paths, parts });
      return { names: native(toRaw(paths.join(BETWEEN))), parts, picked: picked ?? [] };
    };
    const underWay = [];
    for (let from = 0; from < all.length || underWay.length > 0;) {
      for (; from < all.length && underWay.length < SLICE.ahead; from += SLICE.files)
        underWay.push(slice(from));
      yield await underWay.shift()!;
    }
  }

  /** Globs see a path as it is printed, less a leading `./` or the current folder. */
  #globPrefix(typed: string): string {
    const slashed = (path: string): string => withSeparator(path).replaceAll(sep, '/');
    const [path, here] = [slashed(typed).replace(/^(?:\.\/)+/, ''), slashed(this.host.cwd)];
    return path.startsWith(here) ? path.slice(here.length) : path;
  }
}
