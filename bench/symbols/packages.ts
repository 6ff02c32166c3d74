// The real packages of the symbol benchmark, from npm and Debian.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { made } from '../support/folders.js';
import { timeProcess } from '../support/timing.js';

/**
 * For each language, by Ctags' name for it: the package that the queries were written against, then one that they
 * were not. Each is a source, a name and perhaps a folder.
 */
export const PACKAGES: Record<string, [string, string]> = {
  C: ['source libuv1 src', 'source jq src'],
  'C++': ['source leveldb', 'source yaml-cpp src'],
  'C#': ['source newtonsoft-json Src/Newtonsoft.Json', 'source dnlib src/DotNet/Writer'],
  Go: ['source golang-github-gin-gonic-gin', 'source golang-github-spf13-cobra'],
  Java: ['source jsoup src/main', 'source okio okio/src/main'],
  JavaScript: ['npm webpack@5.90.0 lib/util', 'npm undici@6.19.8 lib'],
  TypeScript: ['npm rxjs@7.8.1 src', 'npm @tanstack/query-core@5.59.0 src'],
  Kotlin: [
    'npm expo-modules-core@2.2.3 android/src/main/java/expo/modules/kotlin',
    'npm expo-video@2.0.5 android/src',
  ],
  PHP: ['source php-monolog src', 'source php-twig src'],
  Python: ['debian python3-flask', 'debian python3-requests'],
  Ruby: ['debian ruby-rack', 'debian ruby-sinatra'],
  Rust: ['debian librust-tokio-dev', 'debian librust-regex-syntax-dev'],
  Sh: ['npm bats@1.11.0', 'debian dracut-core'],
  Swift: ['npm expo-modules-core@2.2.3 ios', 'npm expo-video@2.0.5 ios'],
  Scala: ['source scala-xml', 'source scala-parser-combinators'],
  Lua: ['source luarocks src', 'debian lua-penlight'],
};

const run = async (cwd: string, command: string, ...args: string[]): Promise<string> =>
  (await timeProcess(command, args, { cwd, okCodes: [0] })).stdout;

/** Flags that give apt a list of source packages of its own, so that the system's settings stay as they are. */
async function aptWithSources(): Promise<string[]> {
  const flagsFor = (folder: string): string[] =>
    [
      `Dir::Etc::sourcelist=${folder}/list`,
      'Dir::Etc::sourceparts=-',
      `Dir::State::lists=${folder}`,
      `Dir::Cache=${folder}`,
    ].flatMap((option) => ['-o', option]);
  return flagsFor(
    await made('apt-sources', async (folder) => {
      const mirrors = await run(
        folder,
        'apt-get',
        'indextargets',
        '--format',
        '$(REPO_URI)',
        'Codename: bookworm',
        'Origin: Debian',
      );
      const lists = join(folder, 'list');
      writeFileSync(lists, `deb-src ${mirrors.split('\n')[0]} bookworm main\n`);
      mkdirSync(join(folder, 'partial'));
      await run(folder, 'apt-get', ...flagsFor(folder), '-o', 'APT::Get::List-Cleanup=false', 'update');
    }),
  );
}

export function fetchPackage(spec: string): Promise<string> {
  const [source, name, inner = ''] = spec.split(' ');
  return made(`symbols-${spec.replace(/\W+/g, '-')}`, async (folder) => {
    const scratch = `${folder}.download`;
    const unpacked = join(scratch, 'unpacked');
    rmSync(scratch, { recursive: true, force: true });
    mkdirSync(unpacked, { recursive: true });
    if (source === 'npm') await run(scratch, 'npm', 'pack', '--ignore-scripts', name);
    else if (source === 'debian') await run(scratch, 'apt-get', 'download', name);
    else {
      // It fails when a mirror lacks Debian's own patches, which are not needed.
      const args = [...(await aptWithSources()), 'source', '--download-only', name];
      await timeProcess('apt-get', args, { cwd: scratch, okCodes: [0, 100] });
    }
    const archive = readdirSync(scratch).find((file) => /\.(?:tgz|deb|orig\.tar\.\w+)$/.test(file));
    if (!archive) throw new Error(`${name} could not be downloaded.`);
    if (source === 'debian') await run(scratch, 'dpkg-deb', '-x', archive, unpacked);
    else await run(scratch, 'tar', '-xf', archive, '--strip-components=1', '-C', unpacked);
    cpSync(join(unpacked, inner), folder, { recursive: true, verbatimSymlinks: true });
    rmSync(scratch, { recursive: true });
  });
}

/** At most `count` items, evenly spread. */
export function sample<Item>(items: readonly Item[], count: number): Item[] {
  const stride = Math.max(1, items.length / count);
  return Array.from({ length: Math.min(count, items.length) }, (_, at) => items[Math.floor(at * stride)]);
}
