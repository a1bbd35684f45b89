//! The files of a selection or a filter as one zip archive, put together on disk.

use std::collections::HashSet;
use std::fs::File;
use std::io;

use chrono::{Datelike, Timelike};
use kernel::files::{StoredFile, download_scratch, scratch_file};
use kernel::{Context, Download, Error, Params, Result, Time};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::LIBRARY;
use crate::export::NO_DATA;
use crate::sql::{self, Binds};
use crate::{Kind, Resource, Resources, filter};

const MAX_FILES: usize = 1_000;
const MAX_MEGABYTES: i64 = 1_024;

#[derive(sqlx::FromRow)]
struct Member {
    #[sqlx(flatten)]
    file: StoredFile,
    size: i64,
    create_time: Time,
    row_label: Option<String>,
}

pub(crate) async fn export_zip(context: &Context, params: Params) -> Result<Download> {
    let (context, resource) = (&context.in_background(), Resources::current(context));
    let members = members(context, resource, &params).await?;
    let path = scratch_file()?;
    let (mut archive, mut taken) = (ZipWriter::new(File::create(&path)?), HashSet::new());
    for member in members {
        let folder = member.row_label.as_deref().filter(|_| resource.base() != LIBRARY);
        let name = free_name(&mut taken, folder, &member.file.name);
        let content = context.copy_to_disk(&member.file).await?;
        let append = move || -> io::Result<_> {
            archive.start_file(name, options(member.create_time))?;
            io::copy(&mut File::open(&content)?, &mut archive).map(|_| archive)
        };
        archive = tokio::task::spawn_blocking(append).await??;
    }
    tokio::task::spawn_blocking(|| archive.finish()).await?.map_err(io::Error::from)?;
    context.open().await?.log_operation().await?;
    let name = format!("{}-{}.zip", resource.page.title, context.now().beijing().format("%Y%m%d-%H%M%S"));
    download_scratch(path, name, "application/zip").await
}

async fn members(context: &Context, resource: &Resource, params: &Params) -> Result<Vec<Member>> {
    let mut binds = Binds::default();
    let mut paths = String::from("'{}'::text[]");
    for field in resource.fields.iter().filter(|field| field.readable && !field.is_masked_for(context)) {
        if matches!(field.kind, Kind::File(_) | Kind::Files(_)) {
            paths = format!("{paths} || {}", sql::stored(context, field, &mut binds));
        }
    }
    let statement = format!(
        "SELECT f.*, found.row_label FROM (SELECT t.id, {}::text AS row_label, unnest({paths}) AS path \
         FROM {} t WHERE {}) found JOIN stored_file f USING (path) ORDER BY found.id, f.id LIMIT {}",
        sql::stored(context, resource.label_field(), &mut binds),
        resource.table,
        filter::matching(context, resource, params, &mut binds)?,
        MAX_FILES + 1
    );
    let members: Vec<Member> = binds.query_as(statement).fetch_all(context.open().await?.db()).await?;
    if members.len() > MAX_FILES || members.iter().map(|member| member.size).sum::<i64>() > MAX_MEGABYTES << 20 {
        return Err(Error::invalid(format!("一次最多打包 {MAX_FILES} 个文件、{MAX_MEGABYTES} MB，请缩小范围")));
    }
    if members.is_empty() { Err(Error::not_found(NO_DATA)) } else { Ok(members) }
}

/// Most of what people attach is compressed already.
fn options(made: Time) -> SimpleFileOptions {
    let wall = made.beijing();
    let [month, day, hour, minute] = [wall.month(), wall.day(), wall.hour(), wall.minute()].map(|part| part as u8);
    let time = zip::DateTime::from_date_and_time(wall.year() as u16, month, day, hour, minute, 0);
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(time.unwrap_or_default())
}

/// A name that stays in its folder, unpacks on Windows, and overwrites no other whatever its case.
fn free_name(taken: &mut HashSet<String>, folder: Option<&str>, name: &str) -> String {
    let plain =
        |text: &str| match text.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_").trim_matches(['.', ' ']) {
            "" => "_".to_string(),
            text => text.into(),
        };
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = folder.map(plain).into_iter().chain([plain(stem)]).collect::<Vec<_>>().join("/");
    let mut candidates = (1..).map(|copy| match copy {
        1 => format!("{stem}.{extension}"),
        _ => format!("{stem} ({copy}).{extension}"),
    });
    candidates.find(|candidate| taken.insert(candidate.to_lowercase())).unwrap_or_default()
}
