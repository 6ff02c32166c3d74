// Requests and replies of the engine's methods for files.
import type { LogGroup } from '../../logs/groups.js';

/** How long a log is read before what was found so far is reported. Clients commonly give up after a minute. */
export const LOG_SECONDS = 50;

export interface LogRequest {
  /** As the client spelled it. */
  path: string;
  keyword?: string;
  encoding?: string;
  max_groups: number;
  allow_secrets: boolean;
}

export interface LogSummary {
  file: string;
  result: LogGroup[];
  /** Entries, each a line with its trace. */
  total: number;
  total_groups: number;
  lines_read: number;
  /** False when a deadline or damage left the end of the log unread. */
  complete: boolean;
  notes: string[];
}

/** `path` is relative to the root, and has been through the guard. */
export interface FileMethods {
  projectTree(request: { path: string; max_depth: number }): string;
  indexStatus(request: { path: string }): { indexed: boolean; reason?: string };
  closestPaths(request: { path: string }): string[];
  summariseLog(request: LogRequest): LogSummary;
}
