// Dowser's own resources. Each is offered only with the tool that shows the same thing.
import type { Registry } from '../registry.js';
import { callForText } from '../call-for-text.js';
import { completePath, CSV_FILES } from './complete-path.js';
import { asContent, type Resource } from './resource.js';
import { fileVersion, workspaceFile } from './workspace-file.js';

const JSON_TYPE = 'application/json';

const status: Resource = {
  name: 'status',
  uri: 'dowser://status',
  description: 'The state of the index, the watcher and the daemon.',
  mimeType: JSON_TYPE,
  read: async (_, context) => asContent(await callForText(context, 'workspace_info', {}), JSON_TYPE),
  async version(_, { engine, signal }) {
    const { file_count, index, watcher } = await engine.call('info', {}, { signal });
    return [file_count, index.state, index.ranked_state, watcher.state];
  },
};

const csvProfile: Resource = {
  name: 'csv-profile',
  uri: 'dowser://csv-profile/{+path}',
  description: "A CSV file's columns, row count and statistics.",
  mimeType: JSON_TYPE,
  read: async ({ path }, context) =>
    asContent(await callForText(context, 'csv_profile', { file_path: path }), JSON_TYPE),
  complete: (_, typed, context) => completePath(typed, context, CSV_FILES),
  version: fileVersion,
};

export function builtInResources(registry: Registry): Resource[] {
  const byTool = { read_file: workspaceFile, workspace_info: status, csv_profile: csvProfile };
  return Object.entries(byTool).flatMap(([tool, resource]) => (registry.has(tool) ? [resource] : []));
}
