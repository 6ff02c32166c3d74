// Labelled questions, and their score. They are kept outside the project, in a folder with a questions.json:
//
//   { "credit": "...", "repos": [{ "name": "axios", "npm": "axios@1.15.0", "root": "package/lib",
//                                  "questions": [["the question", "its kind", ["a/relevant.js"], ["another.js"]]] }] }
//
// A repository is an `npm` or a `debian` package, or else its `root` is a folder, relative to that file.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fetchPackage } from '../symbols/packages.js';

export interface Repository {
  name: string;
  folder: string;
  questions: { question: string; relevant: Set<string> }[];
}

interface Listed {
  name: string;
  npm?: string;
  debian?: string;
  root: string;
  questions: [string, string, string[], string[]][];
}

const DEPTH = 10;

async function folderOf({ npm, debian, root }: Listed, home: string): Promise<string> {
  if (npm) return join(await fetchPackage(`npm ${npm}`), root.replace(/^package\/?/, ''));
  if (!debian) return resolve(home, root);
  // A step that ends in * stands for a version.
  const step = (at: string, name: string): string =>
    join(at, name.endsWith('*') ? readdirSync(at).find((each) => each.startsWith(name.slice(0, -1)))! : name);
  return root.split('/').reduce(step, await fetchPackage(`debian ${debian}`));
}

export async function loadQuestions(
  home: string,
  only?: string[],
): Promise<{ credit: string; repositories: Repository[] }> {
  const { credit, repos } = JSON.parse(readFileSync(join(home, 'questions.json'), 'utf8')) as {
    credit: string;
    repos: Listed[];
  };
  const repositories: Repository[] = [];
  for (const listed of repos.filter(({ name }) => only?.includes(name) ?? true)) {
    const questions = listed.questions.map(([question, , main, others]) => ({
      question,
      relevant: new Set([...main, ...others]),
    }));
    repositories.push({ name: listed.name, folder: await folderOf(listed, home), questions });
  }
  return { credit, repositories };
}

/** NDCG@10 over files: 1 when the relevant ones come first. A file counts at its first passage. */
export function ndcg(passages: readonly { path: string }[], relevant: ReadonlySet<string>): number {
  const gain = (paths: Iterable<string>): number =>
    [...paths]
      .slice(0, DEPTH)
      .reduce((sum, path, at) => sum + Number(relevant.has(path)) / Math.log2(at + 2), 0);
  return gain(new Set(passages.map(({ path }) => path))) / gain(relevant);
}

export function meanScore(scores: number[]): string {
  return (scores.reduce((a, b) => a + b) / scores.length).toFixed(3);
}
