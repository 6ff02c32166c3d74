#!/usr/bin/env node
// The `dowser-rg` command.
import { runPacked } from '../../base/packed.js';

runPacked('grep');
