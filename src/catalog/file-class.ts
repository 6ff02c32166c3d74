// How likely a file is to be the one a reader wants, judged by its path and size alone.

export const [SOURCE, TEST, DOCS, VENDORED, GENERATED, MINIFIED] = [0, 1, 2, 3, 4, 5];
export const FILE_CLASSES = 6;

/** People rarely write a file this large: in the Linux kernel nearly all of them are register dumps. */
const GENERATED_BYTES = 1024 * 1024;
/** Compilers' sources do reach a few megabytes, so size alone says less about their languages. */
const LARGE_SOURCE = /\.(?:c|cc|cpp|ts|py|go|rs|java|cs)$/;

const MINIFIED_PATH = /[.-]min\.(?:[cm]?js|css)$|\.(?:[cm]?js|css|ts)\.map$/;
const GENERATED_PATH =
  /(?:^|\/)(?:dist|out|generated|__generated__|__snapshots__|coverage|\.next)\/|[._](?:generated|gen|pb|pb2|pb2_grpc|g|designer|bundle)\.\w+$|(?:\.lock|-lock\.json|-lock\.yaml|\.snap|go\.sum|_shipped)$/i;
const VENDORED_PATH =
  /(?:^|\/)(?:_?vendor(?:ed)?|third[_-]?party|3rd[_-]?party|node_modules|bower_components|site-packages|Pods)\//i;
/** `com/example` is a Java package. */
const DOCS_PATH =
  /(?:^|(?<!\b(?:com|org))\/)(?:docs?|documentation|examples?|samples?)\/|\.(?:md|mdx|markdown|rst|adoc)$|(?<!CMakeLists)\.txt$|(?:^|\/)(?:readme|changelog|license|copying)$/i;
const TEST_PATH =
  /(?:^|[/.])(?:[Tt]ests?|testing|__tests__|__mocks__|specs?|e2e|selftests|testdata|fixtures)\/|(?:^|\/)(?:test[_-][^/]*|conftest\.py)$|(?:[._-](?:test|tests|spec|unittest)|[a-z\d]Tests?)\.\w+$/;
/** One pass turns away the common case, a source file. */
const ANY_HINT =
  /test|spec|e2e|fixtures|__|doc|ample|vendor|party|_modules|_components|-packages|pods|dist\/|out\/|gen|coverage|\.next|min\.|map$|[._](?:pb|g\.|designer|bundle)|lock(?:$|\.[jy])|snap$|sum$|_shipped|\.(?:md|markdown|rst|txt)|readme|changelog|license|copying/i;

/** 0 for source; then tests, docs, vendored, generated and minified files, up to `FILE_CLASSES - 1`. */
export function fileClass(path: string, size: number): number {
  const large = size > GENERATED_BYTES && !LARGE_SOURCE.test(path);
  if (!ANY_HINT.test(path)) return large ? GENERATED : SOURCE;
  if (MINIFIED_PATH.test(path)) return MINIFIED;
  if (large || GENERATED_PATH.test(path)) return GENERATED;
  if (VENDORED_PATH.test(path)) return VENDORED;
  if (TEST_PATH.test(path)) return TEST;
  return DOCS_PATH.test(path) ? DOCS : SOURCE;
}
