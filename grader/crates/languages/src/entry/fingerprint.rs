//! Telling whether two files are the same but for comments and spacing.

use blake3::Hasher;

use super::Outline;
use crate::syntax::{Node, Syntax};

/// What starts a comment in the languages that have no grammar here.
const COMMENT_MARKS: [&str; 5] = ["#", "//", "--", ";", "%"];

impl Outline {
    /// A hash of its tokens; `None` if it has none.
    pub fn fingerprint(&self) -> Option<[u8; 32]> {
        let mut hasher = Hasher::new();
        let mut add = |token: &str, depth: usize| {
            hasher.update(&depth.to_le_bytes());
            hasher.update(token.as_bytes()).update(b"\xff");
        };
        let is_python = self.code.syntax == Syntax::Python;
        let mut passed: Option<Node> = None;
        for node in self.code.nodes() {
            if passed.is_some_and(|passed| passed.contains(node)) {
                continue;
            }
            // A macro's body comes again as tokens, after the rest of the file.
            let is_noise = node.is_comment()
                || node.is(&["preproc_arg", "line_continuation"])
                || is_python && is_docstring(node);
            if is_noise {
                passed = Some(node);
            } else if node.is_quoted() || node.descendants().nth(1).is_none() {
                passed = Some(node);
                // Python's blocks have no tokens of their own.
                let blocks = node.ancestors().take_while(|_| is_python);
                match node.text().trim() {
                    "" => {}
                    token => add(token, blocks.filter(|own| own.is(&["block"])).count()),
                }
            }
        }
        if !self.code.is_parsed() {
            let text = String::from_utf8_lossy(&self.code.source);
            for line in text.lines() {
                let is_code = |word: &&str| !["#", "//"].contains(word);
                let start = line.trim_start();
                if !COMMENT_MARKS.iter().any(|mark| start.starts_with(mark)) {
                    let words = line.split_whitespace().take_while(is_code);
                    words.for_each(|word| add(word, 0));
                }
            }
        }
        (hasher.count() > 0).then(|| hasher.finalize().into())
    }
}

fn is_docstring(node: Node) -> bool {
    node.is(&["expression_statement"]) && node.children().all(|child| child.is(&["string"]))
}
