// Rows of totals are known by their arithmetic, and rows of data that happen to add up are kept.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runs } from '../support/engine.js';
import { profileOf, repeat, sumOf } from './support.js';

const table = (rows: string) => `${rows.replaceAll(' / ', '\n')}\n`;

describe('left out and named', () => {
  test.each([
    [
      'k,c,v / Spring,EUR,10.50 / Summer,EUR,20.00 / Total: Account,EUR,30.50 / Total: Search,EUR,30.50',
      30.5,
      2,
    ],
    ['k,c,v / a,S,10 / b,D,25 / Total: Campaigns,--,35 / Total: Account,--,41 / Total: Search,--,10', 35, 3],
    ['k,v / a,10.25 / b,20.40 / c,7.10 / Samtals: A,37.75 / Samtals: B,37.75', 37.75, 2],
    ['k,v / North,100 / South,250 / East,50 / Samtals,400', 400, 1],
    ['k,v,share / Everyone,675,100% / a,120,17.8% / b,340,50.4% / c,215,31.9%', 675, 1],
    ['k,v / Total,3 / a,1 / b,2', 3, 1],
    ['k,v / Aruba,1204 / Chad,877 / Earth,5314 / Fiji,3012 / Guam,221', 5314, 1],
    ['k,v / Texas,5 / Total,12 / Utah,7', 12, 1],
    ['k,v / /a,40 / /b,20 / /c,10 / ,70', 70, 1],
    ['g,k,v / A,x,10 / A,y,20 / ,,30 / B,x,5 / B,y,6 / ,,11 / ,,41', 41, 3],
    ['k,v / a,14 / b,23 / Kopa A,37 / c,51 / Kopa B,51 / d,8 / e,19 / Kopa C,27 / Viss,115', 115, 4],
    ['k,v / North,370 / Oslo,142 / Bergen,228 / South,95 / Rome,61 / Bari,34 / Grand Total,465', 465, 3],
    ['g,k,v / A,x,1 / B,x,2 / A,y,4 / B,y,8 / A Total,,5 / B Total,,10', 15, 2],
    ['y,k,v / 2023,Total,30 / 2023,Men,10 / 2023,Women,20 / 2024,Total,9 / 2024,Men,4 / 2024,Women,5', 39, 2],
    ['k,v / Shell,5 / Total,7 / BP,3 / Total,4 / Grand total,19', 19, 1],
    ['k,v / Desk,100 / Lamp,40 / Subtotal,140 / VAT,28 / Total,168', 168, 2],
    [
      'd,k,v / 2024-01-05,rent,-800 / 2024-01-09,pay,2150.40 / 2024-01-11,food,-62.15 / Net,,1288.25',
      1288.25,
      1,
    ],
    ['k,v / a,10 / b,20 / c,60 / Total,90 / Average,30', 90, 2],
    ['k,v / a,100 / b,200 / (All),300', 300, 1],
    ['k,v / Store A,10 / Store B,20 / Store C,30 / Jami,60', 60, 1],
    ['k,v / Pens,15 / Ink,20 / Glue,6 /  / Jami,41', 41, 1],
    ['k,v / /,1040 / /shop,20 / ,1060', 1060, 1],
    ['k,v / a,33.3 / b,33.3 / c,33.3 / **Total**,100.0', 99.9, 1],
  ])('%s', async (rows, sum, count) => {
    for (const partitionBytes of [undefined, 7]) {
      const { sums, said } = await profileOf(table(rows), { partitionBytes });
      expect(sums.v).toBe(sum);
      expect(said).toMatch(new RegExp(`Skipped ${count} rows? of totals \\(line \\d`));
    }
  });

  test('`table`: 0 keeps them', async () => {
    expect(await sumOf(table('k,v / a,1 / b,2 / Total,3'), { table: 0 })).toMatchObject({
      byKey: { Total: 3 },
      said: '',
    });
  });

  test.each([
    ['last', (rows: string, sum: number) => `${rows}Samtals,${sum}\n`],
    ['first', (rows: string, sum: number) => `Samtals,${sum}\n${rows}`],
    ['in the middle', (rows: string, sum: number) => rows.replace('\ng3,', `\nSamtals,${sum}$&`)],
    ['after each group', (rows: string) => rows.replace(/(?:g.*\n){1000}/g, '$&Subtotal,499500\n')],
    ['after each group, by any name', (rows: string) => rows.replace(/(?:g.*\n){1000}/g, '$&Jami,499500\n')],
  ])('in a long table: %s', async (_, place) => {
    const rows = repeat(250_000, (n) => `g${Math.floor(n / 50_000)},${n % 1000}`);
    const { groups, said } = await sumOf(`k,v\n${place(rows, 124_875_000)}`, { partitionBytes: 300_000 });
    expect(groups.map(({ sum }) => sum)).toEqual(Array(5).fill(24_975_000));
    expect(said).toMatch(/^Skipped \d+ rows? of totals[^\n]*$/);
  });
});

describe('counted and named', () => {
  test.each([
    ['k,v / a,10 / b,20 / ,30', 60, /line 4 equals the sum/],
    ['k,v / a,10 / b,20 / c,30 / d,60', 120, /line 5 equals the sum/],
    ['k,v / 1,412 / 2,377 / 3,905 / 4,1694', 3388, /line 5 equals the sum/],
    ['k,v / Pens,15 / Ink,20 / Hamsi,35', 70, /line 4 equals the sum/],
    ['k,v / a,10 / b,20 / Total,95', 125, /may be totals.*line 4/],
  ])('%s', async (rows, sum, warning) => {
    const { sums, said } = await profileOf(table(rows));
    expect(sums.v).toBe(sum);
    expect(said).toMatch(warning);
  });
});

describe('data, with nothing to warn of', () => {
  test.each([
    'k,v / a,1 / b,2 / c,3',
    'k,v / Jan,100 / Feb,200 / Mar,300',
    'k,v / a,1 / b,1 / c,2 / d,3 / e,5 / f,8 / g,13 / h,21',
    'k,v / a,1 / b,1 / c,2 / d,4 / e,8 / f,16',
    'k,v / a,50 / b,30 / c,20',
    'k,v / a,0 / b,0 / c,7 / d,7',
    'k,n,v / Total Recall,film,3 / Heat,film,4 / Total Wine,shop,9',
    'd,k,v / 2024-01-01,bill,120.50 / 2024-01-02,bill,80.25 / 2024-01-03,payment,200.75',
    'k,v / a,100.17 / b,-100.17 / c,250.31 / d,-250.31 / e,30.17 / f,30.17',
  ])('%s', async (rows) => {
    expect(await profileOf(table(rows))).toMatchObject({ rows: rows.split(' / ').length - 1, said: '' });
  });

  test('random tables lose no row, and hardly ever draw a warning', async () => {
    const tables = fc.sample(fc.tuple(fc.integer({ min: 5, max: 60 }), fc.nat(2), fc.nat()), {
      ...runs(1),
      numRuns: 200,
    });
    let warned = 0;
    for (const [length, kind, seed] of tables) {
      let state = (seed % 1e9) + 1;
      const below = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
      const value = () => [below(10), 50 * below(20), (below(20_000) - 5000) / 100][kind];
      const text = `k,note,v,w\n${repeat(length, (n) => `item ${n},${below(5) ? 'ok' : ''},${value()},${value()}`)}`;
      const { rows, said } = await profileOf(text);
      expect(rows, text).toBe(length);
      if (said) warned++;
    }
    expect(warned).toBeLessThan(3);
  });
});
