// Requests and replies of the engine's methods for files.

export type FileMethods = Record<never, never>;
