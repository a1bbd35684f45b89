//! The OpenAPI 3.1 description, from the same declarations that give the routes.

use std::sync::{Arc, OnceLock};

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use fleet::telemetry::protocol::{MAX_MESSAGES, Receipt};
use kernel::{Access, Catalog, Endpoint, Method};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{API_BASE, Front, device, response};

/// Made when it is first asked for, because that takes more memory than serving does.
pub(super) async fn serve(State(front): State<Arc<Front>>) -> Response {
    static TEXT: OnceLock<String> = OnceLock::new();
    let describing = move || TEXT.get_or_init(|| describe(&front.app.catalog).to_string()).as_str();
    match tokio::task::spawn_blocking(describing).await {
        Ok(text) => ([(header::CONTENT_TYPE, "application/json")], text).into_response(),
        Err(error) => response::failure(&error.into()),
    }
}

pub(crate) fn describe(catalog: &Catalog) -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut outputs = settings.clone().for_serialize().into_generator();
    let mut inputs = settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let mut paths = Map::new();
    for endpoint in &catalog.endpoints {
        for method in &endpoint.methods {
            let path = paths.entry(format!("/{}", template(endpoint))).or_insert(json!({}));
            path[format!("{method:?}").to_lowercase()] = operation(endpoint, *method, &mut inputs, &mut outputs);
        }
    }
    paths.insert(format!("/{}", device::PATH), json!({ "post": device_messages(&mut outputs) }));
    paths.sort_keys();
    let mut schemas = outputs.take_definitions(true);
    let field = json!({ "type": ["object", "null"], "properties": { "field": { "type": "string" } } });
    schemas.insert("Refusal".into(), envelope(false, &field));
    schemas.sort_keys();
    let refusal = json!({ "application/json": { "schema": { "$ref": "#/components/schemas/Refusal" } } });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Doulian",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "X-Tenant-Id picks the tenant. A refusal is HTTP 200 with success false and code 400, 404 or 409.",
        },
        "servers": [{ "url": API_BASE }],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": { "Failure": { "description": "401, 403, 413, 429 or 503", "content": refusal } },
            "securitySchemes": {
                "token": { "type": "apiKey", "in": "header", "name": "X-Access-Token" },
                "machine": { "type": "http", "scheme": "basic", "description": "A serial number and its secret" },
            },
        },
    })
}

fn device_messages(outputs: &mut SchemaGenerator) -> Value {
    let receipt = envelope(true, outputs.subschema_for::<Receipt>().as_value());
    let message = json!({
        "type": "object",
        "description": "Each type's own members are in docs/device-protocol.md.",
        "required": ["id", "t", "type"],
        "properties": { "id": { "type": "string" }, "t": { "type": "string", "format": "date-time" }, "type": { "type": "string" } },
    });
    let messages = json!({ "type": "array", "maxItems": MAX_MESSAGES, "items": message });
    json!({
        "summary": "机器上报消息",
        "tags": ["device"],
        "security": [{ "machine": [] }],
        "x-access": "machine",
        "requestBody": { "required": true, "content": { "application/json": { "schema": messages } } },
        "responses": {
            "200": { "description": "Stored", "content": { "application/json": { "schema": receipt } } },
            "default": { "$ref": "#/components/responses/Failure" },
        },
    })
}

fn envelope(success: bool, result: &Value) -> Value {
    json!({
        "type": "object",
        "required": ["success", "message", "code", "result", "timestamp"],
        "properties": {
            "success": { "const": success }, "message": { "type": "string" }, "code": { "type": "integer" },
            "result": result, "timestamp": { "type": "integer" },
        },
    })
}

fn operation(
    endpoint: &Endpoint,
    method: Method,
    inputs: &mut SchemaGenerator,
    outputs: &mut SchemaGenerator,
) -> Value {
    let refusal = json!({ "$ref": "#/components/schemas/Refusal" });
    let content = match &endpoint.output {
        Some(result) => {
            json!({ "application/json": { "schema": { "oneOf": [envelope(true, result(outputs).as_value()), refusal] } } })
        }
        None => {
            json!({ "*/*": { "schema": { "type": "string", "format": "binary" } }, "application/json": { "schema": refusal } })
        }
    };
    let (security, access) = match &endpoint.access {
        Access::Public => (json!([]), "public"),
        Access::SignedIn => (json!([{ "token": [] }]), "signed-in"),
        Access::Permission(code) => (json!([{ "token": [] }]), code.as_str()),
    };
    let mut operation = json!({
        "summary": endpoint.title,
        "tags": [endpoint.resource.or(endpoint.path.rsplit_once('/').map(|(base, _)| base))],
        "security": security,
        "x-access": access,
        "responses": { "200": { "description": endpoint.title, "content": content }, "default": { "$ref": "#/components/responses/Failure" } },
    });
    let mut input = (endpoint.input)(inputs).to_value();
    let has_body = !matches!(method, Method::Get | Method::Delete);
    let mut parameters = parameters(&template(endpoint), &input);
    parameters.retain(|parameter| !has_body || parameter["in"] == "path");
    if !has_body || !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
    if has_body && endpoint.upload_limit.is_some() {
        input["properties"]["file"] = json!({ "type": "string", "format": "binary" });
        operation["requestBody"] =
            json!({ "required": true, "content": { "multipart/form-data": { "schema": input } } });
    } else if has_body {
        operation["requestBody"] = json!({ "content": { "application/json": { "schema": input } } });
    }
    operation
}

/// OpenAPI has no mark for a parameter that takes the rest of the path.
fn template(endpoint: &Endpoint) -> String {
    endpoint.path.replace('*', "")
}

fn parameters(path: &str, input: &Value) -> Vec<Value> {
    let properties = input["properties"].as_object().into_iter().flatten();
    let parameters = properties.map(|(name, schema)| {
        let place = if path.contains(&format!("{{{name}}}")) { "path" } else { "query" };
        let required =
            place == "path" || input["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        json!({ "name": name, "in": place, "required": required, "schema": schema })
    });
    parameters.collect()
}
