//! The machines that a sheet names: which are new, which leave stock, and which are there already.

use std::collections::HashMap;

use chrono::NaiveDate;
use kernel::money::yuan;
use kernel::{Error, Id, Op, Result};
use resource::{Binds, Resources, within_scope};

use super::OUT_OF_SCOPE;
use super::entry::{Entry, MachineEntry, SaleFacts};
use crate::custody::{self, Machine, Place};

/// Where a row puts its machine. An id is `None` for a dealer or a shop that is not stored yet.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Warehouse,
    Dealer(Option<Id>),
    Shop { terminal: Option<Id>, dealer: Option<Id> },
}

pub(super) enum Verdict {
    New {
        model: Id,
    },
    /// With the names of its blank fields that the row fills.
    Adopted {
        machine: Machine,
        filled: Vec<String>,
    },
    AlreadyThere,
}

#[derive(sqlx::FromRow)]
struct Details {
    id: Id,
    model_code: String,
    imei: Option<String>,
    iccid: Option<String>,
    built_on: Option<NaiveDate>,
    holder: Option<String>,
    is_reached: bool,
    /// The stocks that earlier sheets put it in; null is a warehouse.
    opened_with: Vec<Option<Id>>,
}

/// A live sale, or one that an earlier sheet made.
#[derive(sqlx::FromRow)]
struct Sale {
    machine_id: Id,
    terminal_id: Id,
    is_live: bool,
    #[sqlx(flatten)]
    facts: SaleFacts,
}

struct Stored {
    machine: Machine,
    details: Details,
    sales: Vec<Sale>,
}

pub(super) struct Machines {
    by_sn: HashMap<String, Stored>,
    /// The machine that has each IMEI or ICCID of the sheet's. The two never look alike.
    carriers: HashMap<String, Id>,
    /// The package's limit, and how many more it allows. The table's trigger has the last word.
    quota: Option<(i64, i64)>,
}

impl Machines {
    pub(super) async fn read(op: &mut Op, entries: &[&Entry<'_>]) -> Result<Self> {
        let entries: Vec<_> = entries.iter().filter_map(|entry| entry.machine.as_ref()).collect();
        let sns = entries.iter().map(|entry| Some(entry.sn));
        let ids: Vec<_> = having(op, "sn", sns.collect()).await?.into_iter().map(|(_, id)| id).collect();
        let machines = custody::lock_ids(op, &ids).await?;

        let mut binds = Binds::default();
        let (wanted, scope) = (binds.add(&ids), within_scope(op, Resources::of(op).get("machine"), &mut binds));
        let statement = format!(
            "SELECT id, imei, iccid, built_on, ({scope}) IS TRUE AS is_reached,
                    (SELECT code FROM machine_model WHERE id = t.model_id) AS model_code,
                    coalesce((SELECT name FROM terminal WHERE id = t.terminal_id), (SELECT name FROM dealer WHERE id = t.dealer_id),
                             (SELECT name FROM warehouse WHERE id = t.warehouse_id)) AS holder,
                    ARRAY(SELECT dealer_id FROM opening_row WHERE machine_id = t.id AND terminal_id IS NULL) AS opened_with
             FROM machine t WHERE id = ANY({wanted})"
        );
        let details: Vec<Details> = binds.query_as(statement).fetch_all(op.db()).await?;
        let mut details: HashMap<_, _> = details.into_iter().map(|details| (details.id, details)).collect();
        let mut sales = sales_of(op, &ids).await?;
        let by_sn = machines.into_iter().filter_map(|machine| {
            let (details, sales) = (details.remove(&machine.id)?, sales.remove(&machine.id).unwrap_or_default());
            Some((machine.sn.to_lowercase(), Stored { machine, details, sales }))
        });
        let by_sn = by_sn.collect();

        let mut carriers = having(op, "imei", entries.iter().map(|entry| entry.imei).collect()).await?;
        carriers.extend(having(op, "iccid", entries.iter().map(|entry| entry.iccid).collect()).await?);
        let quota = sqlx::query_as(
            "SELECT max_machines, max_machines - quota_used('machines') FROM tenant_state WHERE max_machines IS NOT NULL",
        );
        Ok(Self { by_sn, carriers: carriers.into_iter().collect(), quota: quota.fetch_optional(op.db()).await? })
    }

    pub(super) fn judge(&self, entry: &MachineEntry, target: Target) -> Result<Verdict> {
        let stored = self.by_sn.get(&entry.sn.to_lowercase());
        if stored.is_some_and(|stored| !stored.details.is_reached) {
            return Err(Error::conflict(format!("机器「{}」{OUT_OF_SCOPE}", entry.sn)).on("sn"));
        }
        for (field, number) in [("imei", entry.imei), ("iccid", entry.iccid)] {
            let carrier = number.and_then(|number| self.carriers.get(&number.to_lowercase()));
            if carrier.is_some_and(|id| Some(*id) != stored.map(|stored| stored.machine.id)) {
                let message = format!("{}「{}」已属于另一台机器", field.to_uppercase(), number.unwrap_or_default());
                return Err(Error::conflict(message).on(field));
            }
        }
        let built_on = entry.built_on.or_else(|| stored?.details.built_on);
        if let Some((built_on, _)) = built_on.zip(entry.sale.sold_on).filter(|(built_on, sold_on)| sold_on < built_on) {
            return Err(Error::field("soldOn", format!("销售日期不能早于出厂日期 {built_on}")));
        }
        match (stored, entry.model) {
            (Some(stored), _) => stored.judge(entry, target),
            (None, Some(model)) => Ok(Verdict::New { model }),
            (None, None) => Err(Error::field("modelCode", format!("机器「{}」是新机器，请填写机型", entry.sn))),
        }
    }

    /// Counts a new machine against the package.
    pub(super) fn take_place(&mut self) -> Result<()> {
        match &mut self.quota {
            Some((most, ..=0)) => {
                let message = format!("机器数将超过套餐的上限（{most} 台），请联系平台管理员升级套餐");
                return Err(Error::conflict(message).on("sn"));
            }
            Some((_, room)) => *room -= 1,
            None => {}
        }
        Ok(())
    }
}

/// The machines that have these values in a unique column, each with its value in lower case.
async fn having(op: &mut Op, column: &str, values: Vec<Option<&str>>) -> Result<Vec<(String, Id)>> {
    let mut binds = Binds::default();
    let wanted = binds.add(values.into_iter().flatten().map(str::to_lowercase).collect::<Vec<_>>());
    // Planned anew each time, because the table may have been empty a moment ago.
    let statement = format!(
        "SELECT wanted, t.id FROM unnest({wanted}) wanted,
         LATERAL (SELECT id FROM machine WHERE lower({column}) = wanted AND {column} IS NOT NULL LIMIT 1) t"
    );
    Ok(binds.query_as(statement).persistent(false).fetch_all(op.db()).await?)
}

async fn sales_of(op: &mut Op, machines: &[Id]) -> Result<HashMap<Id, Vec<Sale>>> {
    let sales = sqlx::query_as::<_, Sale>(
        "SELECT machine_id, terminal_id, ended_on IS NULL AS is_live, sold_on, price_fen, warranty_ends_on
         FROM sale WHERE machine_id = ANY($1) AND (ended_on IS NULL OR origin = 'opening')",
    );
    let mut by_machine: HashMap<_, Vec<_>> = HashMap::new();
    for sale in sales.bind(machines).fetch_all(op.db()).await? {
        by_machine.entry(sale.machine_id).or_default().push(sale);
    }
    Ok(by_machine)
}

/// A value that the row gives and the books do not have.
struct Difference {
    field: &'static str,
    label: &'static str,
    stored: Option<String>,
}

fn differs(field: &'static str, label: &'static str, [given, stored]: [Option<String>; 2]) -> Option<Difference> {
    let given = given?;
    stored.as_ref().is_none_or(|stored| !stored.eq_ignore_ascii_case(&given)).then_some(Difference {
        field,
        label,
        stored,
    })
}

fn shown<T: ToString>(values: [Option<T>; 2]) -> [Option<String>; 2] {
    values.map(|value| value.map(|value| value.to_string()))
}

fn sale_difference(given: SaleFacts, stored: SaleFacts) -> Option<Difference> {
    let both = [given, stored];
    differs("soldOn", "销售日期", shown(both.map(|sale| sale.sold_on)))
        .or_else(|| differs("priceFen", "成交价", both.map(|sale| sale.price_fen.map(yuan))))
        .or_else(|| differs("warrantyEndsOn", "保修截止", shown(both.map(|sale| sale.warranty_ends_on))))
}

impl Stored {
    fn judge(&self, entry: &MachineEntry, target: Target) -> Result<Verdict> {
        let Self { machine, details, .. } = self;
        if entry.model.is_some_and(|model| model != machine.model_id) {
            let stored = Some(details.model_code.clone());
            return Err(self.refusal(Difference { field: "modelCode", label: "机型", stored }));
        }
        let differences = [
            differs("imei", " IMEI ", shown([entry.imei, details.imei.as_deref()])),
            differs("iccid", " ICCID ", shown([entry.iccid, details.iccid.as_deref()])),
            differs("builtOn", "出厂日期", shown([entry.built_on, details.built_on])),
        ];
        let mut differences = differences.into_iter().flatten();
        if self.has_reached(entry, target)? {
            return differences.next().map_or(Ok(Verdict::AlreadyThere), |difference| Err(self.refusal(difference)));
        }
        match (machine.place, target) {
            (Place::InStock { .. }, _) => {}
            (Place::DealerStock { dealer }, Target::Shop { dealer: Some(own), .. }) if dealer == own => {}
            _ => {
                let holder = details.holder.as_ref().map(|holder| format!("，在「{holder}」")).unwrap_or_default();
                return Err(machine.refusal(&format!("{}{holder}，与这一行不符", machine.wrong_state())).on("sn"));
            }
        }
        let filled = differences.map(|difference| match difference.stored {
            Some(_) => Err(self.refusal(difference)),
            None => Ok(difference.field.into()),
        });
        Ok(Verdict::Adopted { machine: machine.clone(), filled: filled.collect::<Result<_>>()? })
    }

    /// Whether it is where the row says, or has moved on since a sheet put it there: an old sheet that is
    /// sent again must not pull it back.
    fn has_reached(&self, entry: &MachineEntry, target: Target) -> Result<bool> {
        let (place, opened_with) = (self.machine.place, &self.details.opened_with);
        Ok(match target {
            Target::Warehouse => matches!(place, Place::InStock { .. }) || opened_with.contains(&None),
            Target::Dealer(Some(dealer)) => {
                place == Place::DealerStock { dealer } || opened_with.contains(&Some(dealer))
            }
            Target::Shop { terminal: Some(terminal), .. }
                if place.site().is_some_and(|site| site.terminal == terminal) =>
            {
                let live = self.sales.iter().find(|sale| sale.is_live);
                let difference = live.and_then(|sale| sale_difference(entry.sale, sale.facts));
                return difference.map_or(Ok(true), |difference| Err(self.refusal(difference)));
            }
            Target::Shop { terminal: Some(terminal), .. } => {
                let mut earlier = self.sales.iter().filter(|sale| sale.terminal_id == terminal);
                earlier.any(|sale| sale_difference(entry.sale, sale.facts).is_none())
            }
            _ => false,
        })
    }

    fn refusal(&self, Difference { field, label, stored }: Difference) -> Error {
        let reason = match stored {
            Some(stored) => format!("已登记的{label}是「{stored}」，与这一行不符"),
            None => format!("已在系统中，但没有{label}；期初导入不修改已有的记录"),
        };
        self.machine.refusal(&reason).on(field)
    }
}
