// Reads a whole file of the workspace for a resource: as text if it is text, and else as bytes.
import { DowserError } from '../../base/errors.js';
import { decoderFor, fileEncoding } from '../../text/codec.js';
import { imageType } from '../../files/read/image-type.js';
import { readWhole, withFile } from '../../workspace/open-file.js';
import { existingPath } from '../files/existing.js';
import type { ToolContext } from '../tool.js';
import { asContent, type ResourceContent } from './resource.js';

export async function readFileResource(path: string, context: ToolContext): Promise<ResourceContent> {
  const bytes = await withFile(await existingPath(context, path), (file) =>
    readWhole(file, context.settings.maxFileBytes, 'read_file reads it in parts.'),
  );
  const image = imageType(bytes);
  const encoding = fileEncoding(bytes, undefined);
  if (image || !encoding) return asContent(bytes, image);
  try {
    return asContent(decoderFor(encoding, undefined).decode(bytes));
  } catch (cause) {
    const message = `${path} is not ${encoding.toUpperCase()}. Use read_file with its encoding, such as gb18030.`;
    throw new DowserError('invalid_input', message, { cause });
  }
}
