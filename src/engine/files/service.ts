// The engine's methods for files.
import type { EngineHost, Service } from '../service.js';
import type { FileMethods } from './api.js';

export function createFileService(host: EngineHost): Service<FileMethods> {
  void host;
  return { handlers: {}, close: () => Promise.resolve() };
}
