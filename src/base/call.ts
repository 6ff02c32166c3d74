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

export type Handlers<Methods> = {
  [M in keyof Methods]: Methods[M] extends (request: infer Request) => infer Reply
    ? (request: Request, options: CallOptions) => Promise<Reply>
    : never;
};

export interface Service<Methods> {
  handlers: Handlers<Methods>;
  close(): Promise<void>;
}
