// Reads the usual spellings of dates. A cell gives every reading it allows; only its whole column picks one.
import { narrow } from './numbers.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date as `2024-01-31` or `2024-01-31 09:30:00`, under each order in which it is a real day. */
type DateReadings = Partial<Record<DateOrder, string>>;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
/** Every spelling has digits on both sides of some other sign. */
const DATE_SHAPE = /[\d０-９][^\d０-９]+[\d０-９]/;
const TIME =
  /(?:T|,? +|(?<=日))(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)| ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日号일])$/;
const YEAR_UNSURE = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(?:[a-z]{3,9}, )?(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4})$/i;

/** @example readDate('03/02/2024') // { dmy: '2024-02-03', mdy: '2024-03-02' } */
export function readDate(cell: string): DateReadings | undefined {
  if (cell.length < 6 || cell.length > 48 || !DATE_SHAPE.test(cell)) return undefined;
  const text = narrow(cell);
  const clock = text.includes(':') ? TIME.exec(text) : null;
  const time = clock ? readTime(clock) : '';
  const days = time === undefined ? undefined : readDay(clock ? text.slice(0, clock.index) : text);
  if (!days || !(days.dmy ?? days.mdy ?? days.ymd)) return undefined;
  for (const order of DATE_ORDERS) days[order] &&= days[order] + time;
  return days;
}

function readDay(text: string): DateReadings | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return certain(isoDay(parts[1], parts[3] ?? parts[5], parts[4] ?? parts[6]));
  if ((parts = YEAR_UNSURE.exec(text))) {
    const [, first, separator, second, last] = parts;
    // `1.2.10` is a version.
    if (separator === '.' && text.length < 8) return undefined;
    const ymd = first.length === 2 && last.length === 2 ? isoDay(first, second, last) : undefined;
    return { dmy: isoDay(last, second, first), mdy: isoDay(last, first, second), ymd };
  }
  if ((parts = DAY_THEN_NAME.exec(text))) return certain(isoDay(parts[3], monthNamed(parts[2]), parts[1]));
  if ((parts = NAME_THEN_DAY.exec(text))) return certain(isoDay(parts[3], monthNamed(parts[1]), parts[2]));
  return undefined;
}

function certain(day: string | undefined): DateReadings {
  return { dmy: day, mdy: day, ymd: day };
}

function monthNamed(name: string): string {
  return String(MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1);
}

function isoDay(yearText: string, month: string, day: string): string | undefined {
  // Excel's rule: 00 to 29 are in this century.
  const year = yearText.length > 2 ? yearText : (Number(yearText) < 30 ? '20' : '19') + yearText;
  const lastDay = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  const real = Number(month) >= 1 && Number(month) <= 12 && Number(day) >= 1 && Number(day) <= lastDay;
  return real ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : undefined;
}

function readTime(clock: RegExpExecArray): string | undefined {
  const [, chineseHalf, hours, minutes, seconds = '00', fraction = '', latinHalf, zone = ''] = clock;
  const half = chineseHalf ?? latinHalf;
  const hour = half ? (Number(hours) % 12) + (/下|p/i.test(half) ? 12 : 0) : Number(hours);
  if (hour > 24 || Number(minutes) > 59 || Number(seconds) > 60) return undefined;
  // SQLite's date functions take only `Z` and `+08:00`.
  const offset = /\d/.test(zone)
    ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`
    : zone && 'Z';
  return ` ${String(hour).padStart(2, '0')}:${minutes}:${seconds}${fraction}${offset}`;
}
