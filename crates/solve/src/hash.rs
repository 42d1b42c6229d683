//! A quick hash of positions, by folded multiplication as in wyhash. It is the same on every machine.

use crate::blocks::Word;

/// The fractions of pi, the golden ratio and the root of 3.
const SPREAD: [u64; 3] = [0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15, 0xBB67_AE85_84CA_A73B];

#[inline]
pub fn hash(position: &[Word]) -> u64 {
    let (pairs, rest) = position.as_chunks::<2>();
    let mut state = SPREAD[0];
    for &[first, second] in pairs {
        state = fold(state ^ u64::from_le_bytes(first), SPREAD[1] ^ u64::from_le_bytes(second));
    }
    if let [last] = *rest {
        state = fold(state ^ u64::from_le_bytes(last), SPREAD[1]);
    }
    fold(state, SPREAD[2])
}

pub fn hash_bytes(seed: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut last = Word::default();
    last[..rest.len()].copy_from_slice(rest);
    hash(&[seed.to_le_bytes(), hash(words).to_le_bytes(), last])
}

/// One well-mixed number from two.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    hash(&[a.to_le_bytes(), b.to_le_bytes()])
}

#[inline]
fn fold(a: u64, b: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b);
    wide as u64 ^ (wide >> 64) as u64
}
