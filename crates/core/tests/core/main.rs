//! The core, held to its promises through its public interface.

mod actions;
mod checks;
mod diff;
mod documents;
mod estates;
mod exports;
mod forms;
mod gateways;
mod ignoring;
mod inputs;
mod layers;
mod leaks;
mod logs;
mod masking;
mod printed;
mod promises;
mod properties;
mod released;
mod routes;
mod search;
mod sent;
mod settings;
mod since;
mod snapshots;
mod support;
mod truth;
