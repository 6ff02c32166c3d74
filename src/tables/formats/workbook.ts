// One sheet of an .xlsx workbook as a table. Formulas give the values that were saved with them.
import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { DowserError, messageOf } from '../../base/errors.js';
import { clip } from '../../text/clip.js';
import { withFileBytes } from '../../workspace/file-bytes.js';
import { folded } from '../csv/cells.js';
import type { Origin } from '../csv/layout.js';
import { MAX_WORKBOOK_BYTES, unpacksTooLarge } from '../csv/limits.js';
import { listNames } from '../csv/names.js';
import { writeCsv } from './write-csv.js';

interface Sheet {
  sheet: string;
  /** A chart has none. */
  data?: unknown[][];
}

/** Excel's day 0. A time of day, or a duration, is counted from here. */
const EPOCH = Date.UTC(1899, 11, 30);
const DURATIONS_END = Date.UTC(1900, 2, 1);

export async function convertWorkbook(
  source: string,
  target: string,
  asked: string | undefined,
): Promise<Origin> {
  const sheets = await readSheets(source);
  const filled = sheets.filter(({ data }) => data?.length);
  const chosen = asked === undefined ? filled.at(0) : findSheet(sheets, asked);
  if (!chosen?.data?.length) {
    const remedy = filled.length > 0 ? `Those with cells are ${namesOf(filled)}.` : 'No sheet has any.';
    throw new DowserError('invalid_input', `The sheet has no cells. ${remedy}`);
  }
  writeCsv(
    target,
    chosen.data.map((row) => row.map(spell)),
  );
  const others = filled.filter((sheet) => sheet !== chosen);
  const warning = `Only the sheet ${namesOf([chosen])} was read. Pass \`sheet\` for ${clip(namesOf(others), 1000)}.`;
  return {
    format: 'xlsx',
    sheet: chosen.sheet,
    warnings: asked === undefined && others.length > 0 ? [warning] : [],
  };
}

async function readSheets(path: string): Promise<Sheet[]> {
  const tooLarge = (): DowserError => unpacksTooLarge(MAX_WORKBOOK_BYTES, 'Save the sheet as CSV.');
  const packed = withFileBytes(path, undefined, (bytes) => {
    if (bytes.size > MAX_WORKBOOK_BYTES) throw tooLarge();
    return bytes.read(0, bytes.size);
  });
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    const isRead = /^xl\/(?!pivotCache|drawings|calcChain).*\.(?:xml|rels)$/.test(name);
    if (isRead && (size += originalSize) > MAX_WORKBOOK_BYTES) throw tooLarge();
    return isRead;
  };
  try {
    // The reader would inflate without bound, so it gets the parts already inflated, each to its stated size.
    const { buffer, byteOffset, length } = zipSync(unzipSync(packed, { filter }), { level: 0 });
    return await readWorkbook(Buffer.from(buffer, byteOffset, length));
  } catch (cause) {
    if (cause instanceof DowserError) throw cause;
    throw new DowserError(
      'invalid_input',
      `The file is a zip archive, but no readable .xlsx workbook (${clip(messageOf(cause), 200)}). ` +
        'Unpack an archive first, or save the sheet as .xlsx or CSV.',
      { cause },
    );
  }
}

function namesOf(sheets: Sheet[]): string {
  return listNames(sheets.map(({ sheet }) => sheet));
}

/** By its name, or else by its number from 1. */
function findSheet(sheets: Sheet[], asked: string): Sheet {
  const found =
    sheets.find(({ sheet }) => sheet === asked) ??
    sheets.find(({ sheet }) => folded(sheet).trim() === folded(asked).trim()) ??
    (sheets[Number(asked) - 1] as Sheet | undefined);
  if (found) return found;
  throw new DowserError(
    'not_found',
    `No sheet is named ${JSON.stringify(asked)}. The sheets are ${namesOf(sheets)}.`,
  );
}

function spell(value: unknown): string {
  // Excel shows and computes 15 digits, though it saves 17: 0.30000000000000004.
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  if (!(value instanceof Date))
    return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
  const time = Math.round(value.getTime() / 1000) * 1000;
  const iso = new Date(time).toJSON() ?? '';
  if (time < EPOCH || time >= DURATIONS_END)
    return iso.slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
  return String(Math.floor((time - EPOCH) / 3_600_000)).padStart(2, '0') + iso.slice(13, 19);
}
