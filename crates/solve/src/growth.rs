//! Tells which variables keep positions apart, so that a designer knows what to simplify.

use std::collections::BTreeMap;
use std::ops::Range;

use minmaxer_game::Shape;

use crate::Growth;
use crate::blocks::Block;
use crate::hash::hash_bytes;

/// About so many bytes of positions are read, which keeps a stop quick.
const SAMPLE_BYTES: usize = 1 << 20;

/// Counts each variable's values in an even sample of the positions that have these numbers.
pub fn growth(shape: &Shape, blocks: &[Block], numbers: Range<usize>) -> Vec<Growth> {
    let count = blocks.iter().map(|block| block.len).sum::<usize>().min(numbers.end) - numbers.start;
    // An odd stride does not fall in step with choices of two or four options.
    let stride = (count / (SAMPLE_BYTES / shape.size.max(32)).max(16)) | 1;
    let mut sample = Vec::new();
    let (mut next, mut left) = (numbers.start, count.div_ceil(stride));
    for block in blocks {
        while next < block.len && left > 0 {
            sample.push((usize::from(block.origins[next].site), block.position(next).as_flattened()));
            (next, left) = (next + stride, left - 1);
        }
        next = next.saturating_sub(block.len);
    }
    growth_among(shape, sample.into_iter())
}

/// Counts each variable's values in these positions, each of which comes with the number of its site.
pub fn growth_among<'a>(shape: &Shape, sample: impl Iterator<Item = (usize, &'a [u8])>) -> Vec<Growth> {
    let mut values: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for (site, at) in sample {
        for variable in shape.sites.get(site).iter().flat_map(|site| &site.variables) {
            let parts = variable.bytes.iter().filter_map(|range| at.get(range.clone()));
            values.entry(&variable.name).or_default().push(parts.fold(0, hash_bytes));
        }
    }
    let count_values = |(variable, mut hashes): (&str, Vec<u64>)| {
        hashes.sort_unstable();
        hashes.dedup();
        Growth { variable: variable.to_string(), values: hashes.len() }
    };
    let mut growth: Vec<Growth> = values.into_iter().map(count_values).filter(|growth| growth.values > 1).collect();
    growth.sort_by_key(|growth| std::cmp::Reverse(growth.values));
    growth
}
