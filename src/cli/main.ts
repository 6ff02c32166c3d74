#!/usr/bin/env node
// The `dowser` command. `dowser grep` is a program of its own.
import { runPacked } from '../base/packed.js';

const isGrep = process.argv[2] === 'grep';
if (isGrep) process.argv.splice(2, 1);
runPacked(isGrep ? 'grep' : 'cli');
