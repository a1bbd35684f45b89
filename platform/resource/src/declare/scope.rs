use kernel::Context;
use policies::RoleScope;

use crate::sql::Binds;

/// The rows of a resource that one kind of scope reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Everything,
    Nothing,
    /// SQL over the row `t`, with `{user}` and `{dealer}` for the actor's ids.
    Where(&'static str),
}

/// How each role scope applies to a resource. It binds lists, totals, reads, writes, exports and pickers alike.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub areas: Rule,
    /// For a dealer's login, and for the scope "own company".
    pub dealer: Rule,
    pub own: Rule,
}

impl Scope {
    /// Reference data: whoever may open the page sees all of it.
    pub const SHARED: Self = Self { areas: Rule::Everything, dealer: Rule::Everything, own: Rule::Everything };
    /// Only for roles whose scope is the whole tenant.
    pub const UNSCOPED_ONLY: Self = Self { areas: Rule::Nothing, dealer: Rule::Nothing, own: Rule::Nothing };

    /// The condition on `t` for this call: the scopes of the granting roles ORed, inside the actor's company.
    pub(crate) fn condition(&self, context: &Context, binds: &mut Binds) -> String {
        let (actor, reach) = (&context.actor, context.reach());
        let mut sql = |rule| match rule {
            Rule::Everything => "TRUE".to_string(),
            Rule::Nothing => "FALSE".to_string(),
            Rule::Where(template) => [("{user}", actor.user_id), ("{dealer}", actor.dealer_id)]
                .into_iter()
                .filter(|(name, _)| template.contains(name))
                .fold(format!("({template})"), |sql, (name, id)| sql.replace(name, &binds.add(id))),
        };
        let company = actor.dealer_id.map(|_| sql(self.dealer));
        if reach.includes(RoleScope::All) || (company.is_some() && reach.includes(RoleScope::Company)) {
            return company.unwrap_or_else(|| sql(Rule::Everything));
        }
        let rules = [(RoleScope::Areas, self.areas), (RoleScope::Company, self.dealer), (RoleScope::Own, self.own)];
        let reached = rules.into_iter().filter(|(scope, _)| reach.includes(*scope)).map(|(_, rule)| sql(rule));
        let reached = reached.reduce(|any, next| format!("{any} OR {next}")).unwrap_or_else(|| "FALSE".into());
        match company {
            Some(company) => format!("({reached}) AND {company}"),
            None => format!("({reached})"),
        }
    }
}
