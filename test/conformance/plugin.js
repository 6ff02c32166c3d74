// The tools, resources and prompts that the MCP conformance suite expects a server to have.
import { setTimeout as sleep } from 'node:timers/promises';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const SILENCE = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';

const text = (words) => ({ type: 'text', text: words });
const image = { type: 'image', data: PIXEL, mimeType: 'image/png' };
const embedded = (uri) => ({
  type: 'resource',
  resource: { uri, mimeType: 'text/plain', text: 'Embedded.' },
});
const fromUser = (...parts) => parts.map((content) => ({ role: 'user', content }));

const inThreeSteps = (report) => async (_, context) => {
  for (const step of [0, 50, 100]) {
    report(context, step);
    await sleep(50);
  }
  return 'Finished.';
};

export function register({ tool, resource, prompt, z }) {
  const description = 'A fixture.';
  const tools = {
    test_simple_text: () => 'Some text.',
    test_image_content: () => image,
    test_audio_content: () => ({ type: 'audio', data: SILENCE, mimeType: 'audio/wav' }),
    test_embedded_resource: () => embedded('test://embedded-resource'),
    test_multiple_content_types: () => [
      text('Three kinds:'),
      image,
      embedded('test://mixed-content-resource'),
    ],
    test_tool_with_logging: inThreeSteps(({ log }, step) => log.info(`At ${step}`)),
    test_tool_with_progress: inThreeSteps(({ progress }, step) => progress(step, 100)),
    test_error_handling: () => Promise.reject(new Error('It fails on purpose.')),
    test_reconnection: () => sleep(100, 'Still here.'),
  };
  for (const [name, run] of Object.entries(tools)) tool({ name, description, run });
  const address = z.object({ street: z.string(), city: z.string() }).meta({ id: 'address' });
  tool({
    name: 'json_schema_2020_12_tool',
    description,
    input: z
      .object({ name: z.string(), address })
      .meta({ $schema: 'https://json-schema.org/draft/2020-12/schema' }),
    run: (args) => args,
  });

  for (const [uri, mimeType, read] of [
    ['test://static-text', 'text/plain', () => 'Some text.'],
    ['test://static-binary', 'image/png', () => Buffer.from(PIXEL, 'base64')],
    ['test://template/{id}/data', 'application/json', ({ id }) => ({ id })],
    ['test://watched-resource', 'text/plain', () => 'Watched.'],
  ]) {
    resource({ name: uri, uri, description, mimeType, read });
  }

  for (const [name, shape, render] of [
    ['test_simple_prompt', {}, () => 'A simple prompt.'],
    [
      'test_prompt_with_arguments',
      { arg1: z.string(), arg2: z.string() },
      ({ arg1, arg2 }) => `${arg1} and ${arg2}`,
    ],
    [
      'test_prompt_with_embedded_resource',
      { resourceUri: z.string() },
      (args) => fromUser(embedded(args.resourceUri)),
    ],
    ['test_prompt_with_image', {}, () => fromUser(image, text('Describe it.'))],
  ]) {
    prompt({ name, description, input: z.object(shape), render });
  }
}
