//! The ways in besides a password, API keys, and what users manage of their own accounts.

mod api_keys;
mod codes;
mod own;
mod phone_login;
mod recovery;
pub(crate) mod registration;
mod settings;
mod sso;
pub(crate) mod two_step;

use kernel::{Folder, Id, Module, Result, migration};
use resource::Area;
use sqlx::PgConnection;

use crate::messaging::Template;

const FOLDER: Folder = Folder { path: "/security", title: "登录与安全", icon: "safety", sort: 910 };

pub(crate) static TEMPLATES: [&Template; 2] = [&registration::APPROVED, &registration::REJECTED];

pub(crate) fn area() -> Area {
    let endpoints = [
        settings::endpoints(),
        phone_login::endpoints(),
        recovery::endpoints(),
        registration::endpoints(),
        two_step::endpoints(),
        sso::endpoints(),
        own::endpoints(),
    ];
    Area {
        resources: vec![sso::providers::resource(), registration::resource(), api_keys::resource()],
        module: Module {
            migrations: vec![migration!("0010_account")],
            pages: own::pages(),
            endpoints: endpoints.into_iter().flatten().collect(),
            unlogged: vec!["otp", "smscode"],
            ..Module::default()
        },
    }
}

/// Leaves a user nothing but the password to sign in with: for an admin who has lost the account, to accident or theft.
pub(crate) async fn reclaim(db: &mut PgConnection, username: &str) -> Result<()> {
    let user = sqlx::query_scalar("SELECT id FROM sys_user WHERE lower(username) = lower($1)").bind(username);
    let user: Id = user.fetch_one(&mut *db).await?;
    sqlx::query("DELETE FROM linked_account WHERE user_id = $1").bind(user).execute(&mut *db).await?;
    two_step::clear(db, user).await
}
