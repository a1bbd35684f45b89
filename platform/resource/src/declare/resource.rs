use async_trait::async_trait;
use kernel::{Context, Endpoint, Id, Op, Page, Result};

use super::{Field, Loader, Precondition, RowCommand, Rule, Scope};
use crate::{KeptCount, Row, Values, table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Add,
    Edit,
    Delete,
    Import,
    Export,
}

impl Verb {
    pub const ALL: [Self; 5] = [Self::Add, Self::Edit, Self::Delete, Self::Import, Self::Export];

    pub fn name(self) -> &'static str {
        ["add", "edit", "delete", "import", "export"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["新增", "编辑", "删除", "导入", "导出"][self as usize]
    }
}

/// How a table is written, for an owner with rules of its own. Forms, imports and undo all go
/// through it, with values that are already checked and rows that are already locked.
#[async_trait]
pub trait Writer: Send + Sync {
    async fn add(&self, op: &mut Op, resource: &'static Resource, values: &Values) -> Result<Id> {
        table::insert_one(op, resource, values).await
    }

    async fn edit(&self, op: &mut Op, resource: &'static Resource, id: Id, changes: &Values) -> Result<()> {
        table::update(op, resource, &[(id, changes)]).await
    }

    async fn delete(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        table::delete(op, resource, &[id]).await
    }

    /// Takes back a row whose import is undone. An owner with a recycle bin goes past it here.
    async fn retract(&self, op: &mut Op, resource: &'static Resource, id: Id) -> Result<()> {
        self.delete(op, resource, id).await
    }
}

/// A list page. Its table has `id`, `version`, `create_by`, `create_time`, `update_by` and
/// `update_time`, or only `id` and `create_time` if it is a [log](Self::log).
pub struct Resource {
    pub page: Page,
    /// What one row is called: 机器.
    pub noun: &'static str,
    pub table: &'static str,
    pub fields: Vec<Field>,
    /// See [`Self::on_timeline`].
    pub timeline: Option<&'static str>,
    pub scope: Scope,
    pub kept_count: Option<KeptCount>,
    pub titles_cached: bool,
    pub(crate) verbs: Vec<(Verb, String)>,
    pub(crate) commands: Vec<RowCommand>,
    pub(crate) writer: Option<Box<dyn Writer>>,
    pub(crate) loader: Option<Box<dyn Loader>>,
    pub(crate) add_endpoint: Option<fn() -> Endpoint>,
    pub(crate) find_endpoint: Option<fn() -> Endpoint>,
    pub(crate) editable: Precondition,
    pub(crate) deletable: Precondition,
    pub(crate) title_column: Option<&'static str>,
    pub(crate) key_column: Option<&'static str>,
    pub(crate) selectable: &'static str,
    pub(crate) only: Option<&'static str>,
    pub(crate) confinement: Option<fn(&Context) -> Rule>,
    pub(crate) operators_see: Option<&'static [&'static str]>,
    pub(crate) stamps_department: bool,
    pub(crate) recycles: bool,
    pub(crate) empty_hint: Option<&'static str>,
    pub(crate) parent_name: Option<&'static str>,
    pub(crate) number_prefix: Option<&'static str>,
    pub(crate) steps: &'static [&'static str],
    pub(crate) add_title: &'static str,
    /// Another page that shows a row by its key: the address up to the key, and its permission.
    pub(crate) shown_at: Option<(&'static str, &'static str)>,
    pub(crate) settings: Vec<&'static Field>,
    pub(crate) is_log: bool,
    pub(crate) integer_id: bool,
    pub(crate) reportable: bool,
}

impl Resource {
    pub fn new(page: Page, noun: &'static str, table: &'static str, scope: Scope) -> Self {
        Self {
            page: Page { is_resource: true, ..page },
            noun,
            table,
            fields: Vec::new(),
            timeline: None,
            scope,
            kept_count: None,
            titles_cached: false,
            verbs: Vec::new(),
            commands: Vec::new(),
            writer: None,
            loader: None,
            add_endpoint: None,
            find_endpoint: None,
            editable: Precondition::default(),
            deletable: Precondition::default(),
            title_column: None,
            key_column: None,
            selectable: "TRUE",
            only: None,
            confinement: None,
            operators_see: None,
            stamps_department: false,
            recycles: false,
            empty_hint: None,
            parent_name: None,
            number_prefix: None,
            steps: &[],
            add_title: Verb::Add.title(),
            shown_at: None,
            settings: Vec::new(),
            is_log: false,
            integer_id: false,
            reportable: false,
        }
    }

    pub fn fields(self, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { fields: fields.into_iter().collect(), ..self }
    }

    /// The unique code that links and imports find a row by.
    pub fn key(self, column: &'static str) -> Self {
        Self { key_column: Some(column), ..self }
    }

    /// The column that names a row to people; the first field by default.
    pub fn title(self, column: &'static str) -> Self {
        Self { title_column: Some(column), ..self }
    }

    pub fn verbs(self, verbs: impl IntoIterator<Item = Verb>) -> Self {
        Self { verbs: verbs.into_iter().map(|verb| (verb, self.permission(verb.name()))).collect(), ..self }
    }

    pub fn command(mut self, mut command: RowCommand) -> Self {
        command.permission = self.permission(command.name);
        self.commands.push(command);
        self
    }

    pub fn writer(self, writer: impl Writer + 'static) -> Self {
        Self { writer: Some(Box::new(writer)), ..self }
    }

    pub fn loader(self, loader: impl Loader + 'static) -> Self {
        Self { loader: Some(Box::new(loader)), ..self }
    }

    /// The area serves `add`, because it is more than one transaction.
    pub fn add_served_by(self, endpoint: fn() -> Endpoint) -> Self {
        Self { add_endpoint: Some(endpoint), ..self }
    }

    /// The area serves `queryById`, because some may read a row without the page.
    pub fn find_served_by(self, endpoint: fn() -> Endpoint) -> Self {
        Self { find_endpoint: Some(endpoint), ..self }
    }

    pub fn editable_in(self, states: &'static [&'static str]) -> Self {
        Self { editable: Precondition { states, ..self.editable }, ..self }
    }

    pub fn deletable_in(self, states: &'static [&'static str]) -> Self {
        Self { deletable: Precondition { states, ..self.deletable }, ..self }
    }

    /// See [`RowCommand::when`].
    pub fn deletable_when(self, test: fn(&Row) -> bool, otherwise: &'static str) -> Self {
        Self { deletable: Precondition { test: Some((test, otherwise)), ..self.deletable }, ..self }
    }

    /// See [`RowCommand::only_if`].
    pub fn editable_if(self, condition: &'static str, otherwise: &'static str) -> Self {
        Self { editable: self.editable.and(condition, otherwise), ..self }
    }

    pub fn deletable_if(self, condition: &'static str, otherwise: &'static str) -> Self {
        Self { deletable: self.deletable.and(condition, otherwise), ..self }
    }

    /// Makes it a document: its first field is 单号, in the column `no`, as `<prefix>YYYYMMDD0001`.
    pub fn numbered(self, prefix: &'static str) -> Self {
        Self { number_prefix: Some(prefix), ..self.key("no") }
    }

    /// The states on the way to a good end, which its detail view shows as progress.
    pub fn steps(self, steps: &'static [&'static str]) -> Self {
        Self { steps, ..self }
    }

    /// Shows its rows on the timeline of each machine that they link to, at the date or time in this field.
    pub fn on_timeline(self, dated_by: &'static str) -> Self {
        Self { timeline: Some(dated_by), ..self }
    }

    /// What its page calls adding a row: 申请换新.
    pub fn add_title(self, add_title: &'static str) -> Self {
        Self { add_title, ..self }
    }

    /// Sends links that name a row by its key to `address` followed by that key, for those who hold `permission`.
    pub fn shown_at(self, address: &'static str, permission: &'static str) -> Self {
        Self { shown_at: Some((address, permission)), ..self }
    }

    /// The [`crate::Setting`]s that govern it, which 业务设置 lists under its title.
    pub fn settings(self, settings: impl IntoIterator<Item = &'static Field>) -> Self {
        Self { settings: settings.into_iter().collect(), ..self }
    }

    /// Opens with another page's permission, as items do with their dictionary's. It has no menu
    /// entry, and its verbs are granted on that page, which must be declared first.
    pub fn part_of(mut self, base: &str) -> Self {
        self.page.view = format!("{base}:view");
        self
    }

    /// The field in which a sheet gives a row's parent, by its key. Parents are then imported first.
    pub fn parent_in(self, name: &'static str) -> Self {
        Self { parent_name: Some(name), ..self }
    }

    /// SQL over `t` for the rows that other rows may newly link to.
    pub fn selectable_where(self, condition: &'static str) -> Self {
        Self { selectable: condition, ..self }
    }

    /// SQL over `t` for the rows of the table that belong to this resource at all.
    pub fn only_where(self, condition: &'static str) -> Self {
        Self { only: Some(condition), ..self }
    }

    /// A migration has called `keep_count_of` on its table.
    pub fn count_kept(self, kept: KeptCount) -> Self {
        Self { kept_count: Some(kept), ..self }
    }

    /// For few rows that many others link to. Its table has the trigger `outdate_titles` on its key and title.
    pub fn titles_cached(self) -> Self {
        Self { titles_cached: true, ..self }
    }

    /// Its writer deletes into a recycle bin, so the page does not warn that there is no way back.
    pub fn recycling(self) -> Self {
        Self { recycles: true, ..self }
    }

    /// A bound that holds whatever the scope of the actor's roles.
    pub fn confined_by(self, rule: fn(&Context) -> Rule) -> Self {
        Self { confinement: Some(rule), ..self }
    }

    /// Masks every other field for an operator's login. A link to a dealer is masked for it on every page.
    pub fn shown_to_operators(self, names: &'static [&'static str]) -> Self {
        Self { operators_see: Some(names), ..self }
    }

    /// A new row keeps its maker's current department in the column `depart_id`, and shows that
    /// department's code as `sysOrgCode`, for data rules. Call it after [`Self::fields`].
    pub fn stamped_with_department(mut self) -> Self {
        let code =
            "CASE WHEN t.depart_id IS NOT NULL THEN (SELECT org_code FROM sys_depart WHERE id = t.depart_id) END";
        self.fields.push(Field::code("sys_org_code", "录入部门的编码").computed(code).api_only());
        Self { stamps_department: true, ..self }
    }

    pub fn is_stamped_with_department(&self) -> bool {
        self.stamps_department
    }

    /// What the empty page tells the user to do next.
    pub fn empty_hint(self, hint: &'static str) -> Self {
        Self { empty_hint: Some(hint), ..self }
    }

    /// Rows are appended by code and never change.
    pub fn log(self) -> Self {
        Self { is_log: true, ..self }
    }

    /// Sends ids as numbers, as the wire contract has it for tenants.
    pub fn integer_id(self) -> Self {
        Self { integer_id: true, ..self }
    }

    pub fn base(&self) -> &'static str {
        self.page.base
    }

    pub fn permission(&self, action: &str) -> String {
        format!("{}:{action}", self.base())
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn command_fields(&self, name: &str) -> &[Field] {
        self.commands.iter().find(|command| command.name == name).map_or(&[], |command| &command.fields)
    }

    pub(crate) fn has(&self, verb: Verb) -> bool {
        self.verbs.iter().any(|(offered, _)| *offered == verb)
    }

    pub(crate) fn title_field(&self) -> &Field {
        self.fields.iter().find(|field| Some(field.column) == self.title_column).unwrap_or(&self.fields[0])
    }

    pub(crate) fn key_field(&self) -> Option<&Field> {
        self.fields.iter().find(|field| Some(field.column) == self.key_column)
    }

    /// What tells one row from another in a message.
    pub(crate) fn label_field(&self) -> &Field {
        self.key_field().unwrap_or_else(|| self.title_field())
    }

    /// What a link to one of its rows shows, and is looked up by.
    pub(crate) fn code_and_title_columns(&self) -> (&'static str, &'static str) {
        (self.label_field().column, self.title_field().column)
    }

    /// `机器「A1」`
    pub fn name_of(&self, row: &Row) -> String {
        format!("{}「{}」", self.noun, row.shown(self.label_field()).unwrap_or_default())
    }
}
