//! Stable sorting whose code all callers share.
//!
//! The standard sort is compiled anew for each place that calls it, which would add a twentieth to
//! the page's download. Only the few places that sort a great deal call it themselves.

use std::cmp::Ordering;

pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for Vec<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() < 2 {
            return;
        }
        let positions =
            sorted_positions(self.len(), &|one, other| compare(&self[one], &self[other]));
        let mut items: Vec<Option<T>> = self.drain(..).map(Some).collect();
        self.extend(positions.into_iter().filter_map(|at| items[at].take()));
    }
}

#[inline(never)]
fn sorted_positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..length);
    positions.sort_by(|one, other| compare(*one, *other));
    positions
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn equal_items_keep_their_order() {
        let mut words = vec!["ccc", "b", "aaa", "a", "dd"];
        words.order_by_key(|word| word.len());
        assert_eq!(words, ["b", "a", "dd", "ccc", "aaa"]);
    }
}
