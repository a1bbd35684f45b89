//! Making secrets. These are flows, because a command's result is kept for retries and a secret must not be.

use kernel::secret::random_token;
use kernel::{Context, Download, Endpoint, Error, Id, Op, Result};
use machines::custody::{self, Machine, Place};
use resource::{Binds, Resources, Workbook, within_scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sheets::{ColumnKind, OutCell, OutColumn};

use super::{BASE, Vault};

const ISSUE: &str = "machine/secret:issue";
const MOST_A_FILE: usize = 50_000;

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::flow("machine/issueSecret", "签发联网密钥", ISSUE, issue_one),
        Endpoint::flow("machine/secret/issueFile", "成批签发联网密钥", ISSUE, issue_file),
    ]
}

/// Gives each machine a new secret, in place of any that it had, and returns them in the same order.
pub async fn issue(op: &mut Op, machines: &[Id]) -> Result<Vec<String>> {
    let (vault, secrets) = (Vault::of(op), Vec::from_iter(machines.iter().map(|_| random_token())));
    let sealed = Vec::from_iter(machines.iter().zip(&secrets).map(|(machine, secret)| vault.seal(*machine, secret)));
    let issue = sqlx::query_scalar(
        "INSERT INTO machine_link AS l (machine_id, sealed_secret, origin, issued_at, create_by, create_time)
         SELECT machine_id, sealed, 'issued', $3, $4, $3 FROM unnest($1, $2) given(machine_id, sealed) ORDER BY 1
         ON CONFLICT (machine_id) DO UPDATE SET sealed_secret = excluded.sealed_secret, origin = 'issued', issued_at = $3,
             version = l.version + 1, update_by = $4, update_time = $3
         RETURNING id",
    );
    let issue = issue.bind(machines).bind(sealed).bind(op.now()).bind(op.actor.username.clone());
    let links: Vec<Id> = issue.fetch_all(op.db()).await?;
    resource::record_action(op, Resources::of(op).get(BASE), "签发", &links).await.map(|()| secrets)
}

#[derive(Deserialize, JsonSchema)]
struct IssueIn {
    sn: String,
    /// Whether a secret that the machine has already is replaced; it is by default.
    replace: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct IssuedSecret {
    sn: String,
    secret: String,
}

async fn issue_one(context: &Context, input: IssueIn) -> Result<IssuedSecret> {
    let mut op = context.begin().await?;
    let machine = custody::find(&mut op, "sn", &input.sn).await?;
    is_live(&machine).map_err(|reason| machine.refusal(&reason).on("sn"))?;
    if input.replace == Some(false) && !lacking(&mut op, vec![machine.id]).await?.contains(&machine.id) {
        return Err(machine.refusal("已有密钥").on("sn"));
    }
    let secret = issue(&mut op, &[machine.id]).await?.swap_remove(0);
    op.log_operation().await?;
    op.commit().await.map(|()| IssuedSecret { sn: machine.sn, secret })
}

fn is_live(machine: &Machine) -> Result<(), String> {
    if machine.place == Place::Voided { Err("已作废，不能签发密钥".into()) } else { Ok(()) }
}

async fn lacking(op: &mut Op, machines: Vec<Id>) -> Result<Vec<Id>> {
    let lacking =
        sqlx::query_scalar("SELECT unnest($1) EXCEPT SELECT machine_id FROM machine_link WHERE machine_id = ANY($1)");
    Ok(lacking.bind(machines).fetch_all(op.db()).await?)
}

/// One of `sns`, `orderNo` and `all` says which machines.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IssueFileIn {
    sns: Option<Vec<String>>,
    /// A production order's number.
    order_no: Option<String>,
    all: Option<bool>,
    /// Also those that have a secret. Not with `all`, which would cut a whole fleet off.
    replace: Option<bool>,
}

async fn issue_file(context: &Context, input: IssueFileIn) -> Result<Download> {
    let mut op = context.begin().await?;
    // Two files at once would each give a secret to a machine that had none, and only one would work.
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext($1))").bind(BASE).execute(op.db()).await?;
    let (machines, sns): (Vec<Id>, Vec<String>) = chosen(&mut op, input).await?.into_iter().unzip();
    let secrets = issue(&mut op, &machines).await?;
    let by = format!("签发人:{}，{}。密钥只在这份文件里，请妥善保管", op.actor.realname, op.now());
    let fill = move || {
        let column =
            |header: &str| OutColumn { header: header.into(), kind: ColumnKind::Text, note: None, choices: Vec::new() };
        let mut sheet = sheets::Writer::new("联网密钥", &by, vec![column("机器编号"), column("密钥")])?;
        for (sn, secret) in sns.into_iter().zip(secrets) {
            sheet.push(&[OutCell::Text(sn), OutCell::Text(secret)])?;
        }
        Ok(sheet)
    };
    // Written before the commit, so that no secret takes effect that nobody can be given.
    let file = Workbook::write(fill).await?;
    op.log_operation().await?;
    op.commit().await?;
    file.download(format!("联网密钥 {} 台.xlsx", machines.len())).await
}

async fn chosen(op: &mut Op, input: IssueFileIn) -> Result<Vec<(Id, String)>> {
    let (mut binds, replace) = (Binds::default(), input.replace.unwrap_or(false));
    let which = match (input.sns.filter(|sns| !sns.is_empty()), input.order_no, input.all) {
        (Some(sns), None, None | Some(false)) => {
            let sns = Vec::from_iter(sns.iter().map(|sn| sheets::fold(sn)));
            let verdicts = sns.iter().zip(custody::preview(op, &sns, is_live).await?);
            let named = verdicts.map(|(sn, verdict)| match verdict {
                Ok(machine) => Ok(machine.id),
                Err(reason) => Err(Error::field("sns", format!("机器「{sn}」{reason}"))),
            });
            format!("t.id = ANY({})", binds.add(named.collect::<Result<Vec<_>>>()?))
        }
        (None, Some(no), None | Some(false)) => {
            let order =
                sqlx::query_scalar("SELECT id FROM production_order WHERE no = upper($1)").bind(sheets::fold(&no));
            let order: Option<Id> = order.fetch_optional(op.db()).await?;
            let order = order.ok_or_else(|| Error::field("orderNo", format!("生产订单「{no}」不存在")))?;
            format!("t.production_order_id = {}", binds.add(order))
        }
        (None, None, Some(true)) if !replace => "TRUE".into(),
        (None, None, Some(true)) => return Err(Error::field("replace", "不能一次更换全部机器的密钥")),
        _ => return Err(Error::invalid("请指定机器编号、生产订单或全部机器，三者选一")),
    };
    let statement = format!(
        "SELECT id, sn FROM machine t WHERE {which} AND {} AND status <> 'voided'
         AND ({replace} OR NOT EXISTS (SELECT FROM machine_link WHERE machine_id = t.id)) ORDER BY sn LIMIT {}",
        within_scope(op, Resources::of(op).get("machine"), &mut binds),
        MOST_A_FILE + 1
    );
    let machines: Vec<(Id, String)> = binds.query_as(statement).fetch_all(op.db()).await?;
    match machines.len() {
        0 => Err(Error::conflict("所选范围内没有需要签发密钥的机器")),
        1..=MOST_A_FILE => Ok(machines),
        _ => Err(Error::invalid(format!("一份文件最多 {MOST_A_FILE} 台机器，请分批签发"))),
    }
}
