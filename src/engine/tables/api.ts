// Requests and replies of the engine's methods for tables.

export type TableMethods = Record<never, never>;
