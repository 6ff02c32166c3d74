// What the server tells a model about choosing among its tools.
import type { Front } from '../tools/front.js';

/** Each line is given only when the tool that it is about is on offer. */
const ADVICE: Record<string, string> = {
  search_text:
    'Use search_text in place of grep or rg: it answers from an index in milliseconds and sees every finished edit. ' +
    'The default mode finds a substring; use mode "regex" for a pattern, and "ranked" when you know only some words.',
  find_code: 'When you do not know the names yet, ask find_code in plain words.',
  find_symbol:
    'For a name that you know, find_symbol gives its definition (with source: true, its code) and find_references its callers. ' +
    'Use outline before reading a long file or a new folder, then read_file with symbol.',
  list_files: 'Use list_files to find files by glob, or by a half-remembered name (query).',
  read_file:
    'Use project_tree to get your bearings, read_file for line ranges, and search_log_error for the errors in a log.',
  csv_profile:
    'Never add up a CSV by reading it: start with csv_profile, then use csv_group_sum or csv_query.',
  agent: 'Use agent to keep the plan and progress of a task that must outlast this conversation.',
  get_docs: "Use get_docs for a library's official documentation, and web_search for the rest of the web.",
};

export function instructionsFor({ registry, settings }: Front): string {
  const roots = Object.keys(settings.roots);
  const lines = Object.keys(ADVICE).filter((tool) => registry.has(tool));
  return [
    settings.clusterUrls.length > 0
      ? `Dowser serves ${roots.length > 0 ? `the local folders ${roots.join(', ')}, and ` : ''}published repositories, which list_directory lists. Each path starts with the name of one. Published ones are read-only copies.`
      : roots.length > 0
        ? `Dowser serves these folders, and each path starts with one: ${roots.join(', ')}.`
        : 'Dowser serves one workspace. Paths are relative to its root.',
    ...lines.map((tool) => ADVICE[tool]),
    'A reply that is partial or cut says so, and how to go on.',
  ].join('\n');
}
