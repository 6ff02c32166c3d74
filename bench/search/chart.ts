// Draws timings as an SVG: a row for each query, a dot for each tool, on a logarithmic axis.

export interface Panel {
  title: string;
  /** Milliseconds for each query, by tool. */
  series: Record<string, number[]>;
}

const COLOURS: Record<string, string> = {
  Dowser: '#0072b2',
  ripgrep: '#d55e00',
  tgrep: '#009e73',
  fff: '#cc79a7',
};
const [LABELS, PANEL, GAP, ROW, TOP] = [250, 300, 40, 20, 62];
const [LOWEST, HIGHEST] = [-0.5, 4];

function text(x: number, y: number, content: string, more = ''): string {
  const escaped = content.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" ${more}>${escaped}</text>`;
}

function drawPanel({ title, series }: Panel, left: number, bottom: number): string[] {
  const x = (ms: number): number =>
    Math.round(
      left + (PANEL * (Math.min(Math.max(Math.log10(ms), LOWEST), HIGHEST) - LOWEST)) / (HIGHEST - LOWEST),
    );
  const grid = [1, 10, 100, 1000, 10_000].flatMap((ms) => [
    `<path d="M${x(ms)} ${TOP - 12}V${bottom}" stroke="#ddd"/>`,
    text(x(ms), bottom + 16, ms < 1000 ? `${ms} ms` : `${ms / 1000} s`, 'text-anchor="middle"'),
  ]);
  const dots = Object.entries(series).flatMap(([tool, times], index) => [
    text(left + index * 80, 38, `● ${tool}`, `fill="${COLOURS[tool]}"`),
    ...times.map(
      (ms, row) => `<circle cx="${x(ms)}" cy="${TOP + row * ROW}" r="4.5" fill="${COLOURS[tool]}"/>`,
    ),
  ]);
  return [text(left, 18, title, 'font-weight="bold"'), ...grid, ...dots];
}

export function drawChart(labels: string[], panels: Panel[]): string {
  const width = LABELS + panels.length * (PANEL + GAP);
  const bottom = TOP + labels.length * ROW - 8;
  const rows = labels.flatMap((label, row) => [
    `<path d="M${LABELS} ${TOP + row * ROW}H${width - GAP}" stroke="#f2f2f2"/>`,
    text(
      LABELS - 12,
      TOP + row * ROW + 4,
      label.length > 30 ? `${label.slice(0, 29)}…` : label,
      'text-anchor="end" font-family="monospace"',
    ),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 28}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...rows,
    ...panels.flatMap((panel, index) => drawPanel(panel, LABELS + index * (PANEL + GAP), bottom)),
    '</svg>\n',
  ].join('\n');
}
