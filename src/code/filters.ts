// Tells whether a request's arguments hide some of its rows, which changes what an empty answer means.
import type { ReferenceRequest } from './api.js';

export function isFiltered({
  subdir = '.',
  glob = [],
  changed,
  role,
}: Pick<ReferenceRequest, 'subdir' | 'glob' | 'changed' | 'role'>): boolean {
  return !/^(?:\.\/?)?$/.test(subdir) || [glob, changed, role].flat().some(Boolean);
}
