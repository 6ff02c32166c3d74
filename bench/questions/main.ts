// Scores find_code on labelled questions, and times it. See docs/performance.md.
//
//   npm run bench:questions -- FOLDER [--signals] [--only NAME,...]
import { parseArgs } from 'node:util';
import type { CodeList, Passage } from '../../src/code/api.js';
import { BenchDowser } from '../support/dowser.js';
import { describeMachine, markdownTable, median, percentile } from '../support/figures.js';
import { memoryMb } from '../support/process-stats.js';
import { medianOf, timed, timeProcess } from '../support/timing.js';
import { loadQuestions, meanScore, ndcg, type Repository } from './labels.js';
import { signalsTable } from './signals.js';

interface Answer {
  score: number;
  ms: number;
  chars: number;
}

/** Each question is asked once, of a daemon that has just indexed, so that no answer is a repeat. */
async function measure({
  folder,
  questions,
}: Repository): Promise<{ answers: Answer[]; scanMs: number; mb: number }> {
  const dowser = new BenchDowser(folder);
  try {
    const bench = await dowser.connect();
    await bench.call('reindex');
    const answers: Answer[] = [];
    for (const { question, relevant } of questions) {
      const { ms, value } = await timed(() =>
        bench.client.callTool({ name: 'find_code', arguments: { question } }),
      );
      const text = value.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      if (value.isError) throw new Error(`${question}: ${text}`);
      const reply = value.structuredContent as CodeList<Passage>;
      answers.push({
        score: ndcg(reply.result, relevant),
        ms,
        chars: Math.max(text.length, JSON.stringify(reply).length),
      });
    }
    const { pid } = (await bench.ready({ ranked: false })).daemon;
    const scan = await medianOf(3, () => timeProcess('rg', ['-ci', 'no such line', '.'], { cwd: folder }));
    return { answers, scanMs: scan.ms, mb: memoryMb(pid).resident };
  } finally {
    await dowser.stop();
  }
}

function row(name: string, answers: Answer[]): (string | number)[] {
  const times = answers.map(({ ms }) => ms);
  const chars = median(answers.map((each) => each.chars));
  return [
    name,
    answers.length,
    meanScore(answers.map(({ score }) => score)),
    Math.round(chars),
    median(times),
    percentile(times, 0.9),
  ];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { signals: { type: 'boolean' }, only: { type: 'string' } },
});
if (positionals.length !== 1) throw new Error('Name the folder that holds questions.json.');
const { credit, repositories } = await loadQuestions(positionals[0], values.only?.split(','));
console.log(`${credit}\n\n${describeMachine()}\n`);

if (values.signals) console.log(await signalsTable(repositories));
else {
  const [rows, all]: [(string | number)[][], Answer[]] = [[], []];
  for (const repository of repositories) {
    const { answers, scanMs, mb } = await measure(repository);
    rows.push([
      ...row(repository.name, answers),
      median(answers.map(({ ms }) => ms)) / scanMs,
      Math.round(mb),
    ]);
    all.push(...answers);
  }
  const header = [
    'Repository',
    'Questions',
    'NDCG@10',
    'Characters',
    'Median ms',
    'p90 ms',
    'Scans',
    'Daemon MB',
  ];
  console.log(markdownTable(header, [...rows, row('All', all)]));
}
