// What the CSV threads do: read a file's layout, tally one piece of it, or answer a question all alone.
import { constants, setPriority } from 'node:os';
import type { Progress } from '../base/call.js';
import { answer, type Answers, type Question } from './csv/answers.js';
import { readLayout, type Layout, type ReadOptions } from './csv/layout.js';
import { tallyPiece, type PieceRequest, type PieceTally } from './csv/piece.js';

import { withFileBytes } from '../workspace/file-bytes.js';

interface FileJob {
  absolute: string;
  options: ReadOptions;
}

interface WholeJob extends FileJob {
  question: Question;
  /** Marks background work, which stops after each piece until its caller sets this to 1. */
  turn?: Int32Array;
}

function layout({ absolute, options }: FileJob): Layout {
  return withFileBytes(absolute, undefined, (bytes) => readLayout(bytes, options));
}

function piece({ absolute, request }: { absolute: string; request: PieceRequest }): PieceTally {
  return withFileBytes(absolute, request.layout.size, (bytes) => tallyPiece(bytes, request));
}

function whole(job: WholeJob, report: (progress: Progress) => void): Promise<Answers> {
  const { absolute, question, turn } = job;
  // Only Linux gives each thread a priority. Elsewhere this would slow the whole process.
  if (turn && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);
  return answer(layout(job), question, {
    // The copy lets go of the piece's text, which every string cut from it would keep alive.
    tally: (request) => Promise.resolve(structuredClone(piece({ absolute, request }))),
    ahead: 1,

    onProgress(progress) {
      if (turn) Atomics.store(turn, 0, 0);
      report(progress);
      if (turn) Atomics.wait(turn, 0, 0);
    },
  });
}

/** Does nothing but start a thread. */
function wake(): void {}

export const csvJobs = { layout, piece, whole, wake };
