//! What works when a Java program's input is typed, and fails when it comes from a file.

use salto_model::FileChange;

use crate::syntax::{Code, Edit, Node, java};
use crate::working_copy::WorkingCopy;

/// `System.in`, but no read goes past the end of a line. It keeps no state, so any number can be in use.
const LINE_BY_LINE: &str = "new java.io.FilterInputStream(System.in) { \
    public int available() { return 0; } \
    public int read(byte[] to, int from, int most) throws java.io.IOException { \
    int count = 0, next = 0; \
    while (count < most && next != 10 && (next = this.in.read()) >= 0) to[from + count++] = (byte) next; \
    return count == 0 && most > 0 ? -1 : count; } }";

const LOOPS: &[&str] = &[
    "for_statement",
    "enhanced_for_statement",
    "while_statement",
    "do_statement",
];

pub(super) fn repair(copy: &mut WorkingCopy) {
    // The first reader takes all the input into its buffer, where at a keyboard it gets one line.
    let codes: Vec<_> = copy
        .own()
        .into_iter()
        .map(|index| copy.code(index))
        .collect();
    let all: Vec<Node> = codes
        .iter()
        .flat_map(|code| buffered_inputs(code))
        .collect();
    if all.len() > 1 || all.into_iter().any(may_run_again) {
        copy.edit_all(FileChange::ReadsLineByLine, |code| {
            buffered_inputs(code)
                .map(|input| input.replaced_by(LINE_BY_LINE))
                .collect()
        });
    }
    copy.edit_all(
        FileChange::DroppedClosingRead("nextLine".into()),
        drop_closing_read,
    );
}

/// Each `System.in` that is given to a buffering reader.
fn buffered_inputs(code: &Code) -> impl Iterator<Item = Node<'_>> {
    let is_buffered = |input: &Node| {
        input.receiving_call().is_some_and(|call| {
            ["Scanner", "InputStreamReader", "BufferedInputStream"].contains(&&*call.name.text())
        })
    };
    code.members("System.in").into_iter().filter(is_buffered)
}

/// Whether it is in a loop, or outside `main` and the static fields.
fn may_run_again(node: Node) -> bool {
    let member = node.ancestor(&[
        "method_declaration",
        "constructor_declaration",
        "field_declaration",
    ]);
    let runs_once = |member: Node| {
        java::name(member) == "main"
            || member.kind() == "field_declaration" && java::modifier(member, "static").is_some()
    };
    node.ancestor(LOOPS).is_some() || member.is_some_and(|member| !runs_once(member))
}

/// A `nextLine()` that ends `main` waits for Enter at a keyboard, and throws at the end of a file.
fn drop_closing_read(code: &Code) -> Vec<Edit> {
    let closing_read = |(_, main): (Node, Node)| {
        let is_close = |statement: &Node| {
            statement.has_word("close") && statement.kind() == "expression_statement"
        };
        let last = main
            .field("body")?
            .children()
            .filter(|statement| !is_close(statement))
            .last()?;
        let call = last
            .children()
            .next()
            .filter(|_| last.kind() == "expression_statement")?
            .as_call()?;
        call.name.is_text("nextLine").then(|| last.replaced_by(";"))
    };
    code.definitions("main")
        .into_iter()
        .filter_map(closing_read)
        .collect()
}
