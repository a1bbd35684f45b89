use std::fmt;

#[derive(Clone)]
pub struct S3Settings {
    /// `None` is Amazon's own endpoint for the region.
    pub endpoint: Option<String>,
    pub region: String,
    pub bucket: String,
    /// An access key and its secret. `None` is the SDK's default chain, which finds role credentials.
    pub credentials: Option<(String, String)>,
    /// Names the bucket in the path, not in the host name.
    pub path_style: bool,
}

/// Leaves out the secret.
impl fmt::Debug for S3Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("S3Settings")
            .field("endpoint", &self.endpoint)
            .field("region", &self.region)
            .field("bucket", &self.bucket)
            .field("access_key", &self.credentials.as_ref().map(|(access_key, _)| access_key))
            .field("path_style", &self.path_style)
            .finish()
    }
}
