// Dowser inside another program: lists the tools, then searches.
//
//   node docs/examples/embed.mjs FOLDER KEYWORD
import { createServer } from 'dowser-mcp';

const [workspace = '.', keyword = 'TODO'] = process.argv.slice(2);
const dowser = await createServer({ workspace, toolsets: ['search', 'host'], daemon: false });
try {
  const tools = await dowser.listTools();
  console.log(tools.map(({ name }) => name).join(' '));

  const { structuredContent, content, isError } = await dowser.callTool('search_text', { keyword });
  console.log(JSON.stringify(isError ? content : structuredContent?.result));
} finally {
  await dowser.close();
}
