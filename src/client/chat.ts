// A conversation in which a model uses tools. It knows nothing of terminals, transports or HTTP.
import type {
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
  ChatCompletionMessageToolCall,
} from 'openai/resources/chat/completions';
import { REPLY_BYTES } from '../base/budget.js';
import { DowserError, messageOf } from '../base/errors.js';
import { clip, headWithin } from '../text/clip.js';
import type { Model } from './chat-model.js';

/** The longest function name that OpenAI's API takes. */
const NAME_CHARS = 64;

interface ChatTool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: { readOnlyHint?: boolean };
}

interface ChatToolReply {
  content?: { type: string; text?: string; uri?: string; resource?: object }[];
  structuredContent?: unknown;
  isError?: boolean;
}

type Args = Record<string, unknown>;

export interface ChatOptions {
  model: Model;
  instructions: string;
  tools: ChatTool[];
  callTool: (name: string, args: Args, signal: AbortSignal) => Promise<ChatToolReply>;
  /** How many replies with tool calls one question may take. */
  maxRounds: number;
  /** Asked before each tool that is not marked read-only. */
  confirm: (name: string, args: Args) => Promise<boolean>;
  /** Told of each call, each failure, and what the model says on the way. */
  show: (line: string) => void;
}

export class Chat {
  #history: ChatCompletionMessageParam[] = [];
  /** By the name that the model sees. */
  readonly #tools = new Map<string, ChatTool>();

  constructor(private readonly options: ChatOptions) {
    for (const tool of options.tools) {
      const base = tool.name.replace(/[^\w-]/g, '_').slice(0, NAME_CHARS);
      let name = base;
      for (let n = 2; this.#tools.has(name); n++) name = `${base.slice(0, NAME_CHARS - 6)}_${n}`;
      this.#tools.set(name, tool);
    }
  }

  forget(): void {
    this.#history = [];
  }

  /** The model's answer. Rounds that ran tools stay in the history even if a later one fails. */
  async ask(question: string, signal: AbortSignal): Promise<string> {
    const { model, instructions, maxRounds, show } = this.options;
    const functions = [...this.#tools].map(([name, tool]) => asFunction(name, tool));
    let pending: ChatCompletionMessageParam[] = [{ role: 'user', content: question }];
    for (let round = 0; ; round++) {
      const messages = [{ role: 'system' as const, content: instructions }, ...this.#history, ...pending];
      const { message, finish_reason } = await model(messages, functions, signal);
      const calls = message.tool_calls ?? [];
      const said = textOf(message.content);
      if (calls.length === 0) {
        const answer = finalAnswer(said || message.refusal, finish_reason);
        // Some services send an empty `tool_calls`, and others refuse to be sent one.
        this.#history.push(...pending, { ...message, content: answer, tool_calls: undefined });
        return answer;
      }
      if (round === maxRounds) {
        throw new DowserError(
          'limit',
          `The model still wanted tools after ${maxRounds} rounds. Ask it to go on, or raise --max-rounds.`,
        );
      }
      if (said) show(said);
      // The message goes back whole: DeepSeek insists on seeing its `reasoning_content` again.
      pending.push(message);
      for (const call of calls) {
        pending.push({ role: 'tool', tool_call_id: call.id, content: await this.#answer(call, signal) });
      }
      this.#history.push(...pending);
      pending = [];
    }
  }

  /** Never fails: a call without an answer would make the service refuse the rest of the conversation. */
  async #answer(call: ChatCompletionMessageToolCall, signal: AbortSignal): Promise<string> {
    const { callTool, confirm, show } = this.options;
    const { name, arguments: given } =
      call.type === 'custom' ? { name: call.custom.name, arguments: call.custom.input } : call.function;
    // Mistral's API allows an object here.
    const json = typeof given === 'string' ? given : JSON.stringify(given ?? {});
    try {
      signal.throwIfAborted();
      const tool = this.#tools.get(name);
      show(`→ ${tool?.name ?? name} ${clip(json, 300)}`);
      if (!tool) throw new Error(`There is no such tool. Use one of: ${[...this.#tools.keys()].join(', ')}.`);
      const args = parseArguments(json);
      if (tool.annotations?.readOnlyHint !== true && !(await confirm(tool.name, args))) {
        throw new Error('The user did not allow this call, so it was not run.');
      }
      const reply = await callTool(tool.name, args, signal);
      if (reply.isError) throw new Error(replyText(reply));
      return replyText(reply);
    } catch (error) {
      show(`  failed: ${clip(messageOf(error).split('\n')[0], 300)}`);
      return `Error: ${messageOf(error)}`;
    }
  }
}

function asFunction(name: string, { description, inputSchema }: ChatTool): ChatCompletionFunctionTool {
  return {
    type: 'function',
    function: { name, description, parameters: { properties: {}, ...inputSchema } },
  };
}

function parseArguments(json: string): Args {
  let args: unknown;
  try {
    args = JSON.parse(json.trim() || '{}');
  } catch (error) {
    throw new Error(`The arguments are not valid JSON (${messageOf(error)}). Call again.`, { cause: error });
  }
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) return args as Args;
  throw new Error('The arguments must be a JSON object. Call again.');
}

/** A tool message holds text only. */
function replyText({ content = [], structuredContent }: ChatToolReply): string {
  const parts = content.map(
    ({ type, text, uri, resource }) =>
      text ?? uri ?? (resource && 'text' in resource ? String(resource.text) : `[${type} left out]`),
  );
  const text = parts.join('\n') || JSON.stringify(structuredContent ?? {});
  const head = headWithin(text, REPLY_BYTES);
  return head === text ? text : `${head}…\n[Cut here. Ask the tool for less.]`;
}

/** Some services send a list of parts, with the model's thinking among them. */
function textOf(content: string | { type?: string; text?: string; refusal?: string }[] | null): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content
    .map(({ type = '', text, refusal }) => (/think|reason/.test(type) ? '' : (text ?? refusal ?? '')))
    .join('');
}

function finalAnswer(text: string | null | undefined, finish: string | null): string {
  if (!text)
    throw new DowserError('unavailable', `The model gave no answer (finish reason: ${finish}). Ask again.`);
  const stoppedEarly = ['length', 'content_filter', 'insufficient_system_resource'].includes(finish ?? '');
  return stoppedEarly ? `${text}\n[The answer was cut short: ${finish}]` : text;
}
