// The functions that analysts expect and SQLite lacks.
import type Database from 'better-sqlite3';
import { DowserError, messageOf } from '../../base/errors.js';

/** Welford's method, which does not lose a small spread among large values. */
interface Moments {
  count: number;
  mean: number;
  scatter: number;
}

const PURE = { deterministic: true, safeIntegers: true };

/** As SQLite spells a value, which gives every REAL a fraction. */
function textOf(value: unknown): string {
  return typeof value === 'number' && Number.isSafeInteger(value) ? value.toFixed(1) : String(value);
}

export function addFunctions(db: Database.Database): void {
  const stepper = (direction: 1 | -1) => (moments: Moments, value: unknown) => {
    if (typeof value !== 'number') return moments;
    moments.count += direction;
    if (moments.count === 0) return { count: 0, mean: 0, scatter: 0 };
    const before = value - moments.mean;
    moments.mean += (direction * before) / moments.count;
    moments.scatter += direction * before * (value - moments.mean);
    return moments;
  };
  for (const [name, freedom] of Object.entries({ stddev: 1, stddev_samp: 1, stddev_pop: 0 })) {
    db.aggregate<Moments>(name, {
      start: () => ({ count: 0, mean: 0, scatter: 0 }),
      step: stepper(1),
      inverse: stepper(-1),
      result: ({ count, scatter }) =>
        count > freedom ? Math.sqrt(Math.max(0, scatter) / (count - freedom)) : null,
      deterministic: true,
    });
  }
  let last: { pattern: unknown; regex: RegExp } | undefined;
  // `x REGEXP y` calls regexp(y, x).
  db.function('regexp', PURE, (pattern: unknown, value: unknown) => {
    if (pattern === null || value === null) return null;
    if (last?.pattern !== pattern) last = { pattern, regex: regexOf(textOf(pattern)) };
    return BigInt(last!.regex.test(textOf(value)));
  });
}

/** Not for a user's database, whose indexes on `lower(x)` were built with SQLite's own, which knows only ASCII. */
export function addUnicodeCase(db: Database.Database): void {
  db.function('lower', PURE, (value: unknown) => (value === null ? null : textOf(value).toLowerCase()));
  db.function('upper', PURE, (value: unknown) => (value === null ? null : textOf(value).toUpperCase()));
}

function regexOf(pattern: string): RegExp {
  const [source, flags] = pattern.startsWith('(?i)') ? [pattern.slice(4), 'i'] : [pattern, ''];
  try {
    // Unicode mode refuses the needless escapes that other engines allow, such as `\-`.
    return new RegExp(source, /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(source) ? `${flags}u` : flags);
  } catch (cause) {
    throw new DowserError('invalid_input', `REGEXP: ${messageOf(cause)}. It takes JavaScript's syntax.`, {
      cause,
    });
  }
}
