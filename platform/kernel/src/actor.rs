use std::collections::HashSet;
use std::sync::Arc;

use policies::RoleScope;
use tenant_router::PolicySet;

use crate::{Id, Result};

/// Who is acting, with what their roles allow.
#[derive(Debug, Default)]
pub struct Actor {
    pub user_id: Option<Id>,
    pub username: String,
    pub realname: String,
    /// A dealer's login stays inside its company whatever its roles.
    pub dealer_id: Option<Id>,
    pub roles: Vec<HeldRole>,
    /// The command line and scheduled jobs, which hold every permission.
    unrestricted: bool,
}

#[derive(Clone, Debug)]
pub struct HeldRole {
    pub code: String,
    pub name: String,
    pub scope: RoleScope,
    pub permissions: Arc<HashSet<String>>,
}

impl HeldRole {
    /// Looks roles up in a policy set, leaving out ids that it does not know.
    pub async fn resolve(policy: &PolicySet, ids: &[Id]) -> Result<Vec<Self>> {
        let mut roles = Vec::new();
        for id in ids {
            let Some(role) = policy.role(id.0) else { continue };
            let permissions = role.allowed().await?.clone();
            roles.push(Self { code: role.code.clone(), name: role.name.clone(), scope: role.scope, permissions });
        }
        Ok(roles)
    }
}

/// The scopes under which an actor holds one permission. They are ORed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach(u8);

impl Reach {
    fn with(self, scope: RoleScope) -> Self {
        Self(self.0 | 1 << scope as u8)
    }

    pub fn includes(self, scope: RoleScope) -> bool {
        self.with(scope) == self
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Actor {
    pub fn user(id: Id, username: String, realname: String, dealer_id: Option<Id>, roles: Vec<HeldRole>) -> Self {
        Self { user_id: Some(id), username, realname, dealer_id, roles, unrestricted: false }
    }

    /// Someone to name in the log, who holds nothing.
    pub fn named(user_id: Option<Id>, username: &str, realname: &str) -> Self {
        Self { user_id, username: username.into(), realname: realname.into(), ..Self::default() }
    }

    pub fn system(username: &str, realname: &str) -> Self {
        Self { unrestricted: true, ..Self::named(None, username, realname) }
    }

    /// Only the roles that grant the permission lend it their scope.
    pub fn reach(&self, permission: &str) -> Reach {
        if self.unrestricted {
            return Reach::default().with(RoleScope::All);
        }
        let granting = self.roles.iter().filter(|role| role.permissions.contains(permission));
        granting.fold(Reach::default(), |reach, role| reach.with(role.scope))
    }

    pub fn holds(&self, permission: &str) -> bool {
        !self.reach(permission).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_role_does_not_widen_another_role_s_permission() {
        let role = |scope, permission: &str| HeldRole {
            code: String::new(),
            name: String::new(),
            scope,
            permissions: Arc::new([permission.to_string()].into()),
        };
        let roles = vec![role(RoleScope::All, "product:view"), role(RoleScope::Areas, "machine:view")];
        let actor = Actor::user(Id(1), "a".into(), "A".into(), None, roles);
        assert!(actor.reach("machine:view").includes(RoleScope::Areas));
        assert!(!actor.reach("machine:view").includes(RoleScope::All));
        assert!(!actor.holds("machine:edit"));
    }
}
