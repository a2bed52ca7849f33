//! YAML text to a [`Value`]. Several documents become a list, and `!Tag x` becomes `{"!Tag": x}`.
//!
//! A bare word that some reader takes for a number, a date or a boolean stays apart from the same word in quotes.

use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::parse::MAX_DOCUMENT_DEPTH;
use super::{Data, Members, Value};
use crate::model::Order;

/// How much aliases may add, as a multiple of the text's length.
const MOST_EXPANSION: usize = 20;
const BOOLEANS: [&str; 8] = ["true", "false", "yes", "no", "on", "off", "y", "n"];

/// None for what is not YAML, is past a bound, or holds no mapping or list.
pub(super) fn parse(text: &str) -> Option<Value<'static>> {
    let is_script_or_markup = text.starts_with("#!") || text.trim_start().starts_with('<');
    if is_script_or_markup || !(text.contains(':') || text.contains("- ")) {
        return None;
    }
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::default(),
        room: text.len() * MOST_EXPANSION,
    };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd => {}
            event => documents.push(reader.node(event, 0)?),
        }
    }
    documents.retain(|document| !document.is_null());
    // Prose and scripts with a colon in them parse too, with a sentence for a key.
    let is_data = |document: &Value| {
        document.is_collection() && document.members().iter().all(|(key, _)| !key.contains(' '))
    };
    if documents.is_empty() || !documents.iter().all(is_data) {
        return None;
    }
    if documents.len() == 1 {
        documents.pop()
    } else {
        Some(Value::of_items(documents))
    }
}

struct Reader<'t> {
    parser: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Value<'static>>,
    room: usize,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Option<Event<'t>> {
        Some(self.parser.next()?.ok()?.0)
    }

    fn node(&mut self, event: Event, depth: usize) -> Option<Value<'static>> {
        if depth > MAX_DOCUMENT_DEPTH {
            return None;
        }
        let (value, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => (scalar(&text, style), anchor, tag),
            Event::SequenceStart(anchor, tag) => (self.items(depth + 1)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.members(depth + 1)?, anchor, tag),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor)?;
                self.room = self.room.checked_sub(size(value, depth)?)?;
                return Some(value.clone());
            }
            _ => return None,
        };
        let value = tagged(value, tag.as_deref());
        if anchor != 0 {
            self.room = self.room.checked_sub(size(&value, depth)?)?;
            self.anchors.insert(anchor, value.clone());
        }
        Some(value)
    }

    fn items(&mut self, depth: usize) -> Option<Value<'static>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Some(Value::of_items(items)),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Option<Value<'static>> {
        let mut members = Members::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => break,
                Event::Scalar(key, _, 0, None) => key.into_owned(),
                _ => return None,
            };
            let event = self.next()?;
            members.push((key.into(), self.node(event, depth)?));
        }
        // Stable, so a repeated key keeps all its values.
        members.order_by(|a, b| a.0.cmp(&b.0));
        Some(Value::open(Data::Object(members)))
    }
}

fn scalar(text: &str, style: ScalarStyle) -> Value<'static> {
    let data = match text {
        _ if style != ScalarStyle::Plain => Data::Text(text.to_owned().into()),
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "true" | "false" => Data::Bool(text == "true"),
        _ => match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => Data::Integer(number),
            _ if may_be_no_text(text) => Data::Decimal(text.to_owned().into()),
            _ => Data::Text(text.to_owned().into()),
        },
    };
    Value::open(data)
}

fn may_be_no_text(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let unsigned = word.trim_start_matches(['+', '-']);
    let is_numeric = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && unsigned.matches('.').count() <= 1
        && unsigned
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"_.:+-etz ".contains(&byte));
    is_numeric
        || unsigned.starts_with("0x")
        || unsigned.starts_with("0o")
        || matches!(unsigned, ".inf" | ".nan")
        || BOOLEANS.contains(&&*word)
}

fn tagged(value: Value<'static>, tag: Option<&Tag>) -> Value<'static> {
    match tag {
        Some(tag) => Value::open(Data::Object(vec![(
            format!("!{}", tag.to_string().trim_start_matches('!')).into(),
            value,
        )])),
        None => value,
    }
}

/// About its length as text. None if it would nest too deeply at that depth.
fn size(value: &Value, depth: usize) -> Option<usize> {
    let keys: usize = value.members().iter().map(|(key, _)| key.len()).sum();
    let mut total = 1 + keys + value.reveal().map_or(0, |scalar| scalar.as_str().len());
    for child in value.children() {
        total += size(child, depth + 1)?;
    }
    (depth <= MAX_DOCUMENT_DEPTH).then_some(total)
}
