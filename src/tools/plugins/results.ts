// Reads what a plugin's functions return. Plugins are plain JavaScript, so nothing is taken on trust.
import { z } from 'zod';
import type { PromptMessage } from '../prompts/prompt.js';
import { recordReply, textReply, type ToolReply } from '../tool.js';

const extras = { annotations: z.looseObject({}).optional(), _meta: z.looseObject({}).optional() };
const located = { uri: z.string(), mimeType: z.string().optional() };

/** Strict, so that a record which merely has a `type` and a `text` among its fields stays a record. */
const content = z.union([
  z.strictObject({ type: z.literal('text'), text: z.string(), ...extras }),
  z.strictObject({ type: z.enum(['image', 'audio']), data: z.string(), mimeType: z.string(), ...extras }),
  z.looseObject({ type: z.literal('resource_link'), name: z.string(), ...located }),
  z.strictObject({
    type: z.literal('resource'),
    resource: z.union([
      z.looseObject({ ...located, text: z.string() }),
      z.looseObject({ ...located, blob: z.string() }),
    ]),
    ...extras,
  }),
]);

const reply: z.ZodType<ToolReply> = z.union([
  content.transform((part) => ({ content: [part] })),
  z
    .array(content)
    .min(1)
    .transform((parts) => ({ content: parts })),
  z.strictObject({
    content: z.array(content),
    structuredContent: z.looseObject({}).optional(),
    isError: z.boolean().optional(),
    _meta: extras._meta,
  }),
]);

const messages = z.array(z.object({ role: z.enum(['user', 'assistant']), content }));

export function toolReply(result: unknown): ToolReply {
  if (typeof result === 'string') return textReply(result);
  // What JSON cannot hold fails here, inside the gate, and not later in the transport.
  const data: unknown = JSON.parse(JSON.stringify(result ?? null));
  if (data === null) return textReply('Done.');
  if (typeof data !== 'object') return textReply(JSON.stringify(data));
  return reply.safeParse(data).data ?? recordReply(Array.isArray(data) ? { result: data } : data);
}

export function promptMessages(result: unknown): string | PromptMessage[] {
  const rendered = typeof result === 'string' ? result : messages.safeParse(result).data;
  if (rendered === undefined) throw new Error('render must return a string or a list of {role, content}.');
  return rendered;
}
