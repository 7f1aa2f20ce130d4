//! Java, Python and JavaScript, whose drivers look the function up as they run. `functions.txt`
//! tells them where: each line has a function's name, its spelling, and its file or class.

use salto_model::Signature;

use super::{Driver, driver_source, files_to_search, spellings};
use crate::file::File;
use crate::syntax::{Code, Edit, Node, java};
use crate::working_copy::WorkingCopy;
use crate::{Syntax, repair};

/// `copy`, with the driver among its sources if that has to be compiled.
pub(super) fn with_sources<'a>(copy: &WorkingCopy<'a>) -> WorkingCopy<'a> {
    let mut copy = copy.clone();
    if copy.language.syntax == Syntax::Java {
        copy.files.push(driver_source(
            ".salto/Driver.java",
            include_str!("drivers/Driver.java"),
        ));
    }
    copy
}

/// Fills in `driver`, and gives the numbers of the functions that are missing.
pub(super) fn connect(
    copy: &WorkingCopy,
    functions: &[Signature],
    driver: &mut Driver,
) -> Vec<usize> {
    let syntax = copy.language.syntax;
    let tested: Vec<String> = functions.iter().flat_map(spellings).collect();
    let mut table = String::new();
    let mut add_script = |index: usize| {
        let file = &copy.files[index];
        if syntax == Syntax::Python {
            return file.path.clone();
        }
        let loadable = loadable_javascript(file, &tested);
        let path = loadable.path.clone();
        if driver.files.iter().all(|other| other.path != path) {
            driver.files.push(loadable);
        }
        path
    };
    let mut missing = Vec::new();
    for (number, function) in functions.iter().enumerate() {
        let places = match syntax {
            Syntax::Java => java_methods(copy, function),
            _ => Vec::from_iter(
                script_defining(copy, function).map(|(name, index)| (name, add_script(index))),
            ),
        };
        missing.extend(places.is_empty().then_some(number));
        table.extend(
            places
                .iter()
                .map(|(name, place)| format!("{}\t{name}\t{place}\n", function.name)),
        );
    }
    if let Some(&main) = files_to_search(copy)
        .first()
        .filter(|_| functions.is_empty())
    {
        table = format!("\t\t{}\n", add_script(main));
    }
    driver
        .files
        .push(File::generated(".salto/functions.txt", table));
    let (path, text) = match syntax {
        Syntax::Python => (".salto/driver.py", include_str!("drivers/driver.py")),
        Syntax::Javascript => (".salto/driver.cjs", include_str!("drivers/driver.cjs")),
        _ => {
            driver.class = "salto.Driver".into();
            return missing;
        }
    };
    driver.main = path.into();
    driver.files.push(File::generated(path, text));
    missing
}

/// The name and the class, as the JVM spells it, of each method that may be `function`.
fn java_methods(copy: &WorkingCopy, function: &Signature) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, index) in spellings(function).iter().flat_map(|name| {
        files_to_search(copy)
            .into_iter()
            .map(move |index| (name, index))
    }) {
        let code = copy.code(index);
        let package = java::package(&code)
            .map(|(_, name)| name + ".")
            .unwrap_or_default();
        let is_member = |method: &Node| {
            method
                .ancestor(&["block", "constructor_body", "object_creation_expression"])
                .is_none()
        };
        let fits = |method: &Node| {
            method
                .field("parameters")
                .is_some_and(|list| list.children().count() == function.parameters.len())
        };
        for method in code
            .definitions(name)
            .into_iter()
            .map(|(_, method)| method)
            .filter(is_member)
            .filter(fits)
        {
            let classes = method
                .ancestors()
                .filter(|node| node.is(java::CLASSES))
                .map(java::name);
            let class = classes.reduce(|inner, outer| format!("{outer}${inner}"));
            found.push((
                name.clone(),
                format!(
                    "{package}{}",
                    class.as_deref().unwrap_or(copy.files[index].stem())
                ),
            ));
        }
    }
    found.dedup();
    found
}

/// The spelling of `function` and the file that defines it, or else one that at least names it.
fn script_defining(copy: &WorkingCopy, function: &Signature) -> Option<(String, usize)> {
    let is_defined = |code: &Code, name: &str| {
        let is_named = |word: Node| {
            word.parent().is_some_and(|parent| {
                parent.kind().ends_with("definition") && parent.field("name") == Some(word)
            })
        };
        let is_assigned = |word: Node| {
            word.binding()
                .is_some_and(|(target, _)| target.contains(word))
                && word.ancestor(&["block", "statement_block"]).is_none()
        };
        code.words(&[name])
            .into_iter()
            .any(|word| word.defined_function().is_some() || is_named(word) || is_assigned(word))
    };
    let is_mentioned = |code: &Code, name: &str| {
        let is_argument_or_callee =
            |word: &Node| word.as_callee().is_some() || word.receiving_call().is_some();
        code.words(&[name])
            .iter()
            .any(|word| !is_argument_or_callee(word))
            || code.contains(name) && !code.is_parsed_cleanly()
    };
    let tests: [fn(&Code, &str) -> bool; 2] = [is_defined, is_mentioned];
    tests.into_iter().find_map(|test| {
        let holder = |name: String| {
            files_to_search(copy)
                .into_iter()
                .find(|&index| test(&copy.code(index), &name))
                .map(|index| (name, index))
        };
        spellings(function).into_iter().find_map(holder)
    })
}

/// A copy of `file`, with the same line numbers, whose top-level code neither runs tests nor throws,
/// and whose scope the driver can see.
fn loadable_javascript(file: &File, tested: &[String]) -> File {
    let code = file.code(Syntax::Javascript);
    let mut edits: Vec<Edit> = Vec::new();
    if code.is_parsed_cleanly() {
        edits.extend(
            code.top_level()
                .flat_map(|statement| guard_statement(statement, tested)),
        );
    }
    edits
        .push(code.appended("\n;globalThis.saltoScope = (saltoCode) => eval(saltoCode);\n".into()));
    let is_module = file.extension() == "mjs" || repair::is_javascript_module(&code);
    let path = format!(
        "{}.salto-{}.{}",
        file.folder(),
        file.name(),
        if is_module { "mjs" } else { "cjs" }
    );
    File::generated(&path, code.edited(edits))
}

/// Drops a top-level statement that is a test, and keeps any other from ending the file by throwing.
fn guard_statement(statement: Node, tested: &[String]) -> Vec<Edit> {
    let around = |node: Node, before: &str, after: &str| {
        vec![
            node.preceded_by(before),
            (node.range().end..node.range().end, after.to_owned()),
        ]
    };
    // The code that runs at once, without the bodies of the functions in it.
    let runs = |node: Node, kinds: &[&str]| {
        let is_deferred = |inner: Node| {
            inner
                .ancestors()
                .any(|outer| outer.kind().contains("function") || outer.kind() == "class_body")
        };
        node.descendants()
            .any(|inner| inner.is(kinds) && !is_deferred(inner))
    };
    let waits = |node: Node| runs(node, &["await"]) && !node.has_word("import");
    let declaration = statement.field("declaration").unwrap_or(statement);
    if declaration.is(&["lexical_declaration", "variable_declaration"]) {
        let values = declaration
            .children()
            .filter_map(|declarator| declarator.field("value"));
        let guard = |value: Node| match value {
            _ if waits(value) => vec![value.replaced_by("[]")],
            _ if runs(
                value,
                &[
                    "call_expression",
                    "member_expression",
                    "subscript_expression",
                ],
            ) && !runs(value, &["await"]) =>
            {
                around(value, "saltoTry(() => (", "))")
            }
            _ => Vec::new(),
        };
        return values.flat_map(guard).collect();
    }
    let is_directive = statement.children().all(Node::is_quoted);
    if !statement.kind().ends_with("statement")
        || statement.is(&["import_statement", "export_statement"])
        || is_directive
    {
        return Vec::new();
    }
    let is_call = statement.kind() == "expression_statement"
        && statement
            .children()
            .all(|inner| inner.kind() == "call_expression");
    let names_test = || {
        tested
            .iter()
            .map(String::as_str)
            .chain(["main"])
            .any(|name| statement.has_word(name))
    };
    let sets_something = || {
        statement.has_word("exports")
            || statement
                .descendants()
                .any(|inner| inner.kind() == "assignment_expression")
    };
    if waits(statement) || is_call && names_test() && !sets_something() {
        return vec![statement.replaced_by(";")];
    }
    around(statement, ";try { ", " } catch {}")
}
