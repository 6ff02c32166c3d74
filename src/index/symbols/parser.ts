// Parses a file's text with tree-sitter. It is slow and takes memory, so it belongs in a worker thread.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { Language, Parser, Query } from 'web-tree-sitter';
import { readCaptures } from './captures.js';
import { symbolLanguageOf, type SymbolLanguage } from './languages.js';
import { buildParsedFile } from './nesting.js';
import type { ParsedFile } from './symbol.js';

/** Ordinary code takes under a second for each megabyte. Recovery from errors can take for ever. */
const DEADLINE_MS = 10_000;

/** Why a file has no symbols. */
export type Unparsed = 'no_grammar' | 'too_slow';

const { resolve } = createRequire(import.meta.url);
const asset = (name: string): Buffer => readFileSync(resolve(`#grammars/${name}`));

let runtime: Promise<void> | undefined;
const loaded = new Map<SymbolLanguage, Promise<{ parser: Parser; query: Query }>>();

async function load({ grammar, queries }: SymbolLanguage): Promise<{ parser: Parser; query: Query }> {
  await (runtime ??= Parser.init());
  const language = await Language.load(gunzipSync(asset(`${grammar}.wasm.gz`)));
  const source = queries.map((name) => asset(`${name}.scm`).toString()).join('\n');
  return { parser: new Parser().setLanguage(language), query: new Query(language, source) };
}

/** @example (await parseText('a.py', 'class A:\n  def f(self): pass')).symbols // A, and f with the owner A */
export async function parseText(path: string, text: string): Promise<ParsedFile | Unparsed> {
  const language = symbolLanguageOf(path, text);
  if (!language) return 'no_grammar';
  if (!loaded.has(language)) loaded.set(language, load(language));
  const { parser, query } = await loaded.get(language)!;

  const deadline = performance.now() + DEADLINE_MS;
  const progressCallback = (): boolean => performance.now() > deadline;
  const tree = parser.parse(language.prepare?.(text) ?? text, null, { progressCallback });
  if (!tree) {
    // Or the next parse would go on with this one.
    parser.reset();
    return 'too_slow';
  }
  try {
    const matches = query.matches(tree.rootNode, { progressCallback });
    return progressCallback() ? 'too_slow' : buildParsedFile(text, readCaptures(matches, text), language);
  } finally {
    tree.delete();
  }
}
