// The engine's methods for symbols.
import type { CallOptions, Handlers } from '../base/call.js';
import type { Catalog } from '../catalog/catalog.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { Indexes } from '../index/indexes.js';
import type { Account } from '../search/page/coverage.js';
import type { Search } from '../search/search.js';
import type { SearchRun } from '../search/verify/run.js';
import type { CodeMethods, CodeRequest } from './api.js';
import { findReferences } from './find-references.js';
import { definitionsOf, findSymbol } from './find-symbol.js';
import { outline } from './outline.js';
import { findCode } from './questions/find-code.js';
import { parseQuestion } from './questions/question.js';
import { ParsedFiles } from './reading.js';

/** Where the files come from: a workspace, or some that a cluster offered. */
export interface CodeSource {
  read: <Result>(
    request: CodeRequest,
    call: CallOptions,
    work: (reading: ParsedFiles) => Promise<Result>,
  ) => Promise<Result>;
  account: Search['account'];
  /** All of them, whatever the scope. */
  files: (reading: ParsedFiles) => readonly FileEntry[];
}

export function createCodeHandlers(
  catalog: Catalog,
  indexes: Indexes,
  search: Search,
): Handlers<CodeMethods> {
  return codeHandlersOver({
    async read(request, { signal }, work) {
      await indexes.loadSymbols();
      return indexes.scheduler.during(
        search.run(request, signal, (run) => work(new ParsedFiles(indexes.symbols, run))),
      );
    },
    account: (run, request) => search.account(run, request),
    files: () => catalog.files.sorted(),
  });
}

export function codeHandlersOver(source: CodeSource): Handlers<CodeMethods> {
  const { read } = source;
  return {
    findSymbol: (request, call) => read(request, call, (reading) => findSymbol(reading, request)),
    async findReferences(request, call) {
      // The definitions may lie outside the scope.
      const { name, base, timeout_ms } = request;
      const definitions = await read({ base, timeout_ms }, call, (reading) => definitionsOf(reading, name));
      return read(request, call, (reading) => findReferences(reading, definitions, request));
    },
    async findCode(request, call) {
      const question = parseQuestion(request.question);
      const account = (run: SearchRun): Account =>
        source.account(run, { ...request, keyword: request.question });
      return read(request, call, (reading) =>
        findCode(reading, question, request, () => account(reading.run)),
      );
    },
    outline: (request, call) =>
      read(request, call, (reading) => outline(reading, () => source.files(reading), request)),
  };
}
