// The last resort for the reply budget. Tools page their own replies; this catches what slips through.
import { REPLY_BYTES } from '../base/budget.js';
import { headWithin } from '../text/clip.js';
import type { Content, ToolReply } from './tool.js';

const CUT = `\n[Cut: the reply passed ${REPLY_BYTES} bytes and the rest is missing. Ask for less at a time.]`;

export function withinBudget(reply: ToolReply): ToolReply {
  const { structuredContent, ...plain } = reply;
  const json = structuredContent ? JSON.stringify(structuredContent) : '';
  const length = reply.content.reduce((sum, part) => sum + textBytes(part), 0);
  if (length <= REPLY_BYTES && Buffer.byteLength(json) <= REPLY_BYTES) return reply;
  // Data cannot be cut without looking whole. Clients that get none show the text, which can say so.
  const content: Content[] = length > 0 ? plain.content : [...plain.content, { type: 'text', text: json }];
  return { ...plain, content: length > 0 && length <= REPLY_BYTES ? content : cut(content) };
}

function textBytes(part: Content): number {
  return part.type === 'text' ? Buffer.byteLength(part.text) : 0;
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
