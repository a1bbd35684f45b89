//! The Casbin model and the default roles.
//!
//! A permission is written `<base>:<action>`, such as `machine:import`.

mod defaults;
mod rules;

pub use defaults::{DefaultRole, RoleScope, default_role, default_roles};
pub use rules::RoleRules;
