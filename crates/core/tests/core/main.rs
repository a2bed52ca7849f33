//! The core, held to its promises through its public interface.

mod actions;
mod checks;
mod diff;
mod exports;
mod gateways;
mod ignoring;
mod inputs;
mod layers;
mod masking;
mod properties;
mod released;
mod routes;
mod snapshots;
mod support;
mod truth;
