//! Reads the names of the tests off the teacher's files, for a problem with no reference to run.

use salto_model::{Framework, ListedTest, UnitTests};

use super::{files, read_teachers, text};
use crate::file::File;
use crate::syntax::{Node, java};
use crate::{Error, Syntax};

/// The tests, with the ids that their drivers report. `None` if only a run can tell them, as when
/// they are made in a loop or inherited.
pub fn read_test_list(problem: &str, tests: &UnitTests) -> Result<Option<Vec<ListedTest>>, Error> {
    let teachers = read_teachers(problem, tests)?;
    let test_files = teachers
        .iter()
        .filter(|file| files::holds_tests(&tests.framework, file));
    let of_file = |(file, prefix): (&File, String)| match tests.framework {
        Framework::Junit => junit(file),
        Framework::Unity => Some(unity(file, &prefix)),
        Framework::Gtest => gtest(&uncommented(file)),
        Framework::Catch2 => named_by_strings(&uncommented(file), "Scenario: "),
        Framework::Doctest => named_by_strings(&uncommented(file), "  Scenario: "),
        Framework::Node => node(file),
        Framework::Cargo => cargo(file, &prefix),
        Framework::Unittest | Framework::Pytest | Framework::Command { .. } => None,
    };
    let found: Option<Vec<_>> = prefixes(test_files.collect())
        .into_iter()
        .map(of_file)
        .collect();
    Ok(found
        .map(|found| found.concat())
        .filter(|found| !found.is_empty()))
}

/// Each file with what the ids of its tests start with, for a framework that knows no files.
pub(super) fn prefixes(files: Vec<&File>) -> Vec<(&File, String)> {
    files
        .into_iter()
        .map(|file| (file, format!("{}::", file.path)))
        .collect()
}

fn listed(id: String, is_switched_off: bool) -> ListedTest {
    ListedTest {
        id,
        is_switched_off,
        ..ListedTest::default()
    }
}

/// The text of a C, C++ or Rust file, without its comments and its `#if 0` blocks.
pub(super) fn uncommented(file: &File) -> String {
    let pieces = regex!(
        r#"(?s)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\])'|//[^\n]*|/\*.*?\*/|#if 0\b.*?#e(?:lse|ndif)"#
    );
    let source = text(file);
    let kept = pieces.replace_all(&source, |piece: &regex::Captures| {
        match piece[0].starts_with(['"', '\'']) {
            true => piece[0].to_owned(),
            false => " ".to_owned(),
        }
    });
    kept.into_owned()
}

pub(super) fn has_main(file: &File) -> bool {
    regex!(r"\bmain\s*\(").is_match(&uncommented(file))
}

/// The functions that Unity's own generator of runners would take for tests.
pub(super) fn unity_functions(file: &File) -> Vec<String> {
    let source = uncommented(file);
    let found = regex!(r"\bvoid\s+((?:test|spec|should)\w*)\s*\(\s*(?:void)?\s*\)\s*\{")
        .captures_iter(&source);
    found.map(|parts| parts[1].to_owned()).collect()
}

fn unity(file: &File, prefix: &str) -> Vec<ListedTest> {
    let source = uncommented(file);
    let names = match has_main(file) {
        true => regex!(r"\bRUN_TEST\s*\(\s*(\w+)")
            .captures_iter(&source)
            .map(|parts| parts[1].to_owned())
            .collect(),
        false => unity_functions(file),
    };
    let ignored: Vec<_> = regex!(r"(\w+)\s*\(\s*(?:void)?\s*\)\s*\{\s*TEST_IGNORE")
        .captures_iter(&source)
        .collect();
    names
        .iter()
        .map(|name| {
            listed(
                format!("{prefix}{name}"),
                ignored.iter().any(|parts| parts[1] == *name),
            )
        })
        .collect()
}

fn gtest(source: &str) -> Option<Vec<ListedTest>> {
    if regex!(r"\b(?:TEST_P|TYPED_TEST\w*)\s*\(|(?m)^\s*#\s*define.*\bTEST").is_match(source) {
        return None;
    }
    let found = regex!(r"\bTEST(?:_F)?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)(\s*\{\s*GTEST_SKIP)?")
        .captures_iter(source);
    Some(
        found
            .map(|parts| {
                listed(
                    format!("{}.{}", &parts[1], &parts[2]),
                    parts[0].contains("DISABLED_") || parts.get(3).is_some(),
                )
            })
            .collect(),
    )
}

/// Catch2's and doctest's.
fn named_by_strings(source: &str, scenario: &str) -> Option<Vec<ListedTest>> {
    let heads = regex!(r"\b(?:\w*TEST_CASE\w*|SCENARIO\w*)\s*\(")
        .find_iter(source)
        .count();
    let found = regex!(r#"\b(TEST_CASE|SCENARIO)(?:_METHOD|_FIXTURE)?\s*\((?:[\w:\s]+,)?\s*"((?:\\["\\]|[^"\\])+)"\s*([,*)][^{]*)"#).captures_iter(source);
    let test = |parts: regex::Captures| {
        let name = regex!(r"\\(.)").replace_all(&parts[2], "$1");
        let is_off = regex!(r"\[\.|\[!hide\]|skip\((?:true)?\)").is_match(&parts[3]);
        listed(
            format!(
                "{}{name}",
                if &parts[1] == "SCENARIO" {
                    scenario
                } else {
                    ""
                }
            ),
            is_off,
        )
    };
    Some(found.map(test).collect::<Vec<_>>()).filter(|found| found.len() == heads)
}

fn junit(file: &File) -> Option<Vec<ListedTest>> {
    const MARKS: &[&str] = &[
        "Test",
        "ParameterizedTest",
        "RepeatedTest",
        "TestFactory",
        "TestTemplate",
    ];
    let code = file.code(Syntax::Java);
    let package = java::package(&code)
        .map(|(_, name)| name + ".")
        .unwrap_or_default();
    let is_marked = |node: Node, marks: &[&str]| {
        let modifiers = node.children().filter(|child| child.kind() == "modifiers");
        let mut names = modifiers
            .flat_map(Node::children)
            .filter_map(|annotation| annotation.field("name"));
        names.any(|name| marks.contains(&name.text().rsplit('.').next().unwrap_or_default()))
    };
    let mut found = Vec::new();
    for method in code
        .nodes()
        .filter(|node| node.kind() == "method_declaration")
    {
        let Some(class) = java::owner(method) else {
            continue;
        };
        let parent = class.field("superclass").map(Node::compact_text);
        let is_junit3 = parent.is_some_and(|parent| parent.ends_with("TestCase"))
            && java::name(method).starts_with("test");
        if !is_junit3 && !is_marked(method, MARKS) {
            continue;
        }
        if java::modifier(class, "abstract").is_some() || class.kind() != "class_declaration" {
            return None;
        }
        let mut classes: Vec<Node> = method
            .ancestors()
            .filter(|node| node.is(java::CLASSES))
            .collect();
        classes.reverse();
        let is_off = classes
            .iter()
            .chain([&method])
            .any(|node| is_marked(*node, &["Disabled", "Ignore"]));
        let classes: Vec<String> = classes.into_iter().map(java::name).collect();
        found.push(listed(
            format!("{package}{}::{}", classes.join("$"), java::name(method)),
            is_off,
        ));
    }
    Some(found)
}

fn node(file: &File) -> Option<Vec<ListedTest>> {
    let code = file.code(Syntax::Javascript);
    // The function's name without `.skip`, and whether the call switches its tests off.
    let head = |call: Node| {
        let name = call
            .field("function")
            .filter(|_| call.kind() == "call_expression")?
            .compact_text();
        let parts = regex!(r"^(?:test\.)?(test|it|describe|suite)(?:\.(skip|todo|only))?$")
            .captures(&name)?;
        let options = call
            .field("arguments")?
            .children()
            .find(|argument| argument.kind() == "object");
        let is_off = parts.get(2).is_some_and(|word| word.as_str() != "only")
            || options.is_some_and(|options| {
                regex!(r#"skip:(?:true|["'])"#).is_match(&options.compact_text())
            });
        Some((matches!(&parts[1], "test" | "it"), is_off))
    };
    let title = |call: Node| {
        let literal = call.field("arguments")?.children().next()?;
        let text = literal.string().filter(|text| !text.contains("${"))?;
        Some(regex!(r"\\(.)").replace_all(&text, "$1").into_owned())
    };
    let mut found = Vec::new();
    for call in code
        .nodes()
        .filter(|call| head(*call).is_some_and(|(is_test, _)| is_test))
    {
        let mut calls: Vec<Node> = call
            .ancestors()
            .filter(|outer| head(*outer).is_some())
            .collect();
        if calls
            .iter()
            .any(|outer| head(*outer).is_some_and(|(is_test, _)| is_test))
        {
            continue;
        }
        calls.reverse();
        calls.push(call);
        let titles: Vec<String> = calls
            .iter()
            .map(|call| title(*call))
            .collect::<Option<_>>()?;
        found.push(listed(
            titles.join(" > "),
            calls
                .iter()
                .any(|call| head(*call).is_some_and(|(_, is_off)| is_off)),
        ));
    }
    Some(found)
}

fn cargo(file: &File, prefix: &str) -> Option<Vec<ListedTest>> {
    let code = file.code(Syntax::Rust);
    let (mut found, mut attributes) = (Vec::new(), Vec::new());
    for item in code.nodes().filter(|node| node.kind().ends_with("_item")) {
        if item.kind() == "attribute_item" {
            attributes.push(item.compact_text());
            continue;
        }
        if item.kind() == "function_item" && attributes.iter().any(|own| own == "#[test]") {
            let mut names: Vec<String> = [item]
                .into_iter()
                .chain(item.ancestors().filter(|node| node.kind() == "mod_item"))
                .map(java::name)
                .collect();
            names.reverse();
            let is_off = attributes
                .iter()
                .any(|own| own.starts_with("#[ignore") || own.starts_with("#[cfg(feature"));
            found.push(listed(format!("{prefix}{}", names.join("::")), is_off));
        }
        attributes.clear();
    }
    Some(found).filter(|found| found.len() == uncommented(file).matches("#[test]").count())
}
