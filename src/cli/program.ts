// The commands and their options. Each command's code is loaded only when it runs.
import { Command, CommanderError } from 'commander';
import { messageOf } from '../base/errors.js';
import { VERSION } from '../base/version.js';
import { resolveSettings } from '../config/resolve.js';
import type { Settings } from '../config/settings.js';
import { addSettingFlags, passedOverWarning, showConfig, variablesHelp } from './setting-flags.js';
import { print, say } from './terminal.js';

/** What every command is given. A command resolves to its exit code. */
export interface Invocation<Options = object> {
  settings: Settings;
  args: string[];
  options: Options;
}

type Load = () => Promise<(invocation: Invocation<never>) => Promise<number>>;

const FAILED = 2;

/** Resolves to the exit code. */
export async function runProgram(argv: string[]): Promise<number> {
  let code = 0;
  const program = new Command('dowser')
    .description('Indexed, always-fresh search for very large repositories, over MCP and from a terminal.')
    .version(VERSION)
    .option('--show-config', 'Print the settings in force, with secrets masked, and exit')
    .addHelpText('after', variablesHelp)
    .exitOverride();
  const flags = addSettingFlags(program);

  const run = async (load: Load, { args }: Command, options: object): Promise<void> => {
    const [resolved, action] = await Promise.all([resolveSettings({ flags, env: process.env }), load()]);
    if (resolved.passedOver.length > 0) say(passedOverWarning(resolved.passedOver));
    if (program.opts().showConfig) await print(showConfig(resolved));
    else code = await action({ settings: resolved.settings, args, options: options as never });
  };
  const command = (usage: string, about: string, load: Load, isDefault = false): Command => {
    const added = program.command(usage, { isDefault }).description(about);
    return added.action(() => run(load, added, added.opts()));
  };
  const anyServer = (added: Command): Command =>
    added
      .option('--url <url>', 'Use the MCP server at this URL')
      .option('--command <command>', 'Use the MCP server that this command starts');

  command('serve', 'Run the MCP server (the default)', async () => (await import('./serve.js')).serve, true);
  anyServer(command('tools', 'List the tools', async () => (await import('./tools.js')).listTools)).option(
    '--json',
    'Print the tools with their schemas',
  );
  anyServer(
    command('call <tool> [json]', 'Call a tool', async () => (await import('./tools.js')).callTool),
  ).option('--json', 'Print the structured result');
  anyServer(
    command(
      'chat [question...]',
      'Talk to a model that uses the tools',
      async () => (await import('./chat.js')).chat,
    ),
  )
    .option('-y, --yes', 'Run tools that may change things without asking')
    .option('--max-rounds <n>', 'The most rounds of tool calls for one question', '20');

  try {
    await program.parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    // Commander has printed its own message by now.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : FAILED;
    say(messageOf(error));
    return FAILED;
  }
}
