// Three folders side by side. Served as roots, they must answer as their parent does when it is the one workspace.
import { type Dowser } from '../support/server.js';

export const NAMES = ['web', 'api', '文档'];

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at)}\n`).join('');

export const FILES = {
  'api/.ignore': 'build/\n',
  'api/build/out.js': 'minified\n',
  'api/src/server.ts':
    'import { parseOrder } from "x";\nexport function serve() {\n  return parseOrder(1);\n}\n',
  'api/src/rows.txt': lines(700, (at) => `common row ${at}`),
  'api/test/server.test.ts': 'parseOrder(2);\n',
  'api/data/orders.csv': 'customer,amount\n1,10\n2,5\n1,7\n',
  'api/app.log': 'INFO up\nERROR disk 1 is full\nERROR disk 2 is full\n',
  'api/.env': 'KEY=parseOrder\n',
  'web/api/client.ts': 'export const call = () => parseOrder(3); // retry with backoff\n',
  'web/src/rows.txt': lines(450, (at) => `common ${at % 3 ? 'row' : 'begin'} ${at}`),
  'web/src/page.ts': 'export function draw() {\n  const parseOrder = 1;\n  return parseOrder; // retry\n}\n',
  'web/customers.csv': 'id,name\n1,Ann\n2,Bo\n',
  '文档/README.md': '# 订单\n\nCall parseOrder.\n\n## More\n\ncommon\n',
  '文档/src/order.ts':
    '/** Reads an order from its text. */\nexport function parseOrder(text) {\n  return text;\n}\n',
};

export const rootFlags = ({ sandbox }: Dowser, names = NAMES) =>
  names.flatMap((name) => ['--root', sandbox.path(name)]);

export const places = (result: any[]) => result.map(({ path, line }) => (line ? `${path}:${line}` : path));
