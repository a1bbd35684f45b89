//! What the bell shows: announcements that people write, and notices that the product sends.

mod announcements;
mod calls;
mod html;
mod inbox;
mod socket;

use kernel::{Endpoint, Id, Op, Result};
use tenant_router::NoticeHint;

pub(super) use self::announcements::resource;
pub(super) use self::inbox::page as inbox_page;
pub use self::socket::Subscription;

pub(super) fn endpoints() -> Vec<Endpoint> {
    [calls::endpoints(), inbox::endpoints(), socket::endpoints()].into_iter().flatten().collect()
}

/// Makes every node's next poll see this transaction. The caller's reply waits for it.
pub(crate) fn refresh_bells(op: &mut Op, hint: Option<NoticeHint>) {
    let (router, tenant) = (op.app.router.clone(), op.tenant.id());
    op.after_commit(async move { Ok(router.raise_notice_counter(tenant, hint).await?) });
}

/// Also tells the open sockets of those whom the notice reached.
async fn ring(op: &mut Op, notice: Id) -> Result<()> {
    let users = sqlx::query_scalar("SELECT user_id FROM sys_announcement_send WHERE announcement_id = $1");
    let users = users.bind(notice).fetch_all(op.db()).await?;
    refresh_bells(op, Some(NoticeHint { notice: notice.0, users }));
    Ok(())
}

/// A notice's 去处理 button stays inside the product.
pub(super) fn check_page(page: &str) -> Result<(), &'static str> {
    let stray = |letter: char| letter == '\\' || letter.is_whitespace() || letter.is_control();
    let inside = page.starts_with('/') && !page.starts_with("//") && !page.contains(stray);
    if inside { Ok(()) } else { Err("应为本系统内以 / 开头的地址，如 /machine/list") }
}

pub(super) struct SystemNotice<'a> {
    pub(super) title: &'a str,
    /// Plain text.
    pub(super) text: &'a str,
    pub(super) open_page: Option<&'a str>,
    pub(super) bus_id: Option<&'a str>,
}

/// Puts a system message under one user's bell.
pub(super) async fn notify(op: &mut Op, user: Id, notice: SystemNotice<'_>) -> Result<()> {
    let id = sqlx::query_scalar(
        "WITH notice AS (
             INSERT INTO sys_announcement (title, msg_content, open_page, bus_id, msg_category, msg_type, automatic,
                                           status, sender, sender_name, send_time, create_by, create_time)
             VALUES ($1, $2, $3, $4, 2, 'USER', true, 1, 'system', '系统', $5, $6, $5) RETURNING id)
         INSERT INTO sys_announcement_send (announcement_id, user_id) SELECT id, $7 FROM notice RETURNING announcement_id",
    )
    .bind(notice.title)
    .bind(html::from_text(notice.text))
    .bind(notice.open_page)
    .bind(notice.bus_id)
    .bind(op.now())
    .bind(op.actor.username.clone())
    .bind(user)
    .fetch_one(op.db())
    .await?;
    ring(op, id).await
}
