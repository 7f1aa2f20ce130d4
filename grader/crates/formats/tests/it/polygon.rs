//! Polygon packages.

use std::time::Duration;

use salto_model::{Checker, Comparison, Recipe, TimeLimit};

use crate::fixture::{Fixture, names, outline};

fn package(tests: &str, groups: &str) -> Fixture {
    let xml = format!(
        r#"<problem short-name="sum"><judging input-file="" output-file=""><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <files><resources><file path="files/testlib.h"/></resources>
        <executables><executable><source path="files/gen.cpp"/></executable></executables></files>
        <assets><checker name="std::lcmp.cpp"><source path="files/check.cpp"/></checker>
        <solutions><solution tag="main"><source path="solutions/main.py"/></solution></solutions></assets></problem>"#
    );
    Fixture::new(&[
        ("problem.xml", &xml),
        ("files/testlib.h", ""),
        ("files/gen.cpp", ""),
        ("solutions/main.py", ""),
        ("tests/01", ""),
    ])
}

#[test]
fn missing_tests_and_answers_are_planned() {
    let problem = package(r#"<test sample="true"/><test cmd="gen 5 #"/>"#, "").load();
    assert_eq!(names(&problem), ["01", "02"]);
    assert_eq!(
        problem.suite.limits.time,
        TimeLimit::Fixed(Duration::from_millis(1500))
    );
    assert_eq!(outline(&problem.suite.root), "=AllOrNothing/100[0 1]");
    assert!(matches!(
        problem.suite.checker,
        Some(Checker::Compare(Comparison::Lines(_)))
    ));
    let plan = problem.plan.unwrap();
    assert!(matches!(plan.cases[0].recipe, Recipe::Given(_)));
    assert_eq!(plan.cases[1].recipe.arguments(0), ["5", "#"]);
    assert_eq!(plan.generators["gen"].files().len(), 2);
}

#[test]
fn groups_follow_those_they_depend_on() {
    let tests = r#"<test group="b" points="30"/><test cmd="gen" group="b" points="30"/><test cmd="gen" group="a" points="40"/>"#;
    let groups = r#"<group name="a" points-policy="each-test"/>
        <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>"#;
    let root = package(tests, groups).load().suite.root;
    assert_eq!(outline(&root), "=Sum/100[a=Sum/40[2] b=Min/60[0 1]]");
    assert_eq!(root.children().nth(1).unwrap().requires, ["a"]);
}

#[test]
fn what_cannot_be_made_or_read_is_named() {
    package("<test/><test/>", "").is_refused(&["tests/02", "missing"]);
    package(r#"<test/><test cmd="other"/>"#, "").is_refused(&["line 4", "`other`"]);
    package(r#"<test/><test cmd="gen" from-file="2"/>"#, "").is_refused(&["does not support"]);
    package("<test>", "").is_refused(&["not valid XML"]);
    package(&"<test>".repeat(100_000), "").is_refused(&["nested"]);
}
