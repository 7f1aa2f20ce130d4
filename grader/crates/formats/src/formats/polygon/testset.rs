//! A Polygon test set: its cases, how the missing ones are made, and its groups and points.

use std::path::PathBuf;

use salto_model::{
    Aggregation, Case, CaseScore, Group, Member, Plan, PlannedCase, Recipe, Validator,
};

use super::Reader;
use super::xml::Element;
use crate::error::{Error, Result};

/// The file of test `number` (from 1), by the pattern in the element `kind`: `tests/%02d.a`.
pub(super) fn path(
    reader: &Reader,
    testset: Element,
    kind: &str,
    number: usize,
) -> Result<PathBuf> {
    let pattern = testset.child(kind)?;
    let parts = pattern
        .text()
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.ok_or_else(|| pattern.error("expected a pattern such as tests/%02d"))?;
    let width = if width.is_empty() {
        0
    } else {
        pattern.parse(width, |width: &usize| *width < 20)?
    };
    reader.path(pattern, &format!("{before}{number:0width$}{after}"))
}

/// Every case, and the plan for those whose input or answer is not stored.
pub(super) fn cases(
    reader: &Reader,
    testset: Element,
    validators: &[Validator],
) -> Result<(Vec<Case>, Plan)> {
    let tests = testset.all("tests/test");
    if let Some(count) = testset.first("test-count")
        && count.text().parse() != Ok(tests.len())
    {
        return Err(count.error(format!(
            "it says {}, but {} tests are listed",
            count.text(),
            tests.len()
        )));
    }
    if tests.is_empty() {
        return Err(testset.error("no tests here"));
    }
    let (mut cases, mut plan) = (Vec::new(), Plan::new(testset.file.into()));
    for (index, test) in tests.into_iter().enumerate() {
        let input = path(reader, testset, "input-path-pattern", index + 1)?;
        let answer = path(reader, testset, "answer-path-pattern", index + 1)?;
        let name = input
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let stored = |path| reader.package.file_or_planned(path);
        let mut case = Case::new(name, stored(input.clone())?, stored(answer)?);
        case.sample = test.get("sample") == Some("true");
        case.score = CaseScore::Unscored;
        for validator in validators {
            case.validator_args
                .insert(validator.name().into(), location_args(testset, test));
        }
        if !case.input.exists() {
            let Some(command) = test.get("cmd") else {
                return Err(Error::invalid(
                    &input,
                    "this test is missing, and no generator makes it",
                ));
            };
            let recipe = recipe(reader, test, command, &mut plan)?;
            plan.cases.push(PlannedCase::new(case.clone(), recipe));
        } else if !case.answer.exists() {
            plan.cases.push(PlannedCase::new(
                case.clone(),
                Recipe::Given(case.input.clone()),
            ));
        }
        cases.push(case);
    }
    Ok((cases, plan))
}

/// The arguments that tell a testlib program where `test` belongs.
pub(super) fn location_args(testset: Element, test: Element) -> Vec<String> {
    let group = test
        .get("group")
        .into_iter()
        .flat_map(|group| ["--group", group]);
    let args = ["--testset", testset.get("name").unwrap_or("tests")]
        .into_iter()
        .chain(group);
    args.map(String::from).collect()
}

fn recipe(reader: &Reader, test: Element, command: &str, plan: &mut Plan) -> Result<Recipe> {
    if test.get("from-file").is_some() {
        return Err(test.unsupported(
            "generators that write several tests at once; use Polygon's full package",
        ));
    }
    // Polygon splits at spaces alone, and testlib seeds itself from the exact arguments.
    let mut words = command.split_whitespace().map(String::from);
    let generator = words.next().unwrap_or_default();
    if !plan.generators.contains_key(&generator) {
        let is_named = |source: &Element| {
            let stem = source
                .get("path")
                .and_then(|path| std::path::Path::new(path).file_stem());
            stem.is_some_and(|stem| *stem == *generator)
        };
        let source = reader
            .top
            .all("files/executables/executable/source")
            .into_iter()
            .find(is_named);
        let source = source
            .ok_or_else(|| test.error(format!("there is no generator called `{generator}`")))?;
        plan.generators
            .insert(generator.clone(), reader.tool(source)?);
    }
    Ok(Recipe::Generate {
        generator,
        args: words.collect(),
        salt: String::new(),
    })
}

/// What the points that a checker reports stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Points {
    /// It reports none.
    None,
    Plain,
    Percent,
}

/// The root group. It also gives the `cases` their points.
pub(super) fn groups(testset: Element, cases: &mut [Case], reported: Points) -> Result<Group> {
    let up_to = |max| match reported {
        Points::Percent => CaseScore::Percent { max },
        _ => CaseScore::UpTo { max },
    };
    let points = |element: Element| {
        let points = element
            .get("points")
            .map(|text| element.parse(text, |points: &f64| (0.0..1e15).contains(points)));
        points.transpose()
    };
    let tests = testset.all("tests/test");
    let declared = testset.all("groups/group");
    let of_tests: Vec<f64> = tests
        .iter()
        .map(|test| Ok(points(*test)?.unwrap_or(0.0)))
        .collect::<Result<_>>()?;
    let (mut members, mut pending) = (Vec::new(), Vec::<Group>::new());
    for (index, test) in tests.iter().enumerate() {
        cases[index].score = up_to(of_tests[index]);
        match test
            .get("group")
            .map(|name| (name, pending.iter().position(|group| group.name == name)))
        {
            None => members.push(Member::Case(index)),
            Some((_, Some(at))) => pending[at].members.push(Member::Case(index)),
            Some((name, None)) => pending.push(Group::new(
                name,
                vec![Member::Case(index)],
                Aggregation::Sum,
                None,
            )),
        }
    }
    let worth = |indices: Vec<usize>| {
        indices
            .iter()
            .fold(0.0, |sum, index| sum + of_tests[*index])
    };
    let mut total = worth(
        (0..tests.len())
            .filter(|index| tests[*index].get("group").is_none())
            .collect(),
    );
    let names: Vec<_> = pending.iter().map(|group| group.name.clone()).collect();
    for group in &mut pending {
        let mut max = worth(group.cases());
        if let Some(element) = declared
            .iter()
            .find(|element| element.get("name") == Some(&group.name))
        {
            let needed = element
                .all("dependencies/dependency")
                .into_iter()
                .filter_map(|needed| needed.get("group"));
            group.requires = needed
                .map(String::from)
                .filter(|name| names.contains(name))
                .collect();
            if element.get("points-policy") == Some("complete-group") {
                max = points(*element)?
                    .filter(|points| *points > 0.0)
                    .unwrap_or(max);
                // The least, so that a checker's partial credit carries over to the group.
                (group.aggregation, group.stop_at_failure) = (Aggregation::Min, true);
                group
                    .cases()
                    .into_iter()
                    .for_each(|index| cases[index].score = up_to(max));
            }
        }
        group.max_score = Some(max);
        total += max;
    }
    if total == 0.0 {
        return Ok(root_without_points(cases, reported));
    }
    members.extend(in_dependency_order(testset, pending)?);
    Ok(Group::new("", members, Aggregation::Sum, Some(total)))
}

/// The root of a test set that states no points. Any that there are come from the checker.
fn root_without_points(cases: &mut [Case], reported: Points) -> Group {
    let (accepted, rejected) = (0.0, 0.0);
    let (score, aggregation, max) = match reported {
        Points::Plain => (
            CaseScore::Offered { accepted, rejected },
            Aggregation::Sum,
            None,
        ),
        _ => (CaseScore::Unscored, Aggregation::AllOrNothing, Some(100.0)),
    };
    cases.iter_mut().for_each(|case| case.score = score);
    let members = (0..cases.len()).map(Member::Case).collect();
    Group::new("", members, aggregation, max)
}

/// `pending`, with each group after those that it requires.
fn in_dependency_order(testset: Element, mut pending: Vec<Group>) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    while !pending.is_empty() {
        let is_ready =
            |group: &Group| (pending.iter()).all(|other| !group.requires.contains(&other.name));
        let next = pending.iter().position(is_ready);
        let next =
            next.ok_or_else(|| testset.error("its groups depend on each other in a circle"))?;
        members.push(Member::Group(pending.remove(next)));
    }
    Ok(members)
}
