//! A file's text. A plan can be a large part of the memory there is, so it stays in the buffer that it came in.

use std::borrow::Cow;
use std::ops::Deref;

type Characters<'b> = Cow<'b, str>;

self_cell::self_cell! {
    pub(crate) struct Decoded {
        owner: Vec<u8>,
        #[covariant]
        dependent: Characters,
    }
}

impl Decoded {
    /// UTF-8, or UTF-16 with a byte order mark.
    pub fn of(bytes: Vec<u8>) -> Self {
        Self::new(bytes, |bytes| encoding_rs::UTF_8.decode(bytes).0)
    }
}

impl From<String> for Decoded {
    fn from(text: String) -> Self {
        Self::new(Vec::new(), |_| Cow::Owned(text))
    }
}

impl Deref for Decoded {
    type Target = str;

    fn deref(&self) -> &str {
        self.borrow_dependent()
    }
}
