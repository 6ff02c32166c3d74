// The file that a front starts a daemon with.
import { runPacked } from '../base/packed.js';

runPacked('daemon');
