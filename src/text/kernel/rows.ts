// One step of a look-up in bit-sliced signatures. index/ngram/signatures.ts describes their layout.

/** ANDs `slots` with row `row` of each size in a stripe, and gives how many slots are left. */
export function keepSlots(slots: usize, sizes: usize, sizesEnd: usize, stripe: usize, row: u32): i32 {
  let left = 0;
  for (; sizes < sizesEnd; sizes += 8) {
    const rows = load<u32>(sizes);
    const rowBytes = load<u32>(sizes, 4) << 2;
    let from = stripe + (row % rows) * rowBytes;
    for (const end = slots + rowBytes; slots < end; slots += 4, from += 4) {
      const kept = load<u32>(slots) & load<u32>(from);
      store<u32>(slots, kept);
      left += popcnt(kept);
    }
    stripe += rows * rowBytes;
  }
  return left;
}
