use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::Command,
};

use doulian_private_cluster::{PrivateCluster, program};
use nix::unistd::{User, geteuid, getpgid};
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};

use crate::{
    other_process::OtherProcess,
    support::{BUDGET, Folder, assert_note_is_kept, connect, mode, options, text, write_note},
};

async fn refusal(options: PgConnectOptions) -> String {
    let error = PgConnection::connect_with(&options).await.unwrap_err();
    error.as_database_error().unwrap().code().unwrap().into_owned()
}

#[tokio::test]
async fn the_owner_has_the_rights_of_a_managed_clusters_user_and_strangers_have_none() {
    const WRONG_PASSWORD: &str = "28P01";
    const NO_PRIVILEGE: &str = "42501";
    let folder = Folder::new();
    let cluster = folder.open().await;
    let url = cluster.url();

    let rights = "SELECT concat(rolsuper, rolreplication, rolcreatedb, rolcreaterole) FROM pg_roles \
                  WHERE rolname = current_user";
    assert_eq!(text(&url, rights).await, "fftt");
    let owner = "SELECT datdba::regrole::text FROM pg_database WHERE datname = current_database()";
    assert_eq!(text(&url, owner).await, options(&url).get_username());

    let mut connection = connect(&url).await;
    sqlx::raw_sql("CREATE ROLE tenant LOGIN PASSWORD 'secret'").execute(&mut connection).await.unwrap();
    sqlx::raw_sql("CREATE DATABASE tenant").execute(&mut connection).await.unwrap();
    let tenant = options(&url).username("tenant").password("secret");
    PgConnection::connect_with(&tenant.clone().database("tenant")).await.unwrap();
    for database in ["doulian", "postgres", "template1"] {
        assert_eq!(refusal(tenant.clone().database(database)).await, NO_PRIVILEGE, "{database}");
    }
    assert_eq!(refusal(options(&url).password("wrong")).await, WRONG_PASSWORD);
    assert_eq!(refusal(options(&url).username("postgres")).await, WRONG_PASSWORD);
}

#[tokio::test]
async fn a_new_cluster_is_durable_private_and_fit_for_chinese() {
    let folder = Folder::new();
    let cluster = folder.open().await;

    let passwords = fs::read_to_string(folder.data.join("postgres.pgpass")).unwrap();
    let password = passwords.lines().find_map(|line| line.strip_prefix("127.0.0.1:*:*:postgres:")).unwrap();
    let superuser = options(&cluster.url()).username("postgres").password(password);
    let mut connection = PgConnection::connect_with(&superuser).await.unwrap();
    for (name, expected) in [
        ("fsync", "on"),
        ("synchronous_commit", "on"),
        ("full_page_writes", "on"),
        ("listen_addresses", "127.0.0.1"),
        ("unix_socket_directories", ""),
        ("password_encryption", "scram-sha-256"),
        ("server_encoding", "UTF8"),
        ("shared_buffers", "256MB"),
        ("jit", "off"),
    ] {
        let setting = sqlx::query_scalar::<_, String>("SELECT current_setting($1)").bind(name);
        assert_eq!(setting.fetch_one(&mut connection).await.unwrap(), expected, "{name}");
    }
    sqlx::raw_sql("CREATE EXTENSION pg_trgm").execute(&mut connect(&cluster.url()).await).await.unwrap();
    assert_eq!(text(&cluster.url(), "SELECT cardinality(show_trgm('豆浆机'))::text").await, "4");
    assert_eq!(text(&cluster.url(), "SELECT least('a', 'B')").await, "B");

    assert!(!fs::read_to_string(folder.data.join("postgres.log")).unwrap().contains(password));
    assert_eq!(mode(&folder.data.join("postgres.pgpass")), 0o600);
    assert_eq!((mode(folder.parent.path()), mode(&folder.data)), (0o700, 0o700));
    assert_ne!(fs::metadata(format!("/proc/{}", folder.postmaster())).unwrap().uid(), 0);
    assert_ne!(getpgid(Some(folder.postmaster())), getpgid(None), "Ctrl-C would reach PostgreSQL");
}

#[tokio::test]
async fn an_ordinary_user_creates_a_cluster_by_a_relative_path_and_root_may_open_it_later() {
    let folder = Folder::new();
    let mut ordinary = OtherProcess::start(Path::new("my data"), |command| {
        command.current_dir(folder.parent.path()).env("PGPORT", "1").env("PGOPTIONS", "--nonsense");
        if geteuid().is_root() {
            let nobody = User::from_name("nobody").unwrap().unwrap();
            chown(folder.parent.path(), Some(nobody.uid.as_raw()), None).unwrap();
            command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
        }
    });
    write_note(&ordinary.opened().unwrap()).await;
    ordinary.close();

    let cluster = folder.open().await;
    assert_note_is_kept(&cluster.url()).await;
    let owner = |path: &Path| fs::metadata(path).unwrap().uid();
    assert_eq!(owner(&folder.pid_file()), owner(folder.parent.path()));
}

#[tokio::test]
async fn a_folder_of_other_files_is_refused_and_left_alone() {
    let folder = Folder::new();
    fs::create_dir_all(folder.data.join("postgres")).unwrap();
    fs::write(folder.data.join("postgres/notes.txt"), "mine").unwrap();

    let error = PrivateCluster::open(&folder.data, BUDGET).await.err().unwrap();

    assert!(format!("{error:#}").contains("holds files but no PostgreSQL cluster"), "{error:#}");
    assert_eq!(fs::read_to_string(folder.data.join("postgres/notes.txt")).unwrap(), "mine");
}

#[tokio::test]
async fn a_cluster_that_cannot_start_says_why() {
    let folder = Folder::new();
    folder.open().await.close().await.unwrap();
    let reason = async || format!("{:#}", PrivateCluster::open(&folder.data, BUDGET).await.err().unwrap());

    fs::write(folder.data.join("postgres/postgresql.conf"), "shared_buffers = plenty\n").unwrap();
    let bad_setting = reason().await;
    assert!(bad_setting.contains(r#"invalid value for parameter "shared_buffers""#), "{bad_setting}");

    fs::write(folder.data.join("postgres/PG_VERSION"), "99\n").unwrap();
    let other_version = reason().await;
    assert!(other_version.contains("PostgreSQL 99 made this cluster"), "{other_version}");
}

#[test]
fn programs_are_found_and_a_missing_one_is_named() {
    for name in ["initdb", "postgres"] {
        let version = Command::new(program(name).unwrap()).arg("--version").output().unwrap().stdout;
        assert!(version.starts_with(format!("{name} (PostgreSQL) ").as_bytes()));
    }
    let error = program("pg_missing").unwrap_err().to_string();
    assert!(error.contains("cannot find pg_missing") && error.contains("DOULIAN_PG_BIN"), "{error}");
}

#[test]
fn a_chosen_postgresql_older_than_15_is_refused() {
    let folder = Folder::new();
    let initdb = folder.parent.path().join("initdb");
    fs::write(&initdb, "#!/bin/sh\necho 'initdb (PostgreSQL) 14.9'\n").unwrap();
    fs::set_permissions(&initdb, PermissionsExt::from_mode(0o755)).unwrap();

    let mut process = OtherProcess::start(&folder.data, |command| {
        command.env("DOULIAN_PG_BIN", folder.parent.path());
    });

    let error = process.opened().unwrap_err();
    assert!(error.contains("cannot find initdb of PostgreSQL 15 or later"), "{error}");
}
