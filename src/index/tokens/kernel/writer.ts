// Turns what the tokenizer recorded into a segment's postings, dictionary and filter.
import { FILTER_ROWS, writeFilter } from './filter';
import { isJoint } from './joints';
import {
  aligned,
  BLANK,
  copyShort,
  growTo,
  inlineBytes,
  JOINT,
  MAX_INLINE_BYTES,
  PUNCTUATION,
  WIDE_WORD,
  WORD,
  writeVarint,
} from './layout';
import { writePostings } from './postings';
import { ITEM_BYTES, ITEM_KIND, ITEM_TOKEN, sortItems } from './sort';
import {
  LAST_LINE,
  LENGTH,
  LINE_COUNT,
  LINE_FEED,
  recordOf,
  TEXT,
  textEnd,
  tokenCount,
  UNSTORED,
} from './token-table';
import { occurrences, occurrencesEnd, workArea } from './tokenizer';

/** A group ends at either limit, not counting its postings. Smaller groups make a search read less in vain, and the filter larger. */
const GROUP_TOKENS: usize = 128;
const GROUP_BYTES: usize = 2048;
/** A dictionary of so few groups is quicker to read whole than its filter would be. */
const UNFILTERED_GROUPS: u32 = 8;

// Where `finishSegment` left its results.
export let postings: usize = 0;
export let postingsEnd: usize = 0;
export let unstoredBytes: u32 = 0;
export let dictionary: usize = 0;
export let dictionaryEnd: usize = 0;
export let filter: usize = 0;
export let filterEnd: usize = 0;
/** For each group, and once more for the end, its offsets in the dictionary and in the postings. */
export let groups: usize = 0;
export let groupCount: u32 = 0;
/** The first group of each kind of token, and then the number of groups. */
export const KIND_STARTS: usize = memory.data(24, 4);

function kindOf(text: usize, length: u32): i32 {
  const first = u32(load<u8>(text));
  if (first <= 32) return BLANK;
  if (first < 128 && (first | 32) - 97 >= 26 && first - 48 >= 10 && first !== 95)
    return isJoint(text, length) ? JOINT : PUNCTUATION;
  for (let done: u32 = 0; done < length; done += 16) {
    const highBits = i8x16.bitmask(v128.load(text + done));
    if (highBits && done + ctz(highBits) < length) return WIDE_WORD;
  }
  return WORD;
}

/**
 * Sorts the occurrences by token, into lists of line numbers from `out` on. Afterwards a token's list starts at the
 * address in its record's LAST_LINE, and ends at the address in LINE_COUNT. Returns the end of the lists.
 */
function gatherLines(out: usize): usize {
  const cursors = out;
  let end = aligned(cursors + (usize(tokenCount) << 2));
  growTo(end);
  for (let token: u32 = 0; token < tokenCount; token++) {
    const record = inline.always(recordOf(token));
    store<usize>(cursors + (token << 2), end);
    store<usize>(record, end, LAST_LINE);
    end += token === LINE_FEED ? 4 : load<u32>(record, LINE_COUNT) << 2;
  }
  growTo(end);
  let line: u32 = 0;
  for (let at = occurrences, stop = occurrencesEnd; at < stop; at += 4) {
    const token = load<u32>(at);
    const cursor = load<usize>(cursors + (token << 2));
    const endsLine = u32(token === LINE_FEED);
    store<u32>(cursor, line);
    store<usize>(cursors + (token << 2), cursor + 4 - (endsLine << 2));
    line += endsLine;
  }
  for (let token: u32 = 0; token < tokenCount; token++)
    store<usize>(inline.always(recordOf(token)), load<usize>(cursors + (token << 2)), LINE_COUNT);
  return end;
}

/** Appends the postings of a token, and returns their length. */
function appendPostings(record: usize): u32 {
  const start = postingsEnd;
  const from = load<usize>(record, LAST_LINE);
  const to = load<usize>(record, LINE_COUNT);
  if (from < to) postingsEnd = writePostings(from, to, start);
  return u32(postingsEnd - start);
}

function commonPrefix(a: usize, b: usize, most: u32): u32 {
  for (let length: u32 = 0; length < most; length += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(a + length), v128.load(b + length)));
    if (differing) return min(length + ctz(differing), most);
  }
  return most;
}

function recordGroupStart(): void {
  store<u32>(groups + (groupCount << 3), dictionaryEnd - dictionary);
  store<u32>(groups + (groupCount << 3), postingsEnd - postings, 4);
}

function writeDictionary(items: usize, itemsEnd: usize): void {
  let item = items;
  for (let kind = BLANK; kind <= JOINT; kind++) {
    store<u32>(KIND_STARTS + (kind << 2), groupCount);
    while (item < itemsEnd && load<i32>(item, ITEM_KIND) === kind) {
      recordGroupStart();
      groupCount++;
      let limit = dictionaryEnd + GROUP_BYTES;
      const stop = min(itemsEnd, item + GROUP_TOKENS * ITEM_BYTES);
      let previous: usize = 0;
      let previousLength: u32 = 0;
      for (
        ;
        item < stop && dictionaryEnd < limit && load<i32>(item, ITEM_KIND) === kind;
        item += ITEM_BYTES
      ) {
        const record = inline.always(recordOf(load<u32>(item, ITEM_TOKEN)));
        const length = load<u32>(record, LENGTH);
        const text = length <= 16 ? record : load<usize>(record, TEXT);
        const shared = inline.always(commonPrefix(previous, text, min(previousLength, length)));
        let out = inline.always(writeVarint(dictionaryEnd, shared));
        out = inline.always(writeVarint(out, length - shared));
        const postingLength = appendPostings(record);
        out = inline.always(writeVarint(out, postingLength));
        inline.always(copyShort(out, text + shared, length - shared));
        out += length - shared;
        const moved = inline.always(inlineBytes(postingLength));
        postingsEnd -= moved;
        store<u64>(out, load<u64>(postingsEnd));
        dictionaryEnd = out + moved;
        limit += moved;
        previous = text;
        previousLength = length;
      }
    }
  }
  store<u32>(KIND_STARTS, groupCount, 20);
  recordGroupStart();
}

export function finishSegment(): void {
  const items = workArea;
  const itemsEnd = items + usize(tokenCount - LINE_FEED - 1) * ITEM_BYTES;
  growTo(itemsEnd + (itemsEnd - items));
  for (let token = LINE_FEED + 1, item = items; item < itemsEnd; token++, item += ITEM_BYTES) {
    const record = inline.always(recordOf(token));
    const kind = kindOf(load<usize>(record, TEXT), load<u32>(record, LENGTH));
    store<u64>(item, kind);
    store<u32>(item, token, ITEM_TOKEN);
    store<i32>(item, kind, ITEM_KIND);
  }
  if (itemsEnd > items) sortItems(items, itemsEnd, 0, itemsEnd);

  const linesEnd = gatherLines(itemsEnd);
  const mostDictionaryBytes =
    textEnd - load<usize>(recordOf(LINE_FEED), TEXT) + (8 + MAX_INLINE_BYTES) * usize(tokenCount);
  const mostGroups = usize(tokenCount) / GROUP_TOKENS + mostDictionaryBytes / GROUP_BYTES + 8;
  groups = aligned(linesEnd);
  groupCount = 0;
  dictionaryEnd = dictionary = groups + (mostGroups << 3);
  growTo(dictionary + mostDictionaryBytes);
  // The occurrences are no longer needed, and their postings take less room than they did.
  postingsEnd = postings = occurrences;
  unstoredBytes = appendPostings(recordOf(UNSTORED));
  writeDictionary(items, itemsEnd);

  filterEnd = filter = aligned(dictionaryEnd);
  if (groupCount <= UNFILTERED_GROUPS) return;
  filterEnd += FILTER_ROWS * ((groupCount + 7) >> 3);
  growTo(filterEnd);
  writeFilter(dictionary, groups, groupCount, filter);
}
