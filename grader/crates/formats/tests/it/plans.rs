//! `generators.yaml`.

use salto_model::Recipe;

use crate::fixture::{CURRENT, Fixture, names};

fn planned(yaml: &str) -> Fixture {
    Fixture::icpc(CURRENT, &[])
        .with("generators/gen.py", "")
        .with("generators/generators.yaml", yaml)
}

#[test]
fn seeds_are_those_of_bapctools() {
    let yaml = "data: {secret: {data: {a: 'gen.py {seed}', b: {generate: 'gen.py {count} {seed:7}', count: [2], random_salt: pepper}}}}";
    let plan = planned(yaml).load().plan.unwrap();
    // From Python: int(hashlib.sha512(salt).hexdigest(), 16) % 2**31.
    assert_eq!(plan.cases[0].recipe.arguments(0), ["217127397"]);
    assert_eq!(plan.cases[1].recipe.arguments(0), ["2", "1211093670"]);
    assert_eq!(plan.cases[0].recipe.arguments(7), ["138173875"]);
}

#[test]
fn listed_cases_are_numbered_through_the_plan_and_can_be_included() {
    let yaml = "
data:
  sample:
    data:
      - '': {in: 007, ans: '1.0'}
  secret:
    data:
      - small:
          test_group.yaml: {args: [--size, '10']}
          data:
            - tiny: {generate: \"gen.py 'a b' #.#\", count: 2}
      - large:
          include: [small]
";
    let problem = planned(yaml).load();
    let expected = [
        "sample/1",
        "secret/1-small/2-tiny-1",
        "secret/1-small/3-tiny-2",
        "secret/2-large/2-tiny-1",
        "secret/2-large/3-tiny-2",
    ];
    assert_eq!(names(&problem), expected);
    assert_eq!(problem.suite.cases[1].args, ["--size", "10"]);
    let plan = problem.plan.unwrap();
    assert!(
        matches!(&plan.cases[0].recipe, Recipe::Given(text) if text.read().unwrap() == b"007\n")
    );
    assert_eq!(plan.cases[1].recipe.arguments(0), ["a b", "#.#"]);
    assert_eq!(plan.files[0].1.read().unwrap(), b"args: [--size, \"10\"]\n");
    assert!(!plan.cases[1].case.input.exists());
}

#[test]
fn a_lost_answer_is_an_error_where_the_others_are_stored() {
    let stored = ["a.in", "a.ans", "b.in"];
    let fixture = planned("data: {secret: {data: {a: gen.py 1, b: gen.py 2}}}");
    stored
        .iter()
        .fold(fixture, |all, name| {
            all.with(&format!("data/secret/{name}"), "")
        })
        .is_refused(&["b.in", "no answer", "salto gen"]);
}

#[test]
fn mistakes_in_a_plan_are_named() {
    let case = |entry: &str| planned(&format!("data:\n  secret:\n    data:\n      {entry}"));
    case("a: gone.py").is_refused(&["generators.yaml", "line 4", "gone.py"]);
    case("a: {generat: gen.py}").is_refused(&["did you mean `generate`"]);
    case("../../escape: gen.py").is_refused(&["cannot be the name"]);
    case("a: {generate: gen.py, count: 999999999}").is_refused(&["count"]);
    case("a: {ans: '1'}").is_refused(&["no input"]);
    case("a: {include: [nothing]}").is_refused(&["`nothing`"]);
    case("a: {generate: gen.py, match: x}").warns(&["not supported", "match"]);
}
