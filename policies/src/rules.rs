use std::collections::HashSet;

use casbin::prelude::{CoreApi, DefaultModel, Enforcer, MemoryAdapter, MgmtApi};

use crate::default_role;

const MODEL: &str = include_str!("../model.conf");
const SUBJECT: &str = "role";

/// One role's share of a tenant's policy set.
#[derive(Clone, Debug, Default)]
pub struct RoleRules {
    /// The default role whose grants it inherits.
    pub template: Option<String>,
    pub granted: Vec<String>,
    /// Inherited grants that the tenant took back. They deny nothing: another role may still give them.
    pub withdrawn: Vec<String>,
}

impl RoleRules {
    /// Asks Casbin which of `offered` the role holds. Each check walks every rule, so cache the answer.
    pub async fn allowed(&self, offered: &[String]) -> casbin::Result<HashSet<String>> {
        let enforcer = self.enforcer().await?;
        let mut allowed = HashSet::new();
        for permission in offered.iter().filter(|permission| !self.withdrawn.contains(permission)) {
            let Some((base, action)) = permission.split_once(':') else { continue };
            if enforcer.enforce((SUBJECT, base, action))? {
                allowed.insert(permission.clone());
            }
        }
        Ok(allowed)
    }

    async fn enforcer(&self) -> casbin::Result<Enforcer> {
        let mut enforcer = Enforcer::new(DefaultModel::from_str(MODEL).await?, MemoryAdapter::default()).await?;
        for (base, action) in self.granted.iter().filter_map(|permission| permission.split_once(':')) {
            enforcer.add_policy(vec![SUBJECT.into(), base.into(), action.into()]).await?;
        }
        if let Some(template) = self.template.as_deref().and_then(default_role) {
            let parent = format!("default:{}", template.code);
            for (base, action) in template.grants() {
                enforcer.add_policy(vec![parent.clone(), base.into(), action.into()]).await?;
            }
            enforcer.add_grouping_policy(vec![SUBJECT.into(), parent]).await?;
        }
        Ok(enforcer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::default_roles;

    const OFFERED: [&str; 5] =
        ["machine:view", "machine:import", "machine/stock:view", "product/part:cost", "new:view"];

    async fn allowed(template: Option<&str>, granted: &[&str], withdrawn: &[&str]) -> Vec<&'static str> {
        let owned = |list: &[&str]| list.iter().map(|item| item.to_string()).collect::<Vec<_>>();
        let rules =
            RoleRules { template: template.map(Into::into), granted: owned(granted), withdrawn: owned(withdrawn) };
        let allowed = rules.allowed(&owned(&OFFERED)).await.unwrap();
        OFFERED.into_iter().filter(|permission| allowed.contains(*permission)).collect()
    }

    #[test]
    fn the_ten_default_roles_keep_their_codes() {
        let codes: Vec<_> = default_roles().iter().map(|role| role.code.as_str()).collect();
        assert_eq!(codes.join(" "), "admin hq dispatch engineer quality production warehouse finance dealer operator");
    }

    #[tokio::test]
    async fn a_role_with_no_rules_holds_nothing() {
        assert!(allowed(None, &[], &[]).await.is_empty());
    }

    #[tokio::test]
    async fn a_grant_covers_neither_other_actions_nor_longer_bases() {
        assert_eq!(allowed(None, &["machine:view"], &[]).await, ["machine:view"]);
    }

    #[tokio::test]
    async fn the_admin_holds_pages_that_no_grant_names() {
        assert_eq!(allowed(Some("admin"), &[], &[]).await, OFFERED);
    }

    #[tokio::test]
    async fn a_tenant_adds_to_and_takes_from_a_default_role() {
        let changed = allowed(Some("warehouse"), &["new:view"], &["machine:import"]).await;
        assert_eq!(changed, ["machine:view", "new:view"]);
    }

    #[tokio::test]
    async fn only_admin_and_finance_see_purchase_costs() {
        for role in default_roles() {
            let sees = allowed(Some(&role.code), &[], &[]).await.contains(&"product/part:cost");
            assert_eq!(sees, ["admin", "finance"].contains(&role.code.as_str()), "{}", role.code);
        }
    }
}
