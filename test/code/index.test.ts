// The symbol index: never stale, kept on disk, and sparing in a workspace too large to parse.
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine, places, runs } from '../support/engine.js';
import { until } from '../support/server.js';
import { Sandbox, type Files } from '../support/workspace.js';

function useEngine(files: Files) {
  const sandbox = new Sandbox(files);
  const opened = { sandbox, engine: openEngine(sandbox) };
  onTestFinished(async () => {
    await opened.engine.close();
    sandbox.remove();
  });
  return opened;
}

const segments = ({ cache }: Sandbox) =>
  (readdirSync(cache, { recursive: true }) as string[])
    .filter((name) => /symbols-.*segment$/.test(name))
    .map((name) => join(cache, name));

const WRITERS: Record<string, (name: string) => string> = {
  py: (name) => `def ${name}():\n    ${name}()\n`,
  go: (name) => `func ${name}() {\n\t${name}()\n}\n`,
  ts: (name) => `function ${name}() {\n  ${name}();\n}\n`,
};

test('a function is found as soon as it is written, and lost as soon as it is overwritten', async () => {
  const { sandbox, engine } = useEngine({});
  const before = new Map<string, string>();
  for (let round = 0; round < runs(60).numRuns; round++) {
    const suffix = Object.keys(WRITERS)[round % 3];
    // Names of one length, so that the size of the file does not give the change away.
    const [path, name] = [`d${round % 2}/f${round % 5}.${suffix}`, `f${1e6 + round}`];
    sandbox.write({ [round % 4 ? path : 'draft']: WRITERS[suffix](name), [`d${round % 2}/keep`]: '' });
    if (round % 4 === 0) renameSync(sandbox.path('draft'), sandbox.path(path));
    expect(places((await engine.call('findSymbol', { name })).result)).toEqual([`${path}:1`]);
    expect(places((await engine.call('findReferences', { name })).result)).toEqual([`${path}:2`]);
    if (before.has(path))
      expect((await engine.call('findSymbol', { name: before.get(path) })).result).toEqual([]);
    before.set(path, name);
    if (round % 25 === 24) await engine.call('reindex');
  }
});

test('a damaged or deleted segment is parsed again', async () => {
  const { sandbox, engine } = useEngine({ 'a.py': 'def one():\n    pass\n' });
  for (const damage of [(path: string) => writeFileSync(path, 'rubbish'), rmSync]) {
    await engine.call('reindex');
    expect(segments(sandbox)).toHaveLength(1);
    damage(segments(sandbox)[0]);
    expect(places((await engine.call('findSymbol', { name: 'one' })).result)).toEqual(['a.py:1']);
  }
});

test('a workspace too large to parse ahead parses the likely files, says so, and keeps them', async () => {
  const filler = `/* ${'x'.repeat(100)} */\n`.repeat(80_000);
  const { sandbox, engine } = useEngine({
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`filler${at}.c`, filler])),
    'a.c': 'int probe(void)\n{\n\treturn 1;\n}\n',
    'b.c': 'int run(struct dev *d)\n{\n\treturn probe() + d->depth;\n}\n',
    'c.c': 'int other;\n\n/*\n * Drains the queue.\n */\nint flush(void)\n{\nout:\n\treturn 0;\n}\n',
    'include/heap.h': '#define grab(size) 0\n',
    'tools/include/heap.h': 'static inline void *grab(int size)\n{\n\treturn 0;\n}\n',
    ...Object.fromEntries(
      Array.from({ length: 30 }, (_, at) => [`use/${at}.c`, 'void f(void)\n{\n\tgrab(1);\n}\n']),
    ),
    'dev.h': 'struct dev {\n\tint depth;\n};\n',
  });
  await engine.call('reindex');
  expect([(await engine.call('info')).index.symbols_state, segments(sandbox)]).toEqual(['ready', []]);
  expect(await engine.call('findSymbol', { name: 'probe' })).toMatchObject({
    result: [{ path: 'a.c' }],
    total_exact: false,
    notes: [expect.stringContaining('1 file not parsed: no line there looks like a definition')],
  });
  expect((await engine.call('findSymbol', { name: 'grab' })).result[0].path).toBe('include/heap.h');
  expect(places((await engine.call('findSymbol', { name: 'dev.depth' })).result)).toEqual(['dev.h:2']);
  expect(await engine.call('findReferences', { name: 'probe' })).toMatchObject({
    result: [{ symbol: 'run' }],
    total_exact: true,
  });
  expect((await engine.call('findCode', { question: 'draining a queue' })).result).toMatchObject([
    { symbol: 'flush', line: 3, end_line: 10 },
  ]);
  await until(() => segments(sandbox).length > 0);
});

test('a file that crashes the parser costs only itself', async () => {
  // Ruby's scanner overruns its buffer on this many open heredocs.
  const heredocs = Array.from({ length: 400 }, (_, at) => `<<A${'x'.repeat(300)}${at}`).join(',');
  const good = 'def one\nend\n';
  const { engine } = useEngine({ 'a.rb': good, 'b.rb': `${good}${heredocs}\n`, 'c.rb': good });
  await engine.call('reindex');
  const reply = await engine.call('findSymbol', { name: 'one' });
  expect(places(reply.result)).toEqual(['a.rb:1', 'c.rb:1']);
  expect(reply).toMatchObject({
    partial: true,
    notes: [expect.stringContaining('(b.rb): the parser crashed')],
  });
});

test('a deadline is named, with the files that it left out', async () => {
  const sandbox = new Sandbox({ 'a.py': 'def one():\n    pass\n' });
  const engine = openEngine(sandbox, {}, false);
  onTestFinished(() => engine.close().then(() => sandbox.remove()));
  expect(await engine.call('findSymbol', { name: 'one', timeout_ms: 0 })).toMatchObject({
    partial: true,
    notes: expect.arrayContaining([expect.stringContaining('(a.py): time ran out')]),
  });
});
