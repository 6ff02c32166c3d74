// `dowser chat` against a scripted endpoint on loopback and the real server.
import { afterAll, describe, expect, test, vi } from 'vitest';
import { openModel } from '../../src/client/chat-model.js';
import { Chat, type ChatOptions } from '../../src/client/chat.js';
import { MockService, type MockReply } from '../support/mock-service.js';
import { Dowser, MAIN } from '../support/server.js';

const KEY = 'sk-very-secret';
const endpoint = await MockService.start();
const dowser = new Dowser({ 'src/pool.ts': 'const size = 4; // 线程池\n' });
afterAll(() => Promise.all([endpoint.close(), dowser.close()]));

const completion = (message: object, finish_reason: string): MockReply => ({
  body: { choices: [{ index: 0, finish_reason, message: { role: 'assistant', content: null, ...message } }] },
});
const says = (content: string, finish = 'stop') => completion({ content }, finish);
const calls = (...list: [name: string, args: object | string][]) =>
  completion(
    {
      reasoning_content: 'Thinking.',
      tool_calls: list.map(([name, args], index) => ({
        id: `call_${index}`,
        type: 'function',
        function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
      })),
    },
    'tool_calls',
  );
const lastMessages = () => endpoint.requests.at(-1)!.json.messages;
const sent = (role: string) =>
  lastMessages().flatMap((message: any) => (message.role === role ? message.content : []));

describe('the command', () => {
  const env = { OPENAI_BASE_URL: `${endpoint.url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'scripted' };
  const chat = (args: string[], input = '') => dowser.cli(['chat', ...args], { env, input });

  test('answers one question with two tools, showing each call', async () => {
    endpoint.answer(
      calls(['search_text', { keyword: '线程池' }]),
      calls(['read_file', { file_path: 'src/pool.ts' }]),
      says('Four.'),
    );
    const { code, stdout, stderr } = await chat(['How', 'large?']);
    expect([code, stdout]).toEqual([0, 'Four.\n']);
    expect(stderr).toMatch(/→ search_text \{"keyword":"线程池"\}\n→ read_file/);
    const [{ url, headers, json }] = endpoint.requests;
    expect([url.pathname, headers.authorization, json.model]).toEqual([
      '/v1/chat/completions',
      `Bearer ${KEY}`,
      'scripted',
    ]);
    expect(
      json.tools.find((tool: any) => tool.function.name === 'search_text').function.parameters.required,
    ).toEqual(['keyword']);
    expect(lastMessages()).toMatchObject([
      { role: 'system' },
      { role: 'user', content: 'How large?' },
      { role: 'assistant', reasoning_content: 'Thinking.' },
      { role: 'tool', tool_call_id: 'call_0', content: expect.stringContaining('src/pool.ts') },
      { role: 'assistant' },
      { role: 'tool', content: expect.stringContaining('const size = 4') },
    ]);
  });

  test('shows a reply that is a list of parts, and sends the reasoning effort that is set', async () => {
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: 'Four' },
      { type: 'text', text: '.' },
    ];
    const call = { id: 'c', function: { name: 'read_file', arguments: { file_path: 'src/pool.ts' } } };
    endpoint.answer(
      completion({ content, tool_calls: [call] }, 'tool_calls'),
      completion({ content }, 'stop'),
    );
    const result = await dowser.cli(['chat', 'How large?'], {
      env: { ...env, OPENAI_REASONING_EFFORT: 'none' },
    });
    expect(result).toMatchObject({ code: 0, stdout: 'Four.\n' });
    expect(sent('tool')).toEqual([expect.stringContaining('size = 4')]);
    expect(endpoint.requests[0].json.reasoning_effort).toBe('none');
  });

  test.each([
    [{ error: { code: 402, message: 'Buy credits' } }, /Buy credits.*no balance/],
    [{ error: 'Model is loading' }, /Model is loading/],
    [
      { choices: [{ message: { content: 'Fo' }, error: { code: 502, message: 'Provider left' } }] },
      /Provider left/,
    ],
  ])("gives the service's own message for HTTP 200 with %j", async (body, message) => {
    endpoint.answer({ body });
    expect(await chat(['Hi'])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('runs a tool that may change things only after a yes', async () => {
    const start = (goal: string): [string, object] => ['agent', { action: 'start', goal }];
    endpoint.answer(calls(start('refused'), start('allowed'), start('unanswered')), says('Done.'));
    expect((await chat(['Plan'], 'n\ny\n')).stderr).toMatch(/"goal": "refused".*Nobody answered/s);
    expect(sent('tool')[0]).toContain('did not allow');

    endpoint.answer(calls(['agent', { action: 'list' }]), says('Done.'));
    await chat(['--yes', 'List']);
    expect(sent('tool')).toEqual([expect.stringMatching(/^\w+ in_progress 0\/0 allowed\n1 of 1 tasks/)]);
  });

  test('keeps history until /clear, and goes on after a failure', async () => {
    endpoint.answer(says('A'), { status: 400, body: { error: { message: 'Bad' } } }, says('C'), says('D'));
    const { code, stdout, stderr } = await chat([], 'one\ntwo\n\nthree\n/clear\nfour\n/exit\nfive\n');
    expect([code, stdout]).toEqual([2, 'A\nC\nD\n']);
    expect(stderr).toContain('Bad');
    const history = endpoint.requests.map(({ json }) =>
      json.messages
        .slice(1)
        .map(({ content }: any) => content)
        .join(),
    );
    expect(history).toEqual(['one', 'one,A,two', 'one,A,three', 'four']);
  });

  test.each([
    ['--command', async () => `"${process.execPath}" "${MAIN}" --toolsets host`],
    ['--url', async () => `${(await dowser.listen({ flags: ['--toolsets', 'host'] })).url}/mcp`],
  ])('uses another server by %s', async (flag, target) => {
    endpoint.answer(calls(['get_host_info', '']), says('Done.'));
    expect((await chat([flag, await target(), 'Which machine?'])).code).toBe(0);
    expect(endpoint.requests[0].json.tools).toHaveLength(1);
    expect(sent('tool')[0]).toContain('cpu_count');
  });

  test('stops at the cap on rounds, and shows no control characters', async () => {
    endpoint.answer(calls(['\x1b[2Jget_host_info', {}]));
    const { code, stderr } = await chat(['--max-rounds', '2', 'Loop']);
    expect([code, endpoint.requests.length]).toEqual([2, 3]);
    expect(stderr).toContain('after 2 rounds');
    expect(stderr).not.toContain('\x1b');
  });
});

describe('the loop', () => {
  const settings: any = { openaiBaseUrl: endpoint.url, openaiApiKey: KEY, openaiModel: 'scripted' };
  const readOnly = (name: string) => ({
    name,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true },
  });
  const open = (options: Partial<ChatOptions> = {}) =>
    new Chat({
      model: openModel(settings),
      instructions: '',
      tools: [readOnly('look')],
      callTool: async (name) => ({ content: [{ type: 'text', text: `ran ${name}` }] }),
      maxRounds: 3,
      confirm: async () => false,
      show: () => {},
      ...options,
    });
  const ask = (options?: Partial<ChatOptions>) => open(options).ask('Q', new AbortController().signal);

  test('answers every call of a reply, the malformed ones with their fault', async () => {
    endpoint.answer(calls(['look', '{"a": '], ['look', '[1]'], ['lookk', {}], ['look', '']), says('Done.'));
    await ask();
    expect(lastMessages().slice(3)).toEqual(
      [/not valid JSON/, /must be a JSON object/, /no such tool.*look/, /^ran look$/].map((text, index) => ({
        role: 'tool',
        tool_call_id: `call_${index}`,
        content: expect.stringMatching(text),
      })),
    );
  });

  test("renames another server's tools for the model, and asks about those without annotations", async () => {
    endpoint.answer(calls(['a_b', {}], ['a_b_2', {}], ['bare', {}]), says('Done.'));
    await ask({ tools: [readOnly('a.b'), readOnly('a/b'), { name: 'bare', inputSchema: {} }] });
    expect(sent('tool')).toEqual(['ran a.b', 'ran a/b', expect.stringContaining('did not allow')]);
  });

  test('passes on failures, images and oversized replies as text', async () => {
    endpoint.answer(calls(['look', {}], ['look', {}], ['look', {}]), says('Done.'));
    const callTool = vi
      .fn()
      .mockRejectedValueOnce(new Error('Connection closed'))
      .mockResolvedValueOnce({ content: [{ type: 'image', data: 'AAAA' }] })
      .mockResolvedValueOnce({ content: [], structuredContent: { text: 'x'.repeat(40_000) } });
    await ask({ callTool });
    expect(sent('tool')).toEqual([
      'Error: Connection closed',
      '[image left out]',
      expect.stringMatching(/x…\n\[Cut here/),
    ]);
  });

  test('an interruption leaves no call without its answer', async () => {
    endpoint.answer(calls(['look', {}], ['look', {}]), says('Done.'));
    const stop = new AbortController();
    const conversation = open({ callTool: async () => (stop.abort(new Error('Stopped')), {}) });
    await expect(conversation.ask('First', stop.signal)).rejects.toThrow('Stopped');
    await conversation.ask('Second', new AbortController().signal);
    expect(sent('tool')).toEqual(['{}', 'Error: Stopped']);
  });

  test('says when an answer is cut short or missing', async () => {
    endpoint.answer(says('Half', 'length'), says('', 'content_filter'));
    expect(await ask()).toBe('Half\n[The answer was cut short: length]');
    await expect(ask()).rejects.toThrow(/no answer.*content_filter/);
  });

  test('rides out an overload, and blank lines before the JSON', async () => {
    const padded = {
      headers: { 'content-type': 'application/json' },
      body: `\n\n${JSON.stringify(says('Hi').body)}`,
    };
    endpoint.answer({ status: 503, headers: { 'retry-after-ms': '1' } }, padded);
    expect(await ask()).toBe('Hi');
  });

  test.each([
    [400, /OPENAI_MODEL/],
    [401, /OPENAI_API_KEY/],
    [402, /no balance/],
    [404, /OPENAI_BASE_URL/],
    [422, /OPENAI_MODEL/],
    [429, /rate limit/],
    [500, /Try again later/],
    [200, /failed \(Bad \[key\]\)/],
  ])('explains HTTP %i without showing the key', async (status, remedy) => {
    endpoint.answer({
      status,
      headers: { 'retry-after-ms': '1' },
      body: { error: { message: `Bad ${KEY}` } },
    });
    const { message } = await ask().catch((error) => error);
    expect(message).toMatch(remedy);
    expect(message).not.toContain(KEY);
  });

  test('names the setting that is missing', () => {
    expect(() => openModel({ ...settings, openaiModel: undefined })).toThrow('OPENAI_MODEL');
    expect(() => openModel({ openaiModel: 'm' } as any)).toThrow('OPENAI_API_KEY');
  });
});
