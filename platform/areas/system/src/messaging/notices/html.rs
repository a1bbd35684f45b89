use std::sync::LazyLock;

use ammonia::Builder;

static SANITIZER: LazyLock<Builder<'static>> = LazyLock::new(|| {
    let mut builder = Builder::default();
    builder.url_schemes(["http", "https", "mailto", "tel"].into()).set_tag_attribute_value("a", "target", "_blank");
    builder
});

/// Keeps formatting, links, tables and pictures, and drops scripts, styles, frames and forms.
pub(super) fn sanitize(html: &str) -> String {
    SANITIZER.clean(html).to_string()
}

/// A paragraph a line, with the text staying text.
pub(super) fn from_text(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.lines().flat_map(|line| ["<p>", line, "</p>"]).collect()
}
