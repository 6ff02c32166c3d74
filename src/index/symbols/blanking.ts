// Overwrites with spaces what a grammar cannot read. Offsets and lines stay as they were.

const r = String.raw;
const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

const ARGUMENTS = r`\((?:[^()\n]|\([^()\n]*\))*\)`;
const CAPITALS = r`[A-Z_][A-Z\d_]{2,}\b`;

/** Macros that stand where C has no place for a name. Without the preprocessor, only their look gives them away. */
const ANNOTATION = new RegExp(
  [
    // A directive is matched only to be kept.
    r`^([ \t]*#[ \t]*\w+[ \t]*\w*)`,
    // `int __init probe(`, `char __user *to`, but not the types `__u32` and `__kernel_size_t`.
    r`\b(?=__[a-z])(?<!(?:struct|union|enum)\s)\w+(?<!\d|_t|__)(?=\s+[\w*])`,
    r`\b__(?:acquires|releases|must_hold|printf|scanf|aligned|section|alloc_size)${ARGUMENTS}`,
    r`\b(?:__(?:\w*initdata|\w*initconst|read_mostly|ro_after_init|packed|\w+_unused|\w*cacheline\w+)|asmlinkage|noinline\w*|notrace|noinstr)\b`,
    // `class EXPORT Name {`
    r`\b(?=[A-Z_])(?<=\b(?:class|struct) )${CAPITALS}(?:${ARGUMENTS})?(?= +(?!final\b)\w+\s*(?:final\b|[:{]))`,
    // `PUBLIC int run(`
    r`^[ \t]*${CAPITALS}(?=\s+(?:const|static|inline|void|int|bool|char|unsigned|struct|auto|explicit|virtual)\b)`,
    r`\b(?:(?:[A-Z\d_]+_)(?:API|EXPORT|EXTERN|INLINE|CONSTEXPR\d*|NODISCARD|NOEXCEPT|NORETURN|OVERRIDE)|\w*(?:BEGIN|END)_(?:NAMESPACE|DECLS)\w*|\w*NAMESPACE_(?:BEGIN|END)|Q_OBJECT|WINAPI|[A-Z]{2,}CALL)\b(?!\s*[(,=])`,
    // `void lock() REQUIRES(mutex) {`, `int count GUARDED_BY(mutex);`
    r`\b(?=[A-Z_])(?<=\)(?: const)?\s{1,12})${CAPITALS}(?:${ARGUMENTS})?(?=\s*\{)`,
    r`\b[A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)${ARGUMENTS}`,
  ].join('|'),
  'gm',
);

export function blankAnnotations(text: string): string {
  return text.replace(ANNOTATION, (found, directive?: string) => directive ?? blank(found));
}

/** Keeps only the scripts of a Vue or Svelte component. */
export function blankMarkup(text: string): string {
  return text.replace(/(?:^|<\/script>)[^]*?(?:<script\b(?:"[^"]*"|[^>"])*>|$)/g, blank);
}

const RUST_ITEM =
  /^\s*(?:pub\b|(?:async |unsafe )*(?:fn|struct|enum|impl|trait|mod|use|static|const|type)\b)/m;

/**
 * Unwraps Rust's `cfg_net! { pub fn bind() {} }`, whose content the grammar takes for bare tokens.
 * The closing brace is the next line with the opening line's indentation.
 */
export function blankItemMacros(text: string): string {
  return text.replace(
    /^( *)([\w:]+! ?\{)(\r?\n(?:\1[ \t].*\r?\n|\r?\n)+\1)\}/gm,
    (found, indent: string, opening: string, content: string) =>
      RUST_ITEM.test(content) && !opening.startsWith('quote')
        ? `${indent}${blank(opening)}${blankItemMacros(content)} `
        : found,
  );
}
