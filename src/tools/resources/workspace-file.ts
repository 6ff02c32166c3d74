// A whole file of the workspace as a resource. Every read and every look at its version passes the path guard.
import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { DowserError } from '../../base/errors.js';
import { isBinary } from '../../text/binary.js';
import { attempt } from '../../workspace/real-path.js';
import type { ToolContext } from '../tool.js';
import { completePath } from './complete-path.js';
import { asContent, type Resource, type Variables } from './resource.js';

export const workspaceFile: Resource = {
  name: 'file',
  uri: 'dowser://file/{+path}',
  description: 'A file of the workspace, by its path from the root.',
  complete: (_, typed, context) => completePath(typed, context),
  version: fileVersion,
  async read({ path }, { resolve, settings, signal }) {
    const { absolute } = resolve(path);
    const stats = attempt(() => statSync(absolute));
    if (!stats?.isFile()) {
      throw new DowserError(
        'not_found',
        `${path} is not a file of the workspace. list_files finds files by name.`,
      );
    }
    if (stats.size > settings.maxFileBytes) {
      throw new DowserError(
        'limit',
        `${path} is larger than ${settings.maxFileBytes} bytes (MCP_MAX_FILE_BYTES). read_file reads it in parts.`,
      );
    }
    const bytes = await readFile(absolute, { signal });
    if (isBinary(bytes)) return asContent(bytes, (await import('mrmime')).lookup(absolute));
    const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding-lite.js');
    const encoding = getBOMEncoding(bytes) ?? 'utf-8';
    try {
      return asContent(new TextDecoder(encoding, { fatal: true }).decode(bytes));
    } catch (cause) {
      const message = `${path} is not ${encoding.toUpperCase()}. Use read_file with its encoding, such as gb18030.`;
      throw new DowserError('invalid_input', message, { cause });
    }
  },
};

/** Size and mtime can both survive an edit; the inode and ctime cannot. */
export function fileVersion({ path }: Variables, { resolve }: ToolContext): string {
  const { absolute } = resolve(path);
  const stats = attempt(() => statSync(absolute, { bigint: true }));
  return stats ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : 'missing';
}
