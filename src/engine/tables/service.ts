// The engine's methods for tables.
import type { EngineHost, Service } from '../service.js';
import type { TableMethods } from './api.js';

export function createTableService(host: EngineHost): Service<TableMethods> {
  void host;
  return { handlers: {}, close: () => Promise.resolve() };
}
