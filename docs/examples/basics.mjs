// The smallest plugin: one tool that returns a string, and one that returns a record.
//
//   dowser --plugin docs/examples/basics.mjs call calculate '{"a": 6, "operator": "*", "b": 7}'

/** @type {import('dowser-mcp').Register} */
export const register = ({ tool, z }) => {
  tool({
    name: 'echo',
    description: 'Repeats its text.',
    input: z.object({ text: z.string() }),
    annotations: { readOnlyHint: true },
    run: ({ text }) => text,
  });

  tool({
    name: 'calculate',
    description: 'Adds, subtracts, multiplies or divides two numbers.',
    input: z.object({ a: z.number(), operator: z.enum(['+', '-', '*', '/']), b: z.number() }),
    annotations: { readOnlyHint: true },
    run({ a, operator, b }) {
      const value = { '+': a + b, '-': a - b, '*': a * b, '/': a / b }[operator];
      if (!Number.isFinite(value)) throw new Error(`${a} ${operator} ${b} has no finite value.`);
      return { value };
    },
  });
};
