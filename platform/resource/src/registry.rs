use kernel::{Catalog, Context, Module, PermissionKind, migration};

use crate::{Field, Resource, bulk, endpoints, export, import};

/// What an area crate hands to the server.
#[derive(Default)]
pub struct Area {
    pub resources: Vec<Resource>,
    pub module: Module,
}

/// Every declared resource. They last as long as the process.
#[derive(Clone, Copy)]
pub struct Resources(pub &'static [Resource]);

impl Resources {
    pub fn of(context: &Context) -> Self {
        *context.app.service()
    }

    /// Panics on a base that nothing declares, which the server's tests rule out.
    pub fn get(self, base: &str) -> &'static Resource {
        let found = self.0.iter().find(|resource| resource.base() == base);
        found.unwrap_or_else(|| panic!("no resource is declared at {base}"))
    }

    /// The resource that this request or job is about.
    pub fn current(context: &Context) -> &'static Resource {
        Self::of(context).get(context.call.resource.unwrap_or_default())
    }

    pub(crate) fn target_of(self, link: &Field) -> &'static Resource {
        self.get(link.target().unwrap_or_default())
    }
}

pub fn assemble(areas: Vec<Area>) -> (Catalog, Resources) {
    let (resources, mut modules): (Vec<_>, Vec<_>) =
        areas.into_iter().map(|area| (area.resources, area.module)).unzip();
    let resources = Resources(resources.into_iter().flatten().map(complete).collect::<Vec<_>>().leak());
    let fields = resources.0.iter().flat_map(|resource| &resource.fields);
    let engine = Module {
        migrations: vec![migration!("0002_resource")],
        pages: resources.0.iter().map(|resource| resource.page.clone()).collect(),
        endpoints: resources.0.iter().flat_map(endpoints::of).collect(),
        jobs: vec![import::job(), export::job(), bulk::job()],
        unlogged: fields.filter(|field| field.guard.is_some()).map(|field| field.name.as_str()).collect(),
    };
    modules.insert(0, engine);
    (Catalog::new(modules), resources)
}

/// Adds what follows from a declaration: the common fields, and a permission for each verb, command and guarded field.
fn complete(mut resource: Resource) -> Resource {
    if !resource.is_log {
        let stamps = [
            Field::text("create_by", "创建人"),
            Field::time("create_time", "创建时间"),
            Field::text("update_by", "修改人"),
            Field::time("update_time", "修改时间"),
        ];
        resource.fields.extend(stamps.map(|field| field.read_only().unlisted()));
    }
    let mut page = resource.page;
    let declared = std::mem::take(&mut page.permissions);
    for (verb, _) in &resource.verbs {
        page = page.action(verb.name(), verb.title());
    }
    for command in &resource.commands {
        page = page.action(command.name, command.title);
    }
    page.permissions.extend(declared);
    for field in &resource.fields {
        if let Some((_, action)) = field.guard.and_then(|permission| permission.split_once(':')) {
            page = page.permission(action, field.label, PermissionKind::Field);
        }
    }
    Resource { page, ..resource }
}
