// Which files hold secrets, judged by their path.

/** `path` is relative to the root, with `/`. Called for every file of a walk, so it must be cheap. */
export function isSecret(path: string): boolean {
  return /(?:^|\/)(?:\.env|\.npmrc|\.netrc)$/i.test(path);
}
