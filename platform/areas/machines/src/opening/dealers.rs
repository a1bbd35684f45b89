//! The dealers that a sheet names, by code or by name.

use std::collections::HashSet;

use kernel::{Error, Id, Op, Result};
use network::opening::{self, NewDealer};
use resource::{Binds, Resources, within_scope};

use super::entry::{DealerEntry, Entry};
use super::{OUT_OF_SCOPE, key};

#[derive(sqlx::FromRow)]
pub(super) struct Dealer {
    /// `None` until it is stored.
    pub(super) id: Option<Id>,
    code: Option<String>,
    pub(super) name: String,
    is_active: bool,
    is_reached: bool,
    #[sqlx(skip)]
    keys: (Option<String>, String),
}

impl Dealer {
    fn keyed(self) -> Self {
        Self { keys: (self.code.as_deref().map(str::to_lowercase), key(&self.name)), ..self }
    }

    pub(super) fn check_takes_more(&self) -> Result<()> {
        let refusal = || Error::conflict(format!("经销商「{}」已暂停或终止合作", self.name)).on("dealerName");
        self.is_active.then_some(()).ok_or_else(refusal)
    }
}

/// Every stored dealer, and then the new ones. Rows refer to them by their place.
pub(super) struct Dealers<'a> {
    pub(super) all: Vec<Dealer>,
    /// The codes and names that some row gives together, which hold for rows that give only one of them.
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Dealers<'a> {
    pub(super) async fn read(op: &mut Op, entries: &[&Entry<'a>]) -> Result<Self> {
        let mut binds = Binds::default();
        let scope = within_scope(op, Resources::of(op).get("dealer"), &mut binds);
        let statement = format!(
            "SELECT id, code, name, status = 'active' AS is_active, ({scope}) IS TRUE AS is_reached
             FROM dealer t ORDER BY id FOR SHARE"
        );
        let stored: Vec<Dealer> = binds.query_as(statement).fetch_all(op.db()).await?;
        let pairs = entries.iter().filter_map(|entry| entry.dealer.code.zip(entry.dealer.name)).collect();
        Ok(Self { all: stored.into_iter().map(Dealer::keyed).collect(), pairs })
    }

    pub(super) fn place_of(&self, id: Id) -> Option<usize> {
        self.all.iter().position(|dealer| dealer.id == Some(id))
    }

    pub(super) fn id(&self, place: Option<usize>) -> Option<Id> {
        self.all[place?].id
    }

    pub(super) fn find_or_add(&mut self, DealerEntry { code, name, .. }: DealerEntry) -> Result<Option<usize>> {
        let Some(given) = code.or(name) else { return Ok(None) };
        let field = if code.is_some() { "dealerCode" } else { "dealerName" };
        if let Some(place) = self.find(code, name)? {
            let unreached = || Error::conflict(format!("经销商「{given}」{OUT_OF_SCOPE}")).on(field);
            return self.all[place].is_reached.then_some(Some(place)).ok_or_else(unreached);
        }
        if code.is_none() || name.is_none() {
            let given = key(given);
            let pair = self.pairs.iter().find(|(code, name)| key(code) == given || key(name) == given);
            if let Some(&(code, name)) = pair {
                return self.find_or_add(DealerEntry { code: Some(code), name: Some(name), is_direct: false });
            }
        }
        let name =
            name.ok_or_else(|| Error::field(field, format!("经销商编码「{given}」不存在；要新建，请填写经销商名称")))?;
        let (code, name) = (code.map(String::from), name.into());
        self.all
            .push(Dealer { id: None, code, name, is_active: true, is_reached: true, keys: Default::default() }.keyed());
        Ok(Some(self.all.len() - 1))
    }

    fn find(&self, code: Option<&str>, name: Option<&str>) -> Result<Option<usize>> {
        let coded = |code: &str| {
            let wanted = Some(code.to_lowercase());
            self.all.iter().position(|dealer| dealer.keys.0 == wanted)
        };
        let Some(name) = name else { return Ok(code.and_then(coded)) };
        let wanted = key(name);
        let named: Vec<_> = (0..self.all.len()).filter(|place| self.all[*place].keys.1 == wanted).collect();
        let conflict = |field, message: String| Err(Error::conflict(message).on(field));
        match (code, code.and_then(coded), &named[..]) {
            (None, _, []) => Ok(coded(name)),
            (None, _, [place]) => Ok(Some(*place)),
            (None, ..) => conflict("dealerName", format!("有多家经销商叫「{name}」，请填写经销商编码")),
            (_, Some(place), _) if named.contains(&place) || !self.all[place].is_reached => Ok(Some(place)),
            (Some(code), Some(place), _) => {
                conflict("dealerName", format!("编码「{code}」的经销商是「{}」，不是「{name}」", self.all[place].name))
            }
            (_, None, []) => Ok(None),
            (Some(code), None, [place, ..]) => match &self.all[*place] {
                Dealer { code: Some(own), is_reached: true, .. } => {
                    conflict("dealerCode", format!("经销商「{name}」的编码是「{own}」，不是「{code}」"))
                }
                _ => Ok(Some(*place)),
            },
        }
    }

    /// One that came without a code gets the first of JX0001, JX0002… that is free.
    pub(super) async fn store(&mut self, op: &mut Op) -> Result<()> {
        let taken: HashSet<_> = self.all.iter().filter_map(|dealer| dealer.keys.0.clone()).collect();
        let mut free =
            (1..).map(|number| format!("JX{number:04}")).filter(|code| !taken.contains(&code.to_lowercase()));
        let mut new: Vec<_> = self.all.iter_mut().filter(|dealer| dealer.id.is_none()).collect();
        let codes: Vec<_> = new.iter().filter_map(|dealer| dealer.code.clone().or_else(|| free.next())).collect();
        let rows: Vec<_> =
            new.iter().zip(&codes).map(|(dealer, code)| NewDealer { code, name: &dealer.name }).collect();
        let ids = opening::add_dealers(op, &rows).await?;
        new.iter_mut().zip(ids).for_each(|(dealer, id)| dealer.id = Some(id));
        Ok(())
    }
}
