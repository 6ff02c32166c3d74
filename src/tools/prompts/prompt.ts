// The one way to declare a prompt, for Dowser's own and for plugins'.
import type { z } from 'zod';
import type { Complete } from '../resources/resource.js';
import type { Content, ToolContext } from '../tool.js';

export interface PromptMessage {
  role: 'user' | 'assistant';
  content: Content;
}

export interface Prompt<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** MCP sends every argument as a string. */
  input: Input;
  /** A string is one message from the user. */
  render(args: z.output<Input>, context: ToolContext): Promise<string | PromptMessage[]>;
  complete?: Complete<ToolContext>;
}

export function definePrompt<Input extends z.ZodObject>(prompt: Prompt<Input>): Prompt<Input> {
  return prompt;
}
