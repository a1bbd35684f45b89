//! From a token to an [`crate::Actor`].

mod caller;
mod granting;
mod token;

pub use caller::Guard;
pub(crate) use caller::{Callers, Identity, Verdict};
pub use granting::GrantingRole;
pub use token::{Claims, KEY_USER_PREFIX, SESSION_LIFETIME, Tokens};
