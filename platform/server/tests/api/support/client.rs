use reqwest::header::{HeaderMap, HeaderName};
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};

use super::{Value, eventually, json, pluck, text};

/// Calls the API with a fixed set of headers.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    headers: HeaderMap,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    /// Null for a file.
    pub body: Value,
}

impl Reply {
    /// The `result` of a call that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!((self.status, &self.body["success"]), (200, &json!(true)), "{}", self.body);
        self.body["result"].clone()
    }

    /// Checks the code, the HTTP status that goes with it, and that the message names the cause.
    #[track_caller]
    pub fn refused(self, code: u16, cause: &str) -> Self {
        let status = if [400, 404, 409].contains(&code) { 200 } else { code };
        assert_eq!(
            (self.status, &self.body["success"], &self.body["code"]),
            (status, &json!(false), &json!(code)),
            "{}",
            self.body
        );
        assert!(text(&self.body["message"]).contains(cause), "{} does not mention {cause}", self.body);
        self
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { http, url: url.into(), headers: HeaderMap::new() }
    }

    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut client = self.clone();
        client.headers.insert(name.parse::<HeaderName>().unwrap(), value.to_string().parse().unwrap());
        client
    }

    /// The same caller, at another node.
    pub fn at(&self, url: &str) -> Self {
        Self { url: url.into(), ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}/jeecg-boot/{}", self.url, path.trim_start_matches('/')))
            .headers(self.headers.clone())
    }

    pub async fn send(request: RequestBuilder) -> Reply {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let bytes = response.bytes().await.unwrap().to_vec();
        Reply { status, headers, body: serde_json::from_slice(&bytes).unwrap_or_default(), bytes }
    }

    /// A path outside the API base.
    pub async fn page(&self, path: &str) -> Reply {
        Self::send(self.http.get(format!("{}{path}", self.url))).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        Self::send(self.request(Method::GET, path)).await
    }

    pub async fn query(&self, path: &str, query: &[(&str, &str)]) -> Reply {
        Self::send(self.request(Method::GET, path).query(query)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Self::send(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        Self::send(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Self::send(self.request(Method::DELETE, path)).await
    }

    pub async fn upload(&self, path: &str, name: &str, file: impl Into<Vec<u8>>, fields: &[(&str, &str)]) -> Reply {
        let form = Form::new().part("file", Part::bytes(file.into()).file_name(name.to_string()));
        let form = fields.iter().fold(form, |form, (name, value)| form.text(name.to_string(), value.to_string()));
        Self::send(self.request(Method::POST, path).multipart(form)).await
    }

    pub async fn import(&self, base: &str, file: impl Into<Vec<u8>>, fields: &[(&str, &str)]) -> Reply {
        self.upload(&format!("{base}/importExcel"), "清单.csv", file, fields).await
    }

    pub async fn login(&self, username: &str, password: &str) -> Reply {
        self.post("sys/login", json!({ "username": username, "password": password })).await
    }

    pub async fn signed_in(&self, username: &str, password: &str) -> Self {
        self.with("x-access-token", text(&self.login(username, password).await.ok()["token"]))
    }

    /// Adds a row, and returns its id.
    pub async fn add(&self, base: &str, row: Value) -> String {
        text(&self.post(&format!("{base}/add"), row).await.ok()["id"])
    }

    pub async fn row(&self, base: &str, id: &str) -> Value {
        self.get(&format!("{base}/queryById?id={id}")).await.ok()
    }

    pub async fn total(&self, base: &str) -> i64 {
        self.get(&format!("{base}/list")).await.ok()["total"].as_i64().unwrap()
    }

    /// The serial numbers that a filter finds, in order.
    pub async fn sns(&self, filter: &[(&str, &str)]) -> Vec<String> {
        let page = self.query("machine/list?column=sn&order=asc&pageSize=1000", filter).await.ok();
        assert_eq!(page["total"], page["records"].as_array().unwrap().len());
        pluck(&page["records"], "sn")
    }

    pub async fn machine(&self, sn: &str) -> Value {
        self.query("machine/list", &[("sn", &format!("= {sn}"))]).await.ok()["records"][0].clone()
    }

    /// Waits for a job to end, either way.
    pub async fn finished(&self, job: &Value) -> Value {
        let path = format!("sys/job/queryById?id={}", text(&job["id"]));
        eventually("the job to end", async || {
            Some(self.get(&path).await.ok()).filter(|job| job["status"] == "done" || job["status"] == "failed")
        })
        .await
    }
}
