mod access;
mod built_in;
mod designer;
mod reader;
mod reading;
mod saved_queries;
mod sources;

use crate::support::*;

const HEADS: &str = "online/cgreport/head";
const API: &str = "online/cgreport/api";

async fn parse(client: &Client, statement: &str) -> Reply {
    client.post(&format!("{HEADS}/parse"), json!({ "statement": statement })).await
}

/// Completes a draft as the designer would: each column has its likeliest kind, and its name for a title.
async fn settled(client: &Client, mut draft: Value) -> Value {
    let parsed = client.post(&format!("{HEADS}/parse"), draft.clone()).await.ok();
    let columns = parsed.as_array().unwrap().iter();
    let columns =
        columns.map(|found| json!({ "name": found["name"], "title": found["name"], "kind": found["kinds"][0] }));
    draft["columns"] = columns.collect();
    draft
}

async fn draft(client: &Client, code: &str, statement: &str) -> Value {
    settled(client, json!({ "code": code, "name": "月报", "statement": statement })).await
}

async fn save(client: &Client, draft: &Value) -> Reply {
    client.post(&format!("{HEADS}/save"), draft.clone()).await
}

/// Saves a report with its columns as they come, and returns its row.
async fn design(client: &Client, code: &str, statement: &str) -> Value {
    save(client, &draft(client, code, statement).await).await.ok()
}

async fn data(client: &Client, code: &str, query: &[(&str, &str)]) -> Reply {
    client.query(&format!("{API}/getData/{code}"), query).await
}

async fn layout(client: &Client, code: &str) -> Reply {
    client.get(&format!("{API}/getRpColumns/{code}")).await
}

async fn export(client: &Client, code: &str, query: &[(&str, &str)]) -> Reply {
    client.query(&format!("{API}/exportXls/{code}"), query).await
}
