use std::io::ErrorKind;
use std::net::TcpListener;

use sqlx::ConnectOptions;
use tokio::sync::OnceCell;

use super::*;

const SOURCES: &str = "sys/dataSource";
const SECRET: &str = "the other system's password";

async fn allow(port: u16) -> String {
    let host = json!({ "purpose": "data_source", "host": "127.0.0.1", "port": port });
    Server::shared().super_admin().await.add("sys/allowedHost", host).await
}

/// Another system's database, made in the test server's own cluster. Gives the form that adds it.
async fn other_system() -> Value {
    static ALLOWED: OnceCell<String> = OnceCell::const_new();
    let (server, name) = (Server::shared(), format!("erp_{}", &kernel::secret::random_token()[..8]));
    let port = server.database_options().get_port();
    ALLOWED.get_or_init(|| allow(port)).await;
    let mut control = server.control_database().await;
    for statement in [
        format!("CREATE ROLE {name} LOGIN PASSWORD $${SECRET}$$"),
        format!("CREATE DATABASE {name} TEMPLATE template0 ALLOW_CONNECTIONS false"),
        format!("REVOKE ALL ON DATABASE {name} FROM PUBLIC; GRANT CONNECT ON DATABASE {name} TO {name}"),
        format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"),
    ] {
        run_sql(&mut control, &statement).await;
    }
    let content = format!(
        "CREATE TABLE invoice (number text, total_fen int); COMMENT ON COLUMN invoice.number IS '发票号';
         INSERT INTO invoice VALUES ('F-1', 100), ('F-2', 250); GRANT SELECT, INSERT ON invoice TO {name};
         CREATE FUNCTION issue() RETURNS int LANGUAGE sql AS 'INSERT INTO invoice VALUES (NULL, 0) RETURNING 1'"
    );
    run_sql(&mut server.database_options().database(&name).connect().await.unwrap(), &content).await;
    let url = format!("jdbc:postgresql://127.0.0.1:{port}/{name}");
    json!({ "code": "erp", "name": "财务系统", "dbUrl": url, "dbUsername": name, "dbPassword": SECRET })
}

fn with(form: &Value, name: &str, value: impl Into<Value>) -> Value {
    let mut form = form.clone();
    form[name] = value.into();
    form
}

async fn test(client: &Client, form: Value) -> Reply {
    client.post(&format!("{API}/testConnection"), form).await
}

async fn design_on(client: &Client, source: &str, code: &str, statement: &str) {
    let draft = json!({ "code": code, "name": "发票", "statement": statement, "dataSourceId": source });
    save(client, &settled(client, draft).await).await.ok();
}

#[tokio::test]
async fn a_report_reads_a_data_source_and_cannot_write_to_it() {
    let (admin, form) = (Tenant::new().await.admin, other_system().await);
    let found = test(&admin, form.clone()).await.ok();
    assert_eq!((&found["readableTables"], &found["canWrite"]), (&json!(1), &json!(true)));
    let source = admin.add(SOURCES, form).await;
    let options = admin.get("sys/dataSource/options").await.ok();
    assert_eq!(options, json!([{ "id": source, "value": "erp", "label": "财务系统", "text": "财务系统" }]));
    let tables = admin.get(&format!("{HEADS}/tables?dataSourceId={source}")).await.ok();
    assert_eq!((&tables[0]["name"], &tables[0]["columns"][0]["title"]), (&json!("invoice"), &json!("发票号")));

    design_on(&admin, &source, "writes", "SELECT issue() AS issued").await;
    data(&admin, "writes", &[]).await.refused(400, "只能读取");
    design_on(&admin, &source, "invoices", "SELECT * FROM invoice").await;
    assert_eq!(pluck(&data(&admin, "invoices", &[]).await.ok()["records"], "total_fen_dictText"), ["1.00", "2.50"]);
    admin.delete(&format!("{SOURCES}/delete?id={source}")).await.refused(409, "在线报表");
}

#[tokio::test]
async fn a_password_is_sealed_never_shown_and_serves_only_the_login_it_was_typed_for() {
    let (tenant, form) = (Tenant::new().await, other_system().await);
    let admin = &tenant.admin;
    let id = admin.add(SOURCES, form.clone()).await;
    let row = admin.row(SOURCES, &id).await;
    assert_eq!((&row["hasPassword"], &row["dbType_dictText"]), (&json!(true), &json!("PostgreSQL")));

    // A whole row sent back, with the password left empty, keeps it.
    admin.put("sys/dataSource/edit", with(&with(&row, "name", "旧财务系统"), "dbPassword", "")).await.ok();
    test(admin, row.clone()).await.ok();
    test(admin, with(&row, "dbUsername", "another")).await.refused(400, "请输入密码");
    admin.put("sys/dataSource/edit", json!({ "id": id, "dbUsername": "another" })).await.refused(400, "重新输入密码");
    admin.put("sys/dataSource/edit", json!({ "id": id, "dbPassword": "a mistake" })).await.ok();
    test(admin, row.clone()).await.refused(400, "密码不正确");
    admin.put("sys/dataSource/edit", json!({ "id": id, "dbPassword": SECRET })).await.ok();

    let mut seen = format!("{:?}", rows_of(&admin.get("sys/dataSource/exportXls").await.bytes));
    for path in ["sys/dataSource/list", "sys/log/list?pageSize=100", &format!("sys/dataSource/history?id={id}")] {
        seen += &admin.get(path).await.ok().to_string();
    }
    let stored = sqlx::query_scalar::<_, String>("SELECT encode(sealed_password, 'escape') FROM sys_data_source");
    seen += &stored.fetch_one(&mut tenant.database().await).await.unwrap();
    assert!(!seen.contains(SECRET) && !seen.contains("a mistake"), "{seen}");
}

#[tokio::test]
async fn a_failed_connection_and_a_bad_address_name_their_cause() {
    let (admin, form) = (Tenant::new().await.admin, other_system().await);
    let url = text(&form["dbUrl"]);
    test(&admin, with(&form, "dbUrl", format!("{url}_gone"))).await.refused(400, "不存在");
    test(&admin, with(&form, "dbPassword", "")).await.refused(400, "请输入密码");
    let cases = [
        (url.replace("postgresql", "mysql"), "只支持 PostgreSQL"),
        ("erp".into(), "这样的地址"),
        (format!("{url}?password=x"), "不能含有用户名或密码"),
        (format!("{url}?sslmode=maybe"), "sslmode"),
        (url.rsplit_once('/').unwrap().0.into(), "缺少数据库名"),
    ];
    for (address, cause) in cases {
        admin.post("sys/dataSource/add", with(&form, "dbUrl", address)).await.refused(400, cause);
    }
    assert_eq!(admin.total(SOURCES).await, 0);
}

#[tokio::test]
async fn a_host_that_is_not_allowed_or_no_longer_is_never_contacted() {
    let admin = Tenant::new().await.admin;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let url = format!("postgres://127.0.0.1:{port}/erp");
    let form = json!({ "code": "erp", "name": "财务系统", "dbUrl": url, "dbUsername": "erp", "dbPassword": SECRET });
    admin.post("sys/dataSource/add", form.clone()).await.refused(400, "允许的主机");
    test(&admin, form.clone()).await.refused(400, "允许的主机");

    let entry = allow(port).await;
    let id = admin.add(SOURCES, form).await;
    Server::shared().super_admin().await.delete(&format!("sys/allowedHost/delete?id={entry}")).await.ok();
    admin.get(&format!("{HEADS}/tables?dataSourceId={id}")).await.refused(400, "允许的主机");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn an_imported_source_cannot_be_used_until_it_has_a_password() {
    let (admin, form) = (Tenant::new().await.admin, other_system().await);
    let sheet =
        format!("名称,编码,连接地址,用户名\n财务系统,erp,{},{}", text(&form["dbUrl"]), text(&form["dbUsername"]));
    assert_eq!(admin.import(SOURCES, sheet, &[]).await.ok()["successCount"], 1);
    let id = text(&admin.get("sys/dataSource/list").await.ok()["records"][0]["id"]);
    let tables = format!("{HEADS}/tables?dataSourceId={id}");
    admin.get(&tables).await.refused(409, "还没有可用的密码");
    admin.put("sys/dataSource/edit", json!({ "id": id, "dbPassword": SECRET })).await.ok();
    admin.get(&tables).await.ok();
}
