//! Stable sorts that share one copy of the sorting code.
//!
//! The standard library compiles its sort afresh for every type and closure, and each copy adds about 5 KB to the wasm
//! that a visitor downloads. These sort a list of positions instead, and then move the items into that order. A sort
//! that runs for every placement should still use the standard library's, which is quicker.

use std::cmp::Ordering;

/// The sorts of a slice. Each gives the same order as the standard method whose name it ends in.
pub trait Sort<T> {
    fn stable_sort(&mut self)
    where
        T: Ord;

    fn stable_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Works out each item's key only once.
    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn stable_sort(&mut self)
    where
        T: Ord,
    {
        self.stable_sort_by(T::cmp);
    }

    fn stable_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = sorted_positions(self.len(), &mut |first, second| compare(&self[first], &self[second]));
        rearrange(order, &mut |first, second| self.swap(first, second));
    }

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = sorted_positions(self.len(), &mut |first, second| keys[first].cmp(&keys[second]));
        rearrange(order, &mut |first, second| self.swap(first, second));
    }
}

#[inline(never)]
fn sorted_positions(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..len).collect();
    positions.sort_by(|first, second| compare(*first, *second));
    positions
}

/// Swaps items until each position holds the item that was at `sources[position]`. It follows one cycle at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut position = start;
        while sources[position] != start {
            let source = sources[position];
            swap(position, source);
            sources[position] = position;
            position = source;
        }
        sources[position] = position;
    }
}

/// Collects into a `BTreeMap` or a `BTreeSet` item by item. Their own `collect` brings another copy of the sort.
pub trait CollectSorted: Iterator + Sized {
    fn collect_sorted<C: Default + Extend<Self::Item>>(self) -> C {
        let mut collection = C::default();
        collection.extend(self);
        collection
    }
}

impl<I: Iterator> CollectSorted for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_sorts_it() {
        const VALUES: usize = 4;
        for len in 0..=6 {
            for code in 0..VALUES.pow(len) {
                // Each item carries its position, so that the test sees whether equal keys keep their order.
                let items: Vec<(usize, u32)> = (0..len).map(|at| (code / VALUES.pow(at) % VALUES, at)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|item| item.0);
                let mut by_key = items.clone();
                by_key.stable_sort_by_key(|item| item.0);
                let mut by_comparison = items;
                by_comparison.stable_sort_by(|first, second| first.0.cmp(&second.0));
                assert_eq!([&by_key, &by_comparison], [&expected, &expected]);
            }
        }
    }
}
