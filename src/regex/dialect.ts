// What the rest of the program needs to know of the regex syntax: word characters, escaping and refusals.
import type { DowserError } from '../base/errors.js';
import { note, noteError } from '../notes/note.js';

export const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
/**
 * A class of the characters of Chinese and Japanese, which are written without spaces. It includes two Japanese marks
 * that Unicode assigns to no script.
 */
export const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー〆]`;

/** Writes a character so that it is a literal to both ripgrep and JavaScript, inside a class or outside. */
export function escapeChar(code: number): string {
  const char = String.fromCodePoint(code);
  return /[\dA-Za-z]/.test(char) ? char : `\\u{${code.toString(16)}}`;
}

export function escapeText(text: string): string {
  return Array.from(text, (char) => escapeChar(char.codePointAt(0)!)).join('');
}

export function badRegex(reason: string): DowserError {
  return noteError('invalid_input', note('bad_regex', { reason }));
}

/** A regex that matches nothing. */
export const NO_TEXT = String.raw`[^\s\S]`;
