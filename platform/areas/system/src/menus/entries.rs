//! A tenant's menu entries, put together from the catalog and its own rows.

use kernel::{Error, Op, Page, PermissionKind, Result, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sqlx::types::Json;

pub(super) const FOLDER_COMPONENT: &str = "layouts/RouteView";
pub(super) const MAX_DEPTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EntryKind {
    Folder,
    Page,
    Action,
    Field,
}

/// What the wire contract's menu row lets one set. Text that is not set is empty.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) name: String,
    /// Empty for a root.
    pub(crate) parent_id: String,
    pub(crate) url: String,
    pub(super) component: String,
    pub(super) component_name: String,
    pub(super) redirect: String,
    pub(super) icon: String,
    pub(super) sort_no: f64,
    pub(super) route: bool,
    pub(crate) hidden: bool,
    pub(super) always_show: bool,
    pub(super) keep_alive: bool,
    pub(super) internal_or_external: bool,
    pub(super) perms: String,
    /// What a button does when not granted: "1" hides, "2" disables.
    pub(super) perms_type: String,
    /// "0" for a button that is offered to everyone.
    pub(super) status: String,
    pub(super) description: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent_id: String::new(),
            url: String::new(),
            component: String::new(),
            component_name: String::new(),
            redirect: String::new(),
            icon: String::new(),
            sort_no: 1.0,
            route: true,
            hidden: false,
            always_show: false,
            keep_alive: false,
            internal_or_external: false,
            perms: String::new(),
            perms_type: "1".into(),
            status: "1".into(),
            description: String::new(),
        }
    }
}

impl Settings {
    pub(super) fn members(&self) -> Result<Map<String, Value>> {
        Ok(serde_json::from_value(serde_json::to_value(self)?)?)
    }

    pub(super) fn overlaid(&self, changes: Map<String, Value>) -> Result<Self> {
        let mut members = self.members()?;
        members.extend(changes);
        Ok(serde_json::from_value(members.into())?)
    }

    /// Whether its address is on another site, or worked out by the client.
    pub(super) fn is_link(&self) -> bool {
        ["http://", "https://", "{{"].iter().any(|start| self.url.to_lowercase().starts_with(start))
    }
}

#[derive(Clone, Default, Serialize, JsonSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stamps {
    /// 0 for a built-in entry that is as the code has it.
    pub(super) version: i64,
    create_by: Option<String>,
    create_time: Option<Time>,
    update_by: Option<String>,
    update_time: Option<Time>,
}

#[derive(sqlx::FromRow)]
struct Stored {
    id: String,
    kind: String,
    settings: Json<Map<String, Value>>,
    url_hash: Option<String>,
    #[sqlx(flatten)]
    stamps: Stamps,
}

pub(crate) struct Entry {
    /// A built-in folder's path; for anything but a folder, the permission that grants it.
    pub(crate) id: String,
    pub(crate) kind: EntryKind,
    pub(crate) settings: Settings,
    /// As the code has them, for a built-in entry.
    pub(super) defaults: Option<Settings>,
    /// The API base of a page that the resource engine serves.
    pub(crate) resource: Option<&'static str>,
    pub(crate) is_open_to_all: bool,
    pub(super) url_hash: Option<String>,
    pub(super) stamps: Stamps,
}

impl Entry {
    fn built_in(id: &str, kind: EntryKind, settings: Settings) -> Self {
        let defaults = Some(settings.clone());
        let stamps = Stamps::default();
        Self { id: id.into(), kind, settings, defaults, resource: None, is_open_to_all: false, url_hash: None, stamps }
    }

    pub(crate) fn is_permission(&self) -> bool {
        self.kind != EntryKind::Folder && !self.is_open_to_all
    }

    pub(crate) fn is_button(&self) -> bool {
        matches!(self.kind, EntryKind::Action | EntryKind::Field)
    }
}

/// Siblings are in their order.
pub(crate) struct Menus(Vec<Entry>);

impl Menus {
    pub(crate) async fn load(op: &mut Op) -> Result<Self> {
        let stored = sqlx::query_as("SELECT *, md5(url) AS url_hash FROM sys_permission ORDER BY number");
        let stored: Vec<Stored> = stored.fetch_all(op.db()).await?;
        let mut menus = Self(Vec::new());
        op.app.catalog.pages_of(&op.tenant).for_each(|page| menus.add_built_in(page));
        let offered = op.app.catalog.permissions_of(&op.tenant);
        menus.0.retain(|entry| !entry.is_button() || offered.contains(&entry.id));
        for row in stored {
            menus.add_stored(row)?;
        }
        menus.adopt_orphans();
        menus.0.sort_by(|one, other| one.settings.sort_no.total_cmp(&other.settings.sort_no));
        Ok(menus)
    }

    fn add_built_in(&mut self, page: &Page) {
        let folder = page.folder;
        let named = |name: &str, parent: &str, place: usize| Settings {
            name: name.into(),
            parent_id: parent.into(),
            sort_no: place as f64,
            ..Settings::default()
        };
        if self.get(folder.path).is_none() {
            let (url, component, icon) = (folder.path.into(), FOLDER_COMPONENT.into(), folder.icon.into());
            let settings = Settings { url, component, icon, ..named(folder.title, "", folder.sort as usize) };
            self.0.push(Entry::built_in(folder.path, EntryKind::Folder, settings));
        }
        let settings = Settings {
            url: page.path.into(),
            component: page.component.into(),
            hidden: page.is_hidden,
            keep_alive: page.is_resource,
            ..named(page.title, folder.path, 10 * (self.children(folder.path).count() + 1))
        };
        let (resource, is_open_to_all) = (page.is_resource.then_some(page.base), page.is_open_to_all);
        self.0.push(Entry { resource, is_open_to_all, ..Entry::built_in(&page.view, EntryKind::Page, settings) });
        for (place, permission) in page.permissions.iter().enumerate() {
            let kind = if permission.kind == PermissionKind::Field { EntryKind::Field } else { EntryKind::Action };
            let settings =
                Settings { perms: permission.code.clone(), ..named(&permission.title, &page.view, place + 1) };
            self.0.push(Entry::built_in(&permission.code, kind, settings));
        }
    }

    fn add_stored(&mut self, Stored { id, kind, settings, url_hash, stamps }: Stored) -> Result<()> {
        let kind = match kind.as_str() {
            "folder" => EntryKind::Folder,
            "page" => EntryKind::Page,
            "button" => EntryKind::Action,
            _ => {
                if let Some(entry) = self.0.iter_mut().find(|entry| entry.id == id) {
                    (entry.settings, entry.stamps) = (entry.settings.overlaid(settings.0)?, stamps);
                }
                return Ok(());
            }
        };
        let settings = Settings::default().overlaid(settings.0)?;
        self.0.push(Entry {
            id,
            kind,
            settings,
            defaults: None,
            resource: None,
            is_open_to_all: false,
            url_hash,
            stamps,
        });
        Ok(())
    }

    /// A release or a package can take away an entry's parent. A button goes with it; anything else moves to the top.
    fn adopt_orphans(&mut self) {
        let is_orphan = |entry: &Entry| {
            let parent = &entry.settings.parent_id;
            !parent.is_empty() && self.get(parent).is_none() || self.ancestors(entry).any(|above| above.id == entry.id)
        };
        let orphans: Vec<_> = self.0.iter().filter(|entry| is_orphan(entry)).map(|entry| entry.id.clone()).collect();
        self.0.retain(|entry| !(entry.is_button() && orphans.contains(&entry.id)));
        self.0
            .iter_mut()
            .filter(|entry| orphans.contains(&entry.id))
            .for_each(|entry| entry.settings.parent_id.clear());
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.id == id)
    }

    pub(super) fn find(&self, id: &str) -> Result<&Entry> {
        self.get(id).ok_or_else(|| Error::not_found(format!("菜单「{id}」不存在")))
    }

    /// The roots, for an empty id.
    pub(crate) fn children<'a>(&'a self, parent: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.0.iter().filter(move |entry| entry.settings.parent_id == parent)
    }

    /// Nearest first.
    pub(crate) fn ancestors<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        let above = move |entry: &Entry| self.get(&entry.settings.parent_id);
        std::iter::successors(above(entry), move |entry| above(entry)).take(2 * MAX_DEPTH)
    }

    /// Every entry, each before those under it.
    pub(crate) fn in_order(&self) -> Vec<&Entry> {
        let (mut ordered, mut waiting) = (Vec::new(), self.children("").collect::<Vec<_>>());
        waiting.reverse();
        while let Some(entry) = waiting.pop() {
            ordered.push(entry);
            waiting.extend(self.children(&entry.id).collect::<Vec<_>>().into_iter().rev());
        }
        ordered
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = &Entry> {
        self.in_order().into_iter().filter(|entry| entry.kind == EntryKind::Page)
    }

    /// Whether `entry`, or anything under it, passes the test.
    pub(crate) fn leads_to(&self, entry: &Entry, test: &dyn Fn(&Entry) -> bool) -> bool {
        test(entry) || self.children(&entry.id).any(|child| self.leads_to(child, test))
    }

    /// A permission as users know it: `机器管理 / 导入`.
    pub(crate) fn title_of(&self, id: &str) -> String {
        let Some(entry) = self.get(id) else { return id.into() };
        match self.get(&entry.settings.parent_id).filter(|_| entry.is_button()) {
            Some(page) => format!("{} / {}", page.settings.name, entry.settings.name),
            None => entry.settings.name.clone(),
        }
    }

    /// The button, other than `except`, that has this action.
    pub(crate) fn with_perms(&self, perms: &str, except: &str) -> Option<&Entry> {
        let has = |entry: &Entry| entry.id == perms || entry.settings.perms.eq_ignore_ascii_case(perms);
        self.0.iter().find(|entry| entry.id != except && has(entry))
    }
}
