// Finds files by a half-remembered name.
import type { CatalogFile } from '../service.js';

export function matchNames(files: readonly CatalogFile[], query: string): readonly CatalogFile[] {
  return files.filter((file) => file.path.toLowerCase().includes(query.toLowerCase()));
}
