use std::sync::Arc;

use kernel::{Context, Endpoint, Error, ErrorKind, Id, Json, Op, Params, Result, TenantId};
use resource::{Resources, Values, table};
use tenancy::Provisioner;

use super::admin;
use crate::password;

pub(super) fn endpoint() -> Endpoint {
    Endpoint::flow("sys/tenant/add", "开通租户", "sys/tenant:add", add)
}

async fn add(context: &Context, params: Params) -> Result<Json> {
    let values = resource::parse_new(context, &Resources::current(context).fields, &params)?;
    // On a task of its own, so that a closed browser tab does not leave the tenant unfinished.
    let context = context.clone();
    tokio::spawn(async move {
        match provision(&context, Arc::new(values)).await {
            // This may be the retry of a call that succeeded, which the command runner answers from its key.
            Err(error) if error.kind == ErrorKind::Conflict && context.call.idempotency_key.is_some() => {
                let refusal = || Error { field: error.field.clone(), ..Error::conflict(&error.message) };
                context.command(|_| Box::pin(std::future::ready(Err(refusal())))).await
            }
            outcome => outcome,
        }
    })
    .await?
}

async fn provision(context: &Context, values: Arc<Values>) -> Result<Json> {
    let provisioner: &Provisioner = context.app.service();
    let text = |name| values.text(name).unwrap_or_default();
    let mut op = context.begin().await?;
    let claimed = provisioner.claim(&mut op, text("code")).await?;
    let id = claimed.ok_or_else(|| Error::conflict(format!("企业代码「{}」已存在", text("code"))).on("code"))?;
    table::update(&mut op, Resources::current(context), &[(Id(id.0), &values)]).await?;
    op.commit().await?;

    let hash = password::hash(text("adminPassword")).await?;
    let (_prepared, mut db) = provisioner.build(&context.app, id).await?;
    db.begin().await?;
    admin::add_default_roles(&mut db).await?;
    admin::make_admin(&mut db, text("adminUsername"), &hash, context.now()).await?;
    db.commit().await?;
    db.close().await;
    context.command(|op| Box::pin(activate(op, id, values.clone()))).await
}

async fn activate(op: &mut Op, id: TenantId, values: Arc<Values>) -> Result<Json> {
    let resource = Resources::current(op);
    // A rival call for the same code may have written its own name since our claim.
    table::update(op, resource, &[(Id(id.0), &values)]).await?;
    Provisioner::activate(op, id).await?;
    let router = op.app.router.clone();
    op.after_commit(async move { Ok(router.refresh(id).await.map(drop)?) });
    Json::of(&resource::record_change(op, resource, "开通", None, Id(id.0)).await?)
}
