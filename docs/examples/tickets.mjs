// A plugin that holds a connection to an internal HTTP API, and closes it when the server ends.
//
//   TICKETS_URL=http://localhost:9000/api/ dowser --plugin docs/examples/tickets.mjs call get_ticket '{"id": 7}'
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';

/** @type {import('dowser-mcp').Register} */
export const register = ({ tool, onClose, z }, settings) => {
  const base = process.env.TICKETS_URL;
  if (!base) throw new Error('Set TICKETS_URL to the root of the ticket API.');
  const { Agent, get } = base.startsWith('https:') ? https : http;
  const agent = new Agent({ keepAlive: true });
  onClose(() => agent.destroy());

  tool({
    name: 'get_ticket',
    description: 'One ticket from the internal tracker.',
    input: z.object({ id: z.int().min(1) }),
    annotations: { readOnlyHint: true },
    deadlineSeconds: settings.requestTimeoutSeconds,
    async run({ id }, { signal }) {
      /** @type {http.IncomingMessage} */
      const response = await new Promise((resolve, reject) => {
        get(new URL(`tickets/${id}`, base), { agent, signal }, resolve).on('error', reject);
      });
      const body = await text(response);
      if (response.statusCode !== 200) throw new Error(`The tracker answered HTTP ${response.statusCode}.`);
      return JSON.parse(body);
    },
  });
};
