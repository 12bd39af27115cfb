//! Mapping samples to integers in the same order. Finding the least of many integers vectorises,
//! and finding the least of many floats does not.

/// A type with an integer for each value, which sorts as the values other than NaN do.
pub trait Ranked {
    type Rank: Ord + Copy;

    fn rank(self) -> Self::Rank;
    fn of_rank(rank: Self::Rank) -> Self;
}

macro_rules! their_own_rank {
    ($($type:ty),*) => {$(
        impl Ranked for $type {
            type Rank = Self;

            #[inline(always)]
            fn rank(self) -> Self {
                self
            }

            fn of_rank(rank: Self) -> Self {
                rank
            }
        }
    )*};
}

their_own_rank!(u8, i8, u16, i16, u32, i32, u64, i64);

/// A float's bits sort as a signed integer once those of a negative one's magnitude are flipped.
macro_rules! ranked_by_bits {
    ($($type:ty: $rank:ty),*) => {$(
        impl Ranked for $type {
            type Rank = $rank;

            #[inline(always)]
            fn rank(self) -> $rank {
                let bits = self.to_bits().cast_signed();
                bits ^ if bits < 0 { <$rank>::MAX } else { 0 }
            }

            fn of_rank(rank: $rank) -> Self {
                Self::from_bits(Self::from_bits(rank.cast_unsigned()).rank().cast_unsigned())
            }
        }
    )*};
}

ranked_by_bits!(f32: i32, f64: i64);
