//! Seeded random numbers, which are the same on every machine and in every version.

/// The SplitMix64 generator (Steele, Lea and Flood, 2014).
#[derive(Clone)]
pub(super) struct Random(pub u64);

impl Random {
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed(self.0)
    }

    /// A number below `end`, which is from 1 to 2³².
    #[inline(always)]
    pub fn below(&mut self, end: usize) -> usize {
        (((self.bits() >> 32) * end as u64) >> 32) as usize
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in 1..values.len() {
            values.swap(last, self.below(last + 1));
        }
    }
}

/// Scrambles a number, so that each of its bits changes half of the result's.
#[inline(always)]
pub(super) fn mixed(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
