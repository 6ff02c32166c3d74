// A resource with a template and completion, and a prompt that uses the same notes.

const NOTES = new Map([
  ['errors', 'An error message names the cause and the remedy.'],
  ['tests', 'Every fix leaves a test.'],
]);

/** @type {import('dowser-mcp').Register} */
export const register = ({ resource, prompt, z }) => {
  resource({
    name: 'team-note',
    uri: 'notes://{topic}',
    description: "The team's rule on one topic.",
    read({ topic }) {
      const note = NOTES.get(topic);
      if (!note) throw new Error(`The topics are: ${[...NOTES.keys()].join(', ')}.`);
      return note;
    },
    complete: (_, typed) => [...NOTES.keys()].filter((topic) => topic.startsWith(typed)),
  });

  prompt({
    name: 'review_file',
    description: "Review a file against the team's rules.",
    input: z.object({ path: z.string().describe('The file to review') }),
    render: ({ path }) => `Review ${path} against these rules:\n${[...NOTES.values()].join('\n')}`,
  });
};
