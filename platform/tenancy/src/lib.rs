//! The life of tenants: setting up the control database, provisioning, migrating, and running their jobs.

mod ddl;
mod install;
pub mod jobs;
mod master_key;
mod migrate;
mod provision;
pub mod reporting;
mod template;

pub use install::Installation;
pub use migrate::{Migrated, migrate_all};
pub use provision::{Prepared, Provisioner};
