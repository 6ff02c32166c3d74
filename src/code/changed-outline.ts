// The rows of `outline` with `changed`: the symbols that were added, modified or deleted since a git revision. Source
// files come before tests. Notes name the changes that no symbol holds, so that a review misses nothing.
import { byPath } from '../base/sorted-paths.js';
import { fileClass } from '../catalog/file-class.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { ScopeChanges } from '../catalog/scope-changes.js';
import { opaqueAmong } from '../git/filters.js';
import { byRepository, inGroups, isRegularFile, type OldFile } from '../git/objects.js';
import { PastGuard } from '../git/past-guard.js';
import { qualifiedName } from '../index/symbols/symbol.js';
import { symbolLanguageOf } from '../languages/index.js';
import { note, type Note } from '../notes/note.js';
import { clip } from '../text/clip.js';
import type { OutlineReply, OutlineRequest, OutlineSymbol } from './api.js';
import type { Corpus } from './corpus.js';
import { parseOldVersions } from './old-symbols.js';
import { Paging } from './paging.js';
import type { ParsedFiles } from './reading.js';
import { abridged } from './signature-change.js';
import { NO_FILE, symbolChanges, versionOf, type FileVersion, type SymbolChange } from './symbol-changes.js';

interface ChangedFile {
  path: string;
  status: string;
  /** The file's class as a number: source first, then tests and so on. */
  rank: number;
  /** The file as it is now. Undefined if it was deleted. */
  file?: FileEntry;
  old?: OldFile;
}

interface ComparedFile extends ChangedFile {
  changes: SymbolChange[];
  /** Whether a file that was there before, and still is, has changed outside its symbols too. */
  differsOutside: boolean;
}

/** How many files are compared before checking whether there are rows enough. */
const ROUND = 50;
/** No page has room for more rows than this. A very large change is compared only until the page is surely full. */
const PAGE_ROWS = 300;
/**
 * If several files give more rows than this, the members of an added or deleted type are left out, and only it is
 * listed.
 */
const UNFOLDED_ROWS = 60;
/** A signature that has not changed is cut to this length, so that a page holds more symbols. */
const SIGNATURE_CHARS = 60;
const CHANGED_SIGNATURE_CHARS = 400;
const EXAMPLES = { otherFiles: 15, renames: 5, outside: 8 };

/** Caches each file's symbol checksums. An edit replaces the FileEntry, so a cached value is never stale. */
const currentVersions = new WeakMap<FileEntry, FileVersion>();

const isCode = ({ path }: { path: string }): boolean => symbolLanguageOf(path) !== undefined;

/**
 * The paths of the deleted files, except code files that were later renamed to a secret's name and must stay hidden.
 */
async function deletedFiles(changes: ScopeChanges, allowSecrets: boolean): Promise<string[]> {
  const paths = changes.deletedPaths();
  const olds = paths.flatMap((path) => (isCode({ path }) ? (changes.oldVersionOf(path) ?? []) : []));
  const secrets = new Set<string>();
  for (const [repository, own] of byRepository(olds, (old) => old)) {
    const guard = new PastGuard(repository, { allowSecrets });
    for (const path of await guard.laterSecrets(
      own.map(({ path }) => path),
      own[0].commit,
    ))
      secrets.add(path);
  }
  return paths.filter((path) => !secrets.has(path));
}

async function changedFiles(
  { run: { scope } }: ParsedFiles,
  request: OutlineRequest,
): Promise<ChangedFile[]> {
  const changes = scope.changes!;
  const oldOf = (path: string): OldFile | undefined => {
    const old = changes.oldVersionOf(path);
    return old && isRegularFile(old) ? old : undefined;
  };
  const deleted = await deletedFiles(changes, request.allow_secrets ?? false);
  return [
    ...scope
      .files()
      .map((file) => ({ path: file.path, status: changes.statusOf(file.path)!, rank: file.rank, file })),
    ...deleted.map((path) => ({ path, status: 'deleted', rank: fileClass(path, 0) })),
  ]
    .map((each) => ({ ...each, old: oldOf(each.path) }))
    .sort((a, b) => a.rank - b.rank || byPath(a, b));
}

async function currentVersion(reading: ParsedFiles, file: FileEntry): Promise<FileVersion | undefined> {
  const record = reading.records.get(file);
  if (!record || currentVersions.has(file)) return currentVersions.get(file);
  const text = await reading.text(file);
  if (text === undefined || !record.describes(text)) return void reading.skip([file], 'unreadable');
  return currentVersions.set(file, versionOf(text, record)).get(file);
}

/** Compares some files of code. Those that cannot be are recorded in `reading`, or added to `uncompared`. */
async function compare(
  reading: ParsedFiles,
  files: ChangedFile[],
  maxDepth: number | undefined,
  uncompared: string[],
): Promise<ComparedFile[]> {
  const [oldVersions, opaque] = await Promise.all([
    parseOldVersions(
      reading.index,
      files.flatMap(({ old }) => old ?? []),
      reading.limit,
    ),
    opaqueAmong(files),
    reading.load(files.flatMap(({ file }) => file ?? [])),
  ]);
  const compared: ComparedFile[] = [];
  for (const each of files) {
    const { path, file, old } = each;
    const before = old ? oldVersions.get(old)! : NO_FILE;
    const after = file ? await currentVersion(reading, file) : NO_FILE;
    if (file && (before === 'deadline' || before === 'failed')) reading.skip([file], before);
    else if (typeof before === 'string' || opaque.has(path)) uncompared.push(path);
    else if (after) {
      const differsOutside = Boolean(file && old) && before.outside !== after.outside;
      compared.push({ ...each, changes: symbolChanges(before, after, maxDepth), differsOutside });
    }
  }
  return compared;
}

/** Leaves out the symbols that were added or deleted together with the one that encloses them. */
function withoutMembers(changes: SymbolChange[]): SymbolChange[] {
  let outer: SymbolChange | undefined;
  return changes.filter((change) => {
    const { status, symbol } = change;
    if (outer?.status === status && symbol.depth > outer.symbol.depth && symbol.line <= outer.symbol.endLine)
      return false;
    // A namespace often spans its whole file, and says nothing of what is in it.
    outer = status === 'modified' || symbol.kind === 'module' ? undefined : change;
    return true;
  });
}

/** Of two long signatures, the parameters that both have are left out, so that a page holds more symbols. */
function signaturesOf({
  symbol,
  old,
  longSignatures,
}: SymbolChange): Pick<OutlineSymbol, 'signature' | 'old_signature'> {
  const [before, after] = longSignatures ?? [(old ?? symbol).signature, symbol.signature];
  if (before === after) return { signature: clip(after, SIGNATURE_CHARS) };
  if (!longSignatures) return { signature: after, old_signature: before };
  const [old_signature, signature] = abridged(before, after).map((each) =>
    clip(each, CHANGED_SIGNATURE_CHARS),
  );
  return { signature, old_signature };
}

function toRow(path: string, change: SymbolChange): OutlineSymbol {
  const { status, symbol } = change;
  const { kind, line, endLine, depth } = symbol;
  const signatures = signaturesOf(change);
  return { name: qualifiedName(symbol), kind, path, line, end_line: endLine, depth, status, ...signatures };
}

/** The notes about what the rows do not show. `others` are the files that have no rows. */
function notesOn(all: ChangedFile[], listed: ComparedFile[], others: ChangedFile[]): Note[] {
  const sample = <Example>(items: Example[], size: number): { count: number; examples: Example[] } => ({
    count: items.length,
    examples: items.slice(0, size),
  });
  const renames = all.flatMap(({ path, old, status }) =>
    old && status === 'renamed' ? [[old.path, path]] : [],
  );
  const outside = listed.filter(({ differsOutside }) => differsOutside).map(({ path }) => path);
  // Hidden files, such as those of CI, sort first but matter least.
  const isHidden = ({ path }: ChangedFile): number => Number(/(?:^|\/)\./.test(path));
  const plain = others
    .toSorted((a, b) => isHidden(a) - isHidden(b) || a.rank - b.rank || byPath(a, b))
    .map(({ path, status }) => ({ path, status }));
  return [
    renames.length > 0 && note('renamed_files', sample(renames, EXAMPLES.renames)),
    plain.length > 0 && note('changed_without_symbols', sample(plain, EXAMPLES.otherFiles)),
    outside.length > 0 && note('changed_outside_symbols', sample(outside, EXAMPLES.outside)),
  ].filter((each) => each !== false);
}

async function changedSymbols(reading: ParsedFiles, request: OutlineRequest): Promise<OutlineReply> {
  const paging = new Paging(request, Infinity);
  const all = await changedFiles(reading, request);
  const compared: ComparedFile[] = [];
  const uncompared: string[] = [];
  let [rowsAtLeast, isCut] = [0, false];
  for (const round of inGroups(all.filter(isCode), ROUND)) {
    const isLate = performance.now() > (reading.limit.deadline ?? Infinity);
    if (isLate || (!request.unbounded && rowsAtLeast > paging.offset + PAGE_ROWS)) {
      reading.skip(
        round.flatMap(({ file }) => file ?? []),
        isLate ? 'deadline' : 'not_reached',
      );
      isCut = true;
      continue;
    }
    for (const each of await compare(reading, round, request.max_depth, uncompared)) {
      compared.push(each);
      rowsAtLeast += withoutMembers(each.changes).length;
    }
  }

  const listed = compared.filter(({ changes }) => changes.length > 0);
  const count = listed.reduce((sum, { changes }) => sum + changes.length, 0);
  const folds = all.length > 1 && !request.unbounded && count > UNFOLDED_ROWS && count > rowsAtLeast;
  const rows = listed.flatMap(({ path, rank, changes }) =>
    (folds ? withoutMembers(changes) : changes).map((change) => ({ rank, row: toRow(path, change) })),
  );

  const account = reading.account();
  const others = [
    ...all.filter((each) => !isCode(each)),
    ...compared.filter(({ changes }) => changes.length === 0),
  ];
  if (paging.offset === 0) account.notes.unshift(...notesOn(all, listed, others));
  if (folds) account.notes.push(note('members_folded'));
  if (uncompared.length > 0)
    account.notes.push(
      note('uncompared_files', { count: uncompared.length, examples: uncompared.slice(0, 3) }),
    );
  const total_exact = account.total_exact && uncompared.length === 0 && !isCut;
  const page = rows.slice(paging.offset);
  return paging.batch(
    page.map(({ row }) => row),
    { total: rows.length, ...account, total_exact },
    (_, at) => [-page[at].rank],
  );
}

export function changedOutline(corpus: Corpus, request: OutlineRequest): Promise<OutlineReply> {
  return corpus.read(request, (reading) => changedSymbols(reading, request));
}
