// How each real host is set up to talk to a mock model, and how that model speaks. Telemetry and update checks are off.

export const SEARCH = { keyword: 'project_marker' };
export const READ = { file_path: 'long.txt' };
const CALLS = [
  ['search_text', SEARCH],
  ['read_file', READ],
];

const events = (...list) =>
  list.map((data) => `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`).join('');

/**
 * `files` go into the home folder. `results` reads the tools' replies out of a request to the model, and
 * `respond` makes the next call, with a tool that the request offers, or ends the turn.
 */
export const HOSTS = {
  codex: {
    package: '@openai/codex@0.177.3',
    args: ['exec', '--skip-git-repo-check', 'Find the marker.'],
    env: () => ({}),
    files: (url, projects) => ({
      '.codex/config.toml': [
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false',
        '[analytics]\nenabled = false\n[feedback]\nenabled = false\n[otel]\nmetrics_exporter = "none"',
        '[features]\napps = false\nplugins = false\ndaemon_auto_start = false\ndaemon_updates = false',
        `[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
        ...projects.map((project) => `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"`),
      ].join('\n'),
    }),
    results: ({ input }) =>
      input
        .filter(({ type }) => type === 'function_call_output')
        .map(({ output }) =>
          typeof output === 'string' ? output : output.map(({ text }) => text).join('\n'),
        ),
    respond({ tools }, done) {
      const [name, args] = CALLS[done] ?? [];
      const namespace = tools.find((tool) => tool.tools?.some((inner) => inner.name === name))?.name;
      const item =
        name && namespace
          ? {
              type: 'function_call',
              call_id: `call_${done}`,
              namespace,
              name,
              arguments: JSON.stringify(args),
            }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
      return events(
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response: { id: `response_${done}` } },
      );
    },
  },
  gemini: {
    package: '@google/gemini-cli@0.72.0',
    args: [
      '--model',
      'gemini-2.5-flash',
      '--allowed-mcp-server-names',
      'dowser',
      '--prompt',
      'Find the marker.',
    ],
    env: (url) => ({ GEMINI_API_KEY: 'mock', GOOGLE_GEMINI_BASE_URL: url }),
    files: (url, projects) => ({
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { allowed: CALLS.map(([name]) => `mcp_dowser_${name}`) },
      }),
      '.gemini/trustedFolders.json': JSON.stringify(
        Object.fromEntries(projects.map((project) => [project, 'TRUST_FOLDER'])),
      ),
    }),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts.flatMap(({ functionResponse }) => functionResponse ?? []))
        .map(({ response }) => response.output ?? JSON.stringify(response)),
    respond({ tools = [] }, done) {
      const [name, args] = CALLS[done] ?? [];
      const offered = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations);
      const tool = offered.find((declared) => declared.name === `mcp_dowser_${name}`);
      // Gemini CLI asks the model for this key, and passes it on to the server.
      const part = tool
        ? { functionCall: { name: tool.name, args: { ...args, wait_for_previous: true } } }
        : { text: 'Done.' };
      return events({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] });
    },
  },
};
