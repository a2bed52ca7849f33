//! The public interface as it was released. Callers depend on every line, so add to this file and never edit it.

#![allow(clippy::type_complexity, reason = "the types are the point")]

use std::borrow::Cow;

use plansift_core::report::*;
use plansift_core::{Error, Input, Lens, MAX_BYTES, Offer, Review, narrowest_rule};

use crate::support::case;

const _: u64 = MAX_BYTES;
const _: fn(&str, Vec<u8>) -> Result<Input, Error> = Input::read;
const _: fn(&str, String) -> Result<Input, Error> = Input::read_text;
const _: fn(&str) -> bool = Input::is_configuration;
const _: fn(&Input) -> bool = Input::is_supplement;
const _: fn(&Input) -> Option<&str> = |input| input.local_modules().next();
const _: fn(Vec<Input>) -> Result<Review, Error> = Review::open;
const _: fn(&mut Review, Vec<Input>) -> Result<(), Error> = Review::supplement;
const _: fn(&Review) -> bool = Review::is_saved;
const _: fn(&Review) -> &Summary = Review::summary;
const _: fn(&Review, &str) -> Vec<usize> = Review::find;
const _: fn(&Review, &str) -> Vec<usize> = Review::search;
const _: fn(&Review, usize) -> Result<Resource, Error> = Review::resource;
const _: fn(&Review, usize, Lens) -> Result<[Vec<Node>; 2], Error> = Review::trees;
const _: fn(&mut Review, usize, Option<&str>) -> Result<(), Error> = Review::set_rules;
const _: fn(&mut Review, usize, &str) -> Result<(), Error> = Review::set_rules_with_placeholders;
const _: fn(&Review, Option<usize>, &str) -> Result<Vec<Trace>, Error> = Review::trace;
const _: fn(&Review) -> Report = Review::export;
const _: fn(&Report) -> Summary = Report::summary;
const _: fn(&Report, bool) -> String = Report::to_text;
const _: fn(&Report) -> String = Report::to_markdown;
const _: fn(&Summary) -> Vec<usize> = Summary::by_attention;
const _: fn(&Summary) -> String = Summary::headline;
const _: [fn(&Summary) -> bool; 2] = [Summary::has_changes, Summary::has_errors];
const _: fn(&Entry) -> bool = Entry::is_quiet;
const _: fn(&Node) -> [bool; 2] = Node::sides;
const _: fn(&Node) -> [Option<&Shown>; 2] = Node::values;
const _: fn(&Node) -> Vec<String> = Node::remarks;
const _: fn(&Node, &str) -> bool = Node::mentions;
const _: fn(&Node) -> (bool, [Option<u32>; 2]) = |node| (node.is_group(), node.index);
const _: fn(&[Node]) -> usize = |nodes| Counts::of(nodes).real();
const _: fn(&[&Node]) -> Option<Offer> = narrowest_rule;
const _: fn(&str, &str) -> BlockRef = BlockRef::new;
const _: fn(&str) -> Cow<str> = printable;
const _: fn(&Routes) -> String = Routes::headline;
const _: fn(&RouteChange) -> String = RouteChange::way;
const _: fn(&Trace) -> &'static str = Trace::verdict;
const _: fn(Reason) -> &'static str = Reason::explanation;
const _: fn(Origin) -> &'static str = Origin::explanation;
const _: fn(Action) -> &'static str = Action::description;
const _: fn(Fate) -> Status = Fate::status;

// Callers match on these three without a wildcard.
const _: fn(Status, Verdict, Severity) = |status, verdict, severity| {
    use Status::*;
    let (Changed | Removed | Added | Unknown | Ignored | Spurious | Unchanged) = status;
    let (Verdict::Real | Verdict::Unknown | Verdict::Ignored | Verdict::Spurious | Verdict::None) =
        verdict;
    let (Severity::Error | Severity::Warning | Severity::Info) = severity;
};

const fn is_plain_data<T: Copy + Ord + Send + Sync>() {}
const fn can_be_sent<T: Send>() {}
const _: () = {
    is_plain_data::<Reason>();
    is_plain_data::<Fate>();
    can_be_sent::<Review>();
    can_be_sent::<Report>();
};

/// Every field of the released report of a plan is still written, under the same name.
#[test]
fn no_released_field_is_lost() {
    let mut review = case("add-site");
    let resource = serde_json::to_value(review.resource(0).unwrap()).unwrap();
    for pointer in [
        "/plan",
        "/address",
        "/deposed",
        "/action",
        "/verdict",
        "/headline",
        "/reconciliation",
        "/findings",
        "/counts/spurious",
        "/printed/removed",
        "/diff/0/name",
        "/diff/0/status",
        "/routes/unchanged",
        "/routes/changes/0/fate",
        "/routes/changes/0/causes/0/block/block_type",
        "/routes/sites/0/stops/0/label",
    ] {
        assert!(resource.pointer(pointer).is_some(), "{pointer}");
    }
    review.set_rules(0, Some("all")).unwrap();
    assert_eq!(
        review.resource(0).unwrap().ignoring.what_if.as_deref(),
        Some("all")
    );
}
