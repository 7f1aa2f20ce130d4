//! What a package says of itself: its solutions' tags, and the tests of its checker and validators.

use salto_model::{Case, CaseScore, Example, Expectation, KnownOutput, Problem};

use super::{Reader, testset};
use crate::error::Result;
use salto_model::Verdict::{self, Ac, Mle, Ole, Pe, Rte, Tle, Wa};

/// Each tag with the verdicts that it allows besides AC, and whether one of them must occur.
const TAGS: [(&str, &[Verdict], bool); 9] = [
    ("main", &[], false),
    ("accepted", &[], false),
    ("wrong-answer", &[Wa, Pe], true),
    ("presentation-error", &[Pe, Wa], true),
    ("time-limit-exceeded", &[Tle], true),
    ("memory-limit-exceeded", &[Mle], true),
    ("time-limit-exceeded-or-accepted", &[Tle], false),
    (
        "time-limit-exceeded-or-memory-limit-exceeded",
        &[Tle, Mle],
        true,
    ),
    ("rejected", &[Wa, Pe, Tle, Mle, Ole, Rte], true),
];

impl Reader<'_> {
    /// If the checker `gives_partial_scores`, a wrong solution may be accepted on every test.
    pub(super) fn solutions(
        &self,
        problem: &mut Problem,
        gives_partial_scores: bool,
    ) -> Result<()> {
        let all = || (0..problem.suite.cases.len()).collect();
        for solution in self.top.all("assets/solutions/solution") {
            let (tag, source) = (solution.attribute("tag")?, solution.child("source")?);
            let Some((_, failures, must_fail)) = TAGS.iter().find(|(known, ..)| *known == tag)
            else {
                self.package
                    .skip(solution, format!("the tag `{tag}` promises no verdict"));
                continue;
            };
            let program = match self.program(source) {
                Err(error) if tag != "main" => {
                    self.package.skip_failed(&error);
                    continue;
                }
                program => program?,
            };
            if let Some(extra) = solution.first("extra-tags/extra-tag") {
                self.package
                    .unsupported(extra, "tags for single groups are not checked");
            }
            let mut expectations = vec![Expectation::Permitted {
                cases: all(),
                verdicts: [&[Ac], *failures].concat(),
            }];
            match problem
                .suite
                .root
                .max_score
                .filter(|_| gives_partial_scores)
            {
                Some(max) if failures.is_empty() => expectations.push(Expectation::Score {
                    group: String::new(),
                    range: max..=max,
                }),
                Some(_) if failures.contains(&Wa) => expectations.push(Expectation::Partial),
                _ => expectations.extend(must_fail.then(|| Expectation::Required {
                    cases: all(),
                    verdicts: failures.to_vec(),
                })),
            }
            if tag == "main" {
                problem.reference = Some(program.clone());
            }
            let accepted = failures.is_empty();
            problem.examples.push(Example {
                program,
                expectations,
                accepted,
                sets_time_limit: accepted,
                timed_cases: Vec::new(),
            });
        }
        Ok(())
    }

    /// The tests that the checker and the validators carry for themselves.
    pub(super) fn self_tests(&self, problem: &mut Problem) -> Result<()> {
        for (owner, path) in [
            ("checker", "assets/checker/testset"),
            ("validator", "assets/validators/validator/testset"),
        ] {
            let Some(set) = self.top.first(path) else {
                continue;
            };
            for (index, test) in set.all("tests/test").into_iter().enumerate() {
                let file = |kind| {
                    self.package
                        .file(&testset::path(self, set, kind, index + 1)?)
                };
                let Ok(input) = file("input-path-pattern") else {
                    self.package
                        .skip(set, format!("some of the {owner}'s own tests are missing"));
                    continue;
                };
                let mut case =
                    Case::new(format!("{owner}-tests/{:02}", index + 1), input, "".into());
                case.score = CaseScore::Unscored;
                match test
                    .get("verdict")
                    .unwrap_or_default()
                    .to_ascii_lowercase()
                    .replace('_', "-")
                    .as_str()
                {
                    "invalid" => {
                        let options = ["testset", "group"]
                            .into_iter()
                            .filter_map(|key| Some([format!("--{key}"), test.get(key)?.into()]));
                        let args: Vec<_> = options.flatten().collect();
                        case.validator_args = problem
                            .validators
                            .iter()
                            .map(|validator| (validator.name().into(), args.clone()))
                            .collect();
                        problem.invalid_inputs.push(case);
                    }
                    verdict @ ("ok" | "wrong-answer" | "presentation-error")
                        if problem.suite.interactor.is_none() =>
                    {
                        case.answer = file("answer-path-pattern")?;
                        problem.known_outputs.push(KnownOutput {
                            case,
                            output: file("output-path-pattern")?,
                            accepted: verdict == "ok",
                        });
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
