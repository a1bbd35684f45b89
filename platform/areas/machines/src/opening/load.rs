//! Judges every row in memory, and then writes those that hold, a table at a time.

use kernel::{Id, Op, Result};
use resource::{Loaded, Resource, Values, table};

use super::dealers::Dealers;
use super::entry::Entry;
use super::machines::{Machines, Target, Verdict};
use super::placing::{self, Placement};
use super::shops::Shops;
use crate::custody::{Place, Site};
use crate::warehouses;

/// What is stored, as the rows so far would leave it.
struct Books<'a> {
    dealers: Dealers<'a>,
    shops: Shops<'a>,
    machines: Machines,
}

/// A row that adds something.
struct Step<'a> {
    entry: Entry<'a>,
    dealer: Option<usize>,
    shop: Option<usize>,
    verdict: Option<Verdict>,
    effects: Vec<String>,
}

pub(super) async fn load(op: &mut Op, resource: &'static Resource, rows: &[&Values]) -> Result<Vec<Loaded>> {
    let today = op.clock.today();
    let entries: Vec<_> = rows.iter().map(|row| Entry::read(resource, row, today)).collect();
    let sound: Vec<_> = entries.iter().flatten().collect();
    // Machines are locked first, as a sale locks them.
    let machines = Machines::read(op, &sound).await?;
    let dealers = Dealers::read(op, &sound).await?;
    let mut books = Books { shops: Shops::read(op, &sound, &dealers).await?, dealers, machines };

    let (mut steps, mut settled) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry.and_then(|entry| books.enter(entry)) {
            Ok(step) if step.effects.is_empty() => settled.push(Some(Loaded::AlreadyThere)),
            Err(refusal) => settled.push(Some(Loaded::Refused(refusal))),
            Ok(step) => {
                steps.push(step);
                settled.push(None);
            }
        }
    }
    let mut ids = if steps.is_empty() { Vec::new() } else { books.store(op, resource, &steps).await? }.into_iter();
    Ok(settled.into_iter().filter_map(|loaded| loaded.or_else(|| ids.next().map(Loaded::New))).collect())
}

impl<'a> Books<'a> {
    /// A refused row leaves no dealer or shop behind.
    fn enter(&mut self, entry: Entry<'a>) -> Result<Step<'a>> {
        let (dealers, shops) = (self.dealers.all.len(), self.shops.all.len());
        self.judge(entry).inspect_err(|_| {
            self.dealers.all.truncate(dealers);
            self.shops.truncate(shops);
        })
    }

    fn judge(&mut self, entry: Entry<'a>) -> Result<Step<'a>> {
        let known = (self.dealers.all.len(), self.shops.all.len());
        let named = self.dealers.find_or_add(entry.dealer)?;
        let stated = (named.is_some() || entry.dealer.is_direct).then_some(named);
        let shop = entry.shop.as_ref().map(|shop| self.shops.find_or_add(shop, stated, &self.dealers)).transpose()?;
        let dealer = shop.map_or(named, |shop| self.shops.all[shop].dealer);
        let target = match (dealer, shop) {
            (_, Some(_)) => Target::Shop { terminal: self.shops.id(shop), dealer: self.dealers.id(dealer) },
            (Some(_), None) => Target::Dealer(self.dealers.id(dealer)),
            (None, None) => Target::Warehouse,
        };
        let verdict = entry.machine.as_ref().map(|machine| self.machines.judge(machine, target)).transpose()?;
        let is_new = matches!(verdict, Some(Verdict::New { .. }));
        let effects = [
            ("dealer", self.dealers.all.len() > known.0),
            ("terminal", self.shops.all.len() > known.1),
            ("machine", is_new),
            ("adopted", matches!(verdict, Some(Verdict::Adopted { .. }))),
        ];
        let effects: Vec<_> =
            effects.iter().filter(|(_, happens)| *happens).map(|(name, _)| name.to_string()).collect();
        if !effects.is_empty() {
            dealer.map_or(Ok(()), |dealer| self.dealers.all[dealer].check_takes_more())?;
            shop.map_or(Ok(()), |shop| self.shops.all[shop].check_takes_machines())?;
        }
        if is_new {
            self.machines.take_place()?;
        }
        Ok(Step { entry, dealer, shop, verdict, effects })
    }

    async fn store(&mut self, op: &mut Op, resource: &'static Resource, steps: &[Step<'_>]) -> Result<Vec<Id>> {
        self.dealers.store(op).await?;
        self.shops.store(op, &self.dealers).await?;
        let warehouse = warehouses::or_default(op, None).await?;

        let (mut records, mut placements, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for Step { entry, dealer, shop, verdict, effects } in steps {
            let (dealer, terminal) = (self.dealers.id(*dealer), self.shops.id(*shop));
            let to = match (dealer, terminal) {
                (_, Some(terminal)) => Place::InService(Site { terminal, dealer }),
                (Some(dealer), None) => Place::DealerStock { dealer },
                (None, None) => Place::InStock { warehouse },
            };
            let machine = entry.machine.as_ref().zip(verdict.as_ref());
            if let Some(placement) =
                machine.and_then(|(machine, verdict)| Placement::of(machine, verdict, entry.remark, to))
            {
                placements.push(placement);
                owners.push(records.len());
            }
            let values = [
                ("dealerId", dealer.into()),
                ("terminalId", terminal.into()),
                ("effects", effects.clone().into()),
                ("remark", entry.remark.into()),
            ];
            records.push(Values::of(resource, values));
        }
        let placed = placing::place(op, &placements).await?;
        for ((owner, placement), placed) in owners.into_iter().zip(&placements).zip(placed) {
            let values = [
                ("machineId", placed.machine.into()),
                ("saleId", placed.sale.into()),
                ("moveId", placed.move_id.into()),
                ("filled", placement.adopted.map(|(_, filled)| filled.to_vec()).into()),
            ];
            records[owner] = std::mem::take(&mut records[owner]).with(resource, values);
        }
        table::insert(op, resource, &records.iter().collect::<Vec<_>>()).await
    }
}
