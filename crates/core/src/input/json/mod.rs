//! The output of `terraform show -json`.

pub(super) mod envelope;
pub(super) mod outline;
pub(super) mod skeleton;
