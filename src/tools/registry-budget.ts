// The last resort for the reply budget. Tools page their own replies; this catches what slips through.
import { REPLY_CHARS } from '../base/call.js';
import { codePointBoundary } from '../text/clip.js';
import type { Content, ToolReply } from './tool.js';

const CUT = `\n[Cut: the reply passed ${REPLY_CHARS} characters and the rest is missing. Ask for less at a time.]`;

export function withinBudget(reply: ToolReply): ToolReply {
  const { structuredContent, ...plain } = reply;
  const json = structuredContent ? JSON.stringify(structuredContent) : '';
  const length = reply.content.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
  if (length < REPLY_CHARS && json.length < REPLY_CHARS) return reply;
  // Data cannot be cut without looking whole. Clients that get none show the text, which can say so.
  const content: Content[] = length > 0 ? plain.content : [...plain.content, { type: 'text', text: json }];
  return { ...plain, content: length > 0 && length < REPLY_CHARS ? content : cut(content) };
}

function cut(content: Content[]): Content[] {
  const kept: Content[] = [];
  let room = REPLY_CHARS - CUT.length - 1;
  for (const part of content) {
    if (part.type === 'text' && part.text.length > room) {
      return [...kept, { type: 'text', text: part.text.slice(0, codePointBoundary(part.text, room)) + CUT }];
    }
    if (part.type === 'text') room -= part.text.length;
    kept.push(part);
  }
  return kept;
}
