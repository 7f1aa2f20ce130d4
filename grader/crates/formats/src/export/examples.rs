//! `submissions/`: each example filed under what it gets by the rules of the new package.

use std::collections::BTreeSet;
use std::path::Path;

use salto_model::{ByteSize, Example, Expectation, Problem, Program, Source, SourceFile};

use super::layout::Layout;
use super::{Export, programs};
use crate::sources::has_extension;
use crate::yaml::scalar;
use salto_model::Verdict::{self, Ac, Mle, Ole, Pe, Rte, Tle, Wa};

const NODE_ADDRESS_SPACE: ByteSize = ByteSize::mib(1024);

const FAILURES: [(Verdict, &str); 3] = [
    (Wa, "wrong_answer"),
    (Tle, "time_limit_exceeded"),
    (Rte, "run_time_error"),
];

pub(super) fn add(export: &mut Export, layout: &Layout) {
    let problem = export.problem;
    let reference = reference_as_example(problem);
    let (mut rules, mut loosened, mut left_out) = (String::new(), BTreeSet::new(), Vec::new());
    let mut taken = BTreeSet::new();
    for example in problem.examples.iter().chain(&reference) {
        let claims = Claims::of(example, problem.suite.cases.len());
        let name = Path::new(&example.program.name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let folder = if export.is_legacy() {
            claims.legacy_folder(example, layout)
        } else {
            Some(claims.current_folder(example, layout))
        };
        let Some(folder) = folder else {
            left_out.push(example.program.name.as_str());
            continue;
        };
        if export.is_legacy() && is_too_big_for_problemtools(export, example) {
            let name = &example.program.name;
            export.note(format!(
                "{name} is left out: problemtools limits address space, and Node.js cannot \
                 start within this memory limit"
            ));
            continue;
        }
        let (mut name, program) = named_for_its_driver(export, &name, &example.program);
        // Two folders of the source may have become one.
        if !taken.insert((folder, name.clone())) {
            name = example.program.name.replace(['/', '.'], "_");
        }
        let name = programs::add(export, &format!("submissions/{folder}"), &name, &program);
        if !export.is_legacy() {
            let is_strict = claims
                .permitted
                .as_ref()
                .is_some_and(|permitted| permitted.len() <= 2);
            loosened.extend(
                (!is_strict && FAILURES.iter().any(|(_, known)| *known == folder))
                    .then_some(folder),
            );
            let lines = rule(export, example, &claims, layout);
            if !lines.is_empty() {
                rules += &format!(
                    "{}:\n  {}\n",
                    scalar(&format!("{folder}/{name}"), false),
                    lines.join("\n  ")
                );
            }
        }
    }
    rules.extend(
        loosened
            .iter()
            .map(|folder| format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n")),
    );
    if !rules.is_empty() {
        export
            .bundle
            .add_text("submissions/submissions.yaml", &rules);
    }
    if !left_out.is_empty() {
        export.note(format!(
            "left out, since legacy files a submission by its score and its one verdict, \
             and those are not declared: {}",
            left_out.join(", ")
        ));
    }
    if !problem
        .examples
        .iter()
        .chain(&reference)
        .any(|example| example.accepted)
    {
        export.note("there is no accepted submission, and the format requires one");
    }
}

/// The reference, unless it is built in or is one of the examples.
fn reference_as_example(problem: &Problem) -> Option<Example> {
    let program = problem.reference.as_ref()?;
    let is_example =
        (problem.examples.iter()).any(|example| example.program.source == program.source);
    (!is_example && !program.files().is_empty()).then(|| Example {
        program: program.clone(),
        expectations: Vec::new(),
        accepted: true,
        sets_time_limit: true,
        timed_cases: Vec::new(),
    })
}

fn is_too_big_for_problemtools(export: &Export, example: &Example) -> bool {
    let is_node = |example: &Example| {
        example
            .program
            .files()
            .iter()
            .any(|file| has_extension(&file.path, &["js"]))
    };
    let can_be_spared = export
        .problem
        .examples
        .iter()
        .any(|other| other.accepted && !is_node(other));
    is_node(example) && can_be_spared && export.problem.suite.limits.memory < NODE_ADDRESS_SPACE
}

/// salto renames a lone file to the `solution.*` that a driver asks for, and other judges do not.
fn named_for_its_driver(export: &Export, name: &str, program: &Program) -> (String, Program) {
    if let [only] = program.files()
        && let Some((stem, extension)) = name.rsplit_once('.')
    {
        let wanted = format!("solution.{extension}");
        let quoted = format!("\"{wanted}\"");
        let asks = |file: &SourceFile| {
            file.content
                .read()
                .is_ok_and(|text| memchr::memmem::find(&text, quoted.as_bytes()).is_some())
        };
        let mut drivers = export
            .problem
            .suite
            .includes
            .values()
            .flatten()
            .filter(|file| has_extension(&file.path, &[extension]));
        if name != wanted && drivers.any(asks) {
            let source = Source::Files(vec![SourceFile {
                path: wanted.into(),
                ..only.clone()
            }]);
            return (
                format!("{stem}_{extension}"),
                Program {
                    source,
                    ..program.clone()
                },
            );
        }
    }
    (name.into(), program.clone())
}

/// What is declared of an example as a whole, in the format's four verdicts.
#[derive(Default)]
struct Claims {
    overall: Option<Vec<Verdict>>,
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    score: Option<(f64, f64)>,
    partial: bool,
}

impl Claims {
    fn of(example: &Example, count: usize) -> Self {
        let mut claims = Self::default();
        for expectation in &example.expectations {
            let (slot, verdicts) = match expectation {
                Expectation::Overall(verdicts) => (&mut claims.overall, verdicts),
                Expectation::Permitted { cases, verdicts } if cases.len() == count => {
                    (&mut claims.permitted, verdicts)
                }
                Expectation::Required { cases, verdicts } if cases.len() == count => {
                    (&mut claims.required, verdicts)
                }
                Expectation::Score { group, range } if group.is_empty() => {
                    claims.score = Some((*range.start(), *range.end()));
                    continue;
                }
                other => {
                    claims.partial |= *other == Expectation::Partial;
                    continue;
                }
            };
            let new = narrow(verdicts);
            let shared: Vec<_> = slot
                .iter()
                .flatten()
                .copied()
                .filter(|old| new.contains(old))
                .collect();
            *slot = Some(if shared.is_empty() { new } else { shared });
        }
        claims
    }

    /// The verdicts of which it must get one somewhere.
    fn must_get(&self) -> Option<&[Verdict]> {
        self.required.as_deref().or(self.overall.as_deref())
    }

    fn failure_folder(&self) -> Option<&'static str> {
        FAILURES
            .iter()
            .find(|(verdict, _)| self.must_get() == Some(&[*verdict]))
            .map(|(_, folder)| *folder)
    }

    fn legacy_folder(&self, example: &Example, layout: &Layout) -> Option<&'static str> {
        let scores = self.score.map_or(self.partial, |(lowest, _)| lowest > 0.0);
        let keeps_its_verdict = !layout.scoring
            || layout.has_legacy_verdicts
            || self.score.is_some_and(|(_, highest)| highest == 0.0);
        if example.accepted {
            Some("accepted")
        } else if layout.scoring && scores {
            Some("partially_accepted")
        } else {
            self.failure_folder().filter(|_| keeps_its_verdict)
        }
    }

    fn current_folder(&self, example: &Example, layout: &Layout) -> &'static str {
        let must_fail = self
            .must_get()
            .is_some_and(|verdicts| !verdicts.is_empty() && !verdicts.contains(&Ac));
        match self.legacy_folder(example, layout) {
            Some(folder) => folder,
            None => self
                .failure_folder()
                .unwrap_or(if must_fail { "rejected" } else { "mixed" }),
        }
    }
}

fn narrow(verdicts: &[Verdict]) -> Vec<Verdict> {
    let kinds = [(Ac, Ac), (Wa, Pe), (Tle, Tle), (Rte, Mle)];
    let found = kinds
        .into_iter()
        .filter(|(kind, like)| verdicts.contains(kind) || verdicts.contains(like));
    found
        .map(|(kind, _)| kind)
        .chain((verdicts == [Ole]).then_some(Rte))
        .collect()
}

/// The lines of the example's entry in `submissions.yaml`.
fn rule(export: &mut Export, example: &Example, claims: &Claims, layout: &Layout) -> Vec<String> {
    let codes = |verdicts: &[Verdict]| {
        format!(
            "[{}]",
            verdicts
                .iter()
                .map(|verdict| verdict.code())
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let score = |(lowest, highest): (f64, f64)| {
        if lowest == highest {
            format!("score: {lowest}")
        } else {
            format!("score: [{lowest}, {highest}]")
        }
    };
    let mut lines = Vec::new();
    if !example.accepted {
        lines.push(format!(
            "permitted: {}",
            codes(claims.permitted.as_deref().unwrap_or(&[Ac, Wa, Tle, Rte]))
        ));
        lines.extend(
            claims
                .must_get()
                .filter(|verdicts| !verdicts.is_empty())
                .map(|verdicts| format!("required: {}", codes(verdicts))),
        );
    }
    lines.extend(claims.score.filter(|_| layout.scoring).map(score));
    let program = &example.program;
    lines.extend(
        program
            .language
            .as_ref()
            .map(|language| format!("language: {}", scalar(language, false))),
    );
    lines.extend(
        program
            .entry_point
            .as_ref()
            .map(|entry| format!("entrypoint: {}", scalar(entry, true))),
    );
    if export
        .problem
        .reference
        .as_ref()
        .is_some_and(|reference| reference.source == program.source)
    {
        lines.push("model_solution: true".into());
    }
    if example.accepted && !example.sets_time_limit {
        lines.push("use_for_time_limit: false".into());
    }
    let count = export.problem.suite.cases.len();
    let is_particular = |expectation: &Expectation| match expectation {
        Expectation::Permitted { cases, .. } | Expectation::Required { cases, .. } => {
            cases.len() < count
        }
        Expectation::Score { group, .. } => !group.is_empty(),
        other => matches!(other, Expectation::Message { .. }),
    };
    if example.expectations.iter().any(is_particular) {
        export
            .note("what submissions.yaml expects of single groups, cases and messages is left out");
    }
    lines
}
