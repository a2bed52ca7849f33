//! Equality of texts. In WebAssembly, `==` goes byte by byte.

use memchr::arch::all::is_equal;

#[inline(always)]
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    one.len() == other.len() && if one.len() < 48 { is_equal(one, other) } else { is_same_long(one, other) }
}

fn is_same_long(one: &[u8], other: &[u8]) -> bool {
    let ((words, rest), (other_words, other_rest)) = (one.as_chunks(), other.as_chunks());
    let is_same_word = |(one, other): (&_, &_)| u128::from_ne_bytes(*one) == u128::from_ne_bytes(*other);
    // A what-if's copies point at the very same text.
    std::ptr::eq(one, other) || (words.iter().zip(other_words).all(is_same_word) && is_equal(rest, other_rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_seen_at_every_position_and_length() {
        for length in 0..100 {
            let text = "a".repeat(length);
            assert!(is_same(&text, &text.clone()) && !is_same(&text, &"a".repeat(length + 1)));
            for position in 0..length {
                assert!(!is_same(&text, &format!("{}b{}", &text[..position], &text[position + 1..])));
            }
        }
    }
}
