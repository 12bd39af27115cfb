//! Sorting in little code.
//!
//! The standard sort is compiled anew for each comparison, at 2 kB of gzipped WebAssembly each. So
//! there a heapsort stands in for it, which is a tenth of that.

use std::cmp::Ordering;

/// `values.sort_unstable_by(compare)`. Equal values may end in another order in WebAssembly.
#[inline]
pub fn sort_by<T>(values: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") {
        heapsort(values, |a, b| compare(a, b).is_lt());
    } else {
        values.sort_unstable_by(compare);
    }
}

/// `values.sort_unstable_by_key(key)`.
#[inline]
pub(crate) fn sort_by_key<T, K: Ord>(values: &mut [T], key: impl Fn(&T) -> K) {
    if cfg!(target_family = "wasm") {
        heapsort(values, |a, b| key(a) < key(b));
    } else {
        values.sort_unstable_by_key(key);
    }
}

/// `values.sort_by(compare)`, for a hundred values or so. In WebAssembly it sorts by insertion.
#[inline]
pub(crate) fn sort_few_stably<T>(values: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(not(target_family = "wasm")) {
        return values.sort_by(compare);
    }
    for next in 1..values.len() {
        let mut at = next;
        while at > 0 && compare(&values[at], &values[at - 1]).is_lt() {
            values.swap(at, at - 1);
            at -= 1;
        }
    }
}

fn heapsort<T>(values: &mut [T], is_less: impl Fn(&T, &T) -> bool) {
    if values.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    // The first rounds build the heap. Each of the others moves its top behind it.
    let len = values.len();
    for round in (0..len + len / 2).rev() {
        if round < len {
            values.swap(0, round);
        }
        let (heap, mut node) = (&mut values[..round.min(len)], round.saturating_sub(len));
        while 2 * node + 1 < heap.len() {
            let mut child = 2 * node + 1;
            child += usize::from(child + 1 < heap.len() && is_less(&heap[child], &heap[child + 1]));
            if !is_less(&heap[node], &heap[child]) {
                break;
            }
            heap.swap(node, child);
            node = child;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::heapsort;

    #[test]
    fn the_heapsort_sorts_every_short_list() {
        for len in 0..=6 {
            for digits in 0..6_u32.pow(len) {
                let mut values = Vec::from_iter((0..len).map(|at| digits / 6_u32.pow(at) % 6));
                let mut sorted = values.clone();
                sorted.sort_unstable();
                heapsort(&mut values, u32::lt);
                assert_eq!(values, sorted);
            }
        }
    }
}
