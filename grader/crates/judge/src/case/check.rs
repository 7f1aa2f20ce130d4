//! Decides whether an output is right, by a comparison or by the problem's checker programs.

use blake3::Hash;
use salto_files::store;
use salto_languages::Role;
use salto_model::{
    Case, Checker, CheckerProgram, Comparison, Convention, Hint, SourceFile, Suite, Verdict,
};
use salto_sandbox::{Blob, ScratchFile};

use super::conventions::{self, CheckerResult};
use crate::compare::{self, Finding, LabelledAnswers, Place, Text};
use crate::judge::Tool;
use crate::pool::RunPermit;
use crate::{Error, Judge, launch};

/// A suite's checker programs and interactor, built.
pub(crate) struct Checkers {
    programs: Vec<(Tool, Convention)>,
    pub(super) interactor: Option<(Tool, Convention)>,
    labelled_answers: LabelledAnswers,
    /// A hash of everything about them that can change a result.
    pub(crate) key: Hash,
}

/// What a checker is given beside the output.
pub(crate) struct CheckerInput<'a> {
    pub(crate) suite: &'a Suite,
    pub(crate) case: &'a Case,
    /// The input of this pass.
    pub(crate) input: &'a Blob,
    /// What the checker wrote in earlier passes.
    pub(crate) feedback: &'a [ScratchFile],
    /// The submission's files.
    pub(crate) sources: &'a [SourceFile],
}

impl<'a> CheckerInput<'a> {
    /// For a first pass, with no submission's files.
    pub(crate) fn new(suite: &'a Suite, case: &'a Case, input: &'a Blob) -> Self {
        Self {
            suite,
            case,
            input,
            feedback: &[],
            sources: &[],
        }
    }
}

impl Checkers {
    pub(crate) fn build(judge: &Judge, suite: &Suite) -> Result<Self, Error> {
        let build = |kind, checker: &CheckerProgram| {
            Ok::<_, Error>((
                judge.tool(suite, &checker.program, Role::Tool, kind)?,
                checker.convention,
            ))
        };
        let programs: Vec<_> = match &suite.checker {
            Some(Checker::Programs(programs)) => programs
                .iter()
                .map(|checker| build("checker", checker))
                .collect::<Result<_, _>>()?,
            _ => Vec::new(),
        };
        let interactor = suite
            .interactor
            .as_ref()
            .map(|interactor| build("interactor", interactor))
            .transpose()?;
        let keys: Vec<_> = programs
            .iter()
            .chain(&interactor)
            .map(|(tool, convention)| (tool.key, convention))
            .collect();
        let mut labelled_answers = LabelledAnswers::default();
        for case in &suite.cases {
            if matches!(suite.comparison(case), Some(Comparison::Prompts(_)))
                && case.answer.exists()
            {
                labelled_answers.add(launch::text_blob(suite, &case.answer)?.to_vec()?);
            }
        }
        let labelled: Vec<_> = labelled_answers.iter().map(blake3::hash).collect();
        let settings = (
            suite.passes,
            suite.checker_scale,
            suite.checker_sees_sources,
        );
        let key = store::key(
            "checkers",
            &(keys, interactor.is_some(), settings, labelled),
        );
        Ok(Self {
            programs,
            interactor,
            labelled_answers,
            key,
        })
    }

    pub(crate) fn check(
        &self,
        permit: &RunPermit,
        checker_input: &CheckerInput,
        output: &Blob,
    ) -> Result<CheckerResult, Error> {
        let CheckerInput { suite, case, .. } = *checker_input;
        let answer: Text = &|| salto_files::open_test_file(suite, &case.answer);
        let input: Text = &|| Ok(Box::new(checker_input.input.reader_at(0)));
        let actual: Text = &|| Ok(Box::new(output.reader_at(0)));
        let difference =
            |comparison, place| compare::difference(comparison, answer, actual, place).map(Some);
        let mut checked = CheckerResult::new(Verdict::Ac);
        if let Some(comparison) = suite.comparison(case) {
            match compare::compare_in_suite(comparison, answer, actual, &self.labelled_answers)
                .map_err(Error::reading(&case.answer))?
            {
                Finding::Same => {}
                Finding::SameWithLooseInteger => checked.detail.hint = Some(Hint::LooseInteger),
                Finding::BadAnswer(why) => return Err(Error::Fault(why.to_owned())),
                finding @ (Finding::Presentation(place) | Finding::Different(place)) => {
                    checked.verdict = if matches!(finding, Finding::Different(_)) {
                        Verdict::Wa
                    } else {
                        Verdict::Pe
                    };
                    checked.detail.difference = difference(Some(comparison), place)?;
                    checked.detail.hint =
                        compare::near_miss(comparison, input, answer, actual, output.len())?;
                }
            }
            return Ok(checked);
        }
        if self.programs.is_empty() {
            return Err(Error::Fault(format!(
                "{} has nothing that checks an output",
                suite.name
            )));
        }
        for (tool, convention) in &self.programs {
            let limits = launch::tool_limits(suite, suite.limits.tool_time);
            let outcome = permit.run(&conventions::command(
                tool,
                *convention,
                limits,
                checker_input,
                Some(output),
            )?)?;
            checked = conventions::read_result(tool, *convention, suite, &outcome)?;
            if checked.verdict != Verdict::Ac {
                checked.detail.difference = difference(None, Place::default())?;
                checked.detail.hint = output.is_empty().then_some(Hint::NoOutput);
                break;
            }
        }
        Ok(checked)
    }
}
