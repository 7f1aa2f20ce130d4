//! A teacher's comment, in a form that stays text where it is going.

use std::sync::LazyLock;

use regex::Regex;
use salto_model::class::escape_formula;

/// `comment` for a platform that takes it for HTML. Only what would be markup is changed.
pub(crate) fn as_html(comment: &str) -> String {
    static MARKUP: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["&([A-Za-z#])", "<([A-Za-z/!?])"].map(|form| Regex::new(form).expect("a valid pattern"))
    });
    let text = MARKUP[0].replace_all(comment, "&amp;$1");
    MARKUP[1].replace_all(&text, "&lt;$1").replace('\n', "<br>")
}

/// `comment` as a cell that a spreadsheet does not take for a formula.
pub(crate) fn as_cell(comment: &str, is_html: bool) -> String {
    match is_html {
        true => escape_formula(&as_html(comment)),
        false => escape_formula(comment),
    }
}
