// The last resort for the reply budget. Tools page their own replies; this catches what slips through.
import { jsonBytes, REPLY_BYTES } from '../base/budget.js';
import { headWithin } from '../text/clip.js';
import type { Content, ToolReply } from './tool.js';

const CUT = `\n[Cut: the reply passed ${REPLY_BYTES} bytes and the rest is missing. Ask for less at a time.]`;

export function withinBudget(reply: ToolReply): ToolReply {
  if (textBytes(...reply.content) <= REPLY_BYTES && jsonBytes(reply.structuredContent ?? {}) <= REPLY_BYTES)
    return reply;
  // Data cannot be cut without looking whole. Clients that get none show the text, which can say so.
  const plain = asText(reply);
  return textBytes(...plain.content) <= REPLY_BYTES ? plain : { ...plain, content: cut(plain.content) };
}

/** The reply without `structuredContent`, whose JSON stands in where there is no text. */
export function asText({ structuredContent, ...plain }: ToolReply): ToolReply {
  if (!structuredContent || textBytes(...plain.content) > 0) return plain;
  return { ...plain, content: [...plain.content, { type: 'text', text: JSON.stringify(structuredContent) }] };
}

function textBytes(...parts: Content[]): number {
  return parts.reduce((sum, part) => sum + (part.type === 'text' ? Buffer.byteLength(part.text) : 0), 0);
}

function cut(content: Content[]): Content[] {
  const kept: Content[] = [];
  let room = REPLY_BYTES - CUT.length - 1;
  for (const part of content) {
    if (part.type === 'text' && textBytes(part) > room) {
      return [...kept, { type: 'text', text: headWithin(part.text, room) + CUT }];
    }
    room -= textBytes(part);
    kept.push(part);
  }
  return kept;
}
