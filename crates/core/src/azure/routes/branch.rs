//! The last fork on a request's way: a basic rule, a path rule, or a path map's default.

use crate::azure::gateway::*;
use crate::value::{NULL, Value};
use crate::words::{code, some_of};

#[derive(Clone, Copy)]
pub(in crate::azure) struct Branch<'g> {
    /// The rule or path map.
    pub owner: &'g Block<'g>,
    pub path_rule: Option<&'g Value<'g>>,
}

impl<'g> Branch<'g> {
    /// The branches that a rule or path map holds itself, the default last.
    pub fn within(owner: &'g Block<'g>) -> impl Iterator<Item = Self> {
        owner.get("path_rule").items().iter().map(Some).chain([None]).map(move |path_rule| Self { owner, path_rule })
    }

    /// The block that holds a rule's branches.
    pub fn owner_for(gateway: &'g Gateway, rule: &'g Block<'g>) -> Link<'g> {
        if rule.is_path_based() { gateway.named(rule, PATH_MAP) } else { Link::Found(rule) }
    }

    pub fn settings_type(&self) -> &'static str {
        if self.owner.block_type == TCP_RULE { TCP_SETTINGS } else { SETTINGS }
    }

    /// The name that it gives for a block of that type.
    pub fn name_of(&self, block_type: &str) -> &'g Value<'g> {
        let prefix = if self.owner.block_type == PATH_MAP && self.path_rule.is_none() { "default_" } else { "" };
        let is_it =
            |name: &str| name.strip_suffix("_name").and_then(|name| name.strip_prefix(prefix)) == Some(block_type);
        let members = self.path_rule.unwrap_or(self.owner.value).members();
        members.iter().find(|(name, _)| is_it(name)).map_or(&NULL, |(_, value)| value)
    }

    pub fn link(&self, gateway: &'g Gateway, block_type: &str) -> Link<'g> {
        gateway.follow(self.name_of(block_type), block_type)
    }

    pub fn mention(&self) -> String {
        match self.path_rule {
            Some(rule) => {
                format!("path_rule {} of {}", code(shown(rule.get("name"))), self.owner.mention())
            }
            None => self.owner.mention(),
        }
    }

    /// The paths that lead here.
    pub fn paths(&self) -> String {
        match self.path_rule.map(|rule| rule.get("paths")) {
            Some(paths) if paths.is_list() => some_of(&Vec::from_iter(paths.items().iter().map(shown)), 3),
            Some(paths) => shown(paths).to_owned(),
            None => "other paths".to_owned(),
        }
    }
}
