// Describes the project in a folder from its README, its manifests and its list of files. Nothing is inferred: a Rust
// crate gets `cargo test` only if one of its files says so.
import { basename } from 'node:path';
import { depthOf, parentOf } from '../../base/sorted-paths.js';
import { SOURCE, TEST } from '../../catalog/file-class.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import { symbolLanguageOf } from '../../languages/index.js';
import { readIntroduction } from '../../markdown/introduction.js';
import { clip } from '../../text/clip.js';
import type { CodeList, CodeRequest, ProjectFacts } from '../api.js';
import type { Corpus } from '../corpus.js';
import type { ParsedFiles } from '../reading.js';
import { commandsAmong, COMMAND_FILES } from './commands.js';
import { manifestReader, type Statements } from './manifests.js';

/** If more published repositories than this are in scope, none is described, and the caller should name one. */
const MAX_PROJECTS = 8;
const MAX_MANIFESTS = 4;
const MAX_PACKAGES = 12;
const MAX_LANGUAGES = 4;
const MAX_ITEMS = 6;
const PURPOSE_CHARS = 320;
const ITEM_CHARS = 80;
const README = /^readme(?:[._-][\w-]+)?(?:\.(?:md|markdown|mdx|rst|txt|adoc))?$/i;

/** At most `max` items, and then how many more there are. */
function listOf(items: readonly string[] = [], max = MAX_ITEMS, count = items.length): string[] | undefined {
  const shown = items.slice(0, max).map((item) => clip(item, ITEM_CHARS));
  if (count > max) shown.push(`and ${count - max} more`);
  return shown.length > 0 ? shown : undefined;
}

function factsOf(path: string, { name, purpose, entryPoints, commands }: Statements): ProjectFacts[] {
  const facts = {
    name: name && clip(name, ITEM_CHARS),
    purpose: purpose && clip(purpose.replace(/\s+/g, ' ').trim(), PURPOSE_CHARS),
    entry_points: listOf([...new Set(entryPoints)]),
    commands: listOf([...new Set(commands)]),
  };
  const stated = Object.entries(facts).filter(([, value]) => value);
  return stated.length > 0 ? [{ path, ...Object.fromEntries(stated) }] : [];
}

/** The languages that have at least a fiftieth of the bytes of source and tests, the largest first. */
function languagesOf(files: readonly FileEntry[]): string[] | undefined {
  const bytes = new Map<string, number>();
  for (const { path, size, rank } of files) {
    const language = rank <= TEST && symbolLanguageOf(path);
    if (language) bytes.set(language.name, (bytes.get(language.name) ?? 0) + size);
  }
  const total = [...bytes.values()].reduce((sum, size) => sum + size, 0);
  const main = [...bytes].filter(([, size]) => size > total / 50).sort((a, b) => b[1] - a[1]);
  return listOf(
    main.map(([name, size]) => `${name} ${Math.round((100 * size) / total)}%`),
    MAX_LANGUAGES,
  );
}

class Project {
  /** The files in the project's folder itself, by their names. */
  readonly #top = new Map<string, FileEntry>();
  readonly #below: FileEntry[];

  constructor(
    private readonly files: ParsedFiles,
    /** The project's folder, with no slash at its end. */
    private readonly folder: string,
  ) {
    const prefix = folder && `${folder}/`;
    this.#below = files.run.scope.files().filter(({ path }) => path.startsWith(prefix));
    for (const file of this.#below)
      if (!file.path.includes('/', prefix.length)) this.#top.set(basename(file.path), file);
  }

  get hasManifest(): boolean {
    return [...this.#top.keys()].some(manifestReader);
  }

  /** A manifest that cannot be parsed says nothing. Reporting it is the job of the project's own build. */
  async #readManifest(file: FileEntry): Promise<Statements> {
    const text = (await this.files.text(file)) ?? '';
    try {
      return manifestReader(basename(file.path))!(text, [...this.#top.keys()]);
    } catch {
      return {};
    }
  }

  async #readme(): Promise<ProjectFacts[]> {
    // The shortest name is that of the main README, and the longer ones are translations.
    const [name] = [...this.#top.keys()]
      .filter((each) => README.test(each))
      .sort((a, b) => a.length - b.length);
    const file = this.#top.get(name);
    if (!file) return [];
    const { title, opening, codeLines } = readIntroduction((await this.files.text(file)) ?? '');
    return factsOf(file.path, { name: title, purpose: opening, commands: commandsAmong(codeLines) });
  }

  async #manifests(): Promise<ProjectFacts[]> {
    const facts: ProjectFacts[] = [];
    for (const [name, file] of this.#top) {
      if (facts.length === MAX_MANIFESTS) break;
      const commandsIn = COMMAND_FILES.get(name.toLowerCase());
      if (manifestReader(name)) facts.push(...factsOf(file.path, await this.#readManifest(file)));
      else if (commandsIn)
        facts.push(...factsOf(file.path, { commands: commandsIn((await this.files.text(file)) ?? '') }));
    }
    return facts;
  }

  async #packages(): Promise<string[] | undefined> {
    const byFolder = new Map<string, FileEntry>();
    for (const file of this.#below) {
      const name = basename(file.path);
      // CMake has a CMakeLists.txt in every folder, so that file does not mark a package.
      if (file.rank === SOURCE && manifestReader(name) && name !== 'CMakeLists.txt')
        byFolder.set(parentOf(file.path), file);
    }
    byFolder.delete(this.folder);
    const shown = [...byFolder].sort(([a], [b]) => depthOf(a) - depthOf(b)).slice(0, MAX_PACKAGES);
    const labels = shown.map(async ([folder, file]) => {
      const { name } = await this.#readManifest(file);
      const relative = folder.slice(this.folder ? this.folder.length + 1 : 0);
      return name && name !== basename(folder) ? `${relative} (${name})` : relative;
    });
    return listOf(await Promise.all(labels), MAX_PACKAGES, byFolder.size);
  }

  async describe(): Promise<ProjectFacts[]> {
    const stated = [...(await this.#readme()), ...(await this.#manifests())];
    const [languages, packages] = [languagesOf(this.#below), await this.#packages()];
    if (stated.length === 0 && !packages) return [];
    const ofFolder = { path: this.folder, ...(languages && { languages }), ...(packages && { packages }) };
    return languages || packages ? [...stated, ofFolder] : stated;
  }
}

/** Describes each repository in scope. A folder inside one is described only if it has a manifest of its own. */
export async function describeProjects(
  corpus: Corpus,
  request: CodeRequest,
): Promise<CodeList<ProjectFacts>> {
  const { subdir, repositories } = await corpus.read(request, (files) =>
    Promise.resolve({ subdir: files.run.scope.subdir, repositories: corpus.repositoriesIn(files, request) }),
  );
  const described: ProjectFacts[][] = [];
  for (const { path } of repositories.length > MAX_PROJECTS ? [] : repositories)
    described.push(
      await corpus.readRepository(request, path, async (files) => {
        const root = files.run.scope.subdir;
        const folder = subdir.length > root.length ? subdir : root;
        const project = new Project(files, folder);
        return folder === root || project.hasManifest ? project.describe() : [];
      }),
    );
  // Among several projects, every README comes before any manifest, so that each gets some of the room.
  const rows = described.flatMap((facts) => facts.map((row, rank) => ({ row, rank })));
  rows.sort((a, b) => a.rank - b.rank);
  return {
    result: rows.map(({ row }) => row),
    ...(request.sort_keys && { sort_keys: rows.map(({ rank }) => [-rank]) }),
    total: rows.length,
    total_exact: true,
    notes: [],
  };
}
