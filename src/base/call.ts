// What travels beside the arguments of any long call.

export interface Progress {
  done: number;
  total?: number;
  message?: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The most characters that a tool's reply may hold, as text and again as JSON. */
export const REPLY_CHARS = 30_000;
