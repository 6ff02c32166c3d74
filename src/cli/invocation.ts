// What every command is given. A command resolves to its exit code.
import type { Resolved } from '../config/resolve.js';

export interface Invocation<Options = object> extends Resolved {
  args: string[];
  options: Options;
}
