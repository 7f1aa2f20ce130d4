//! Decides whether an output is right, by a comparison or by the problem's checker programs.

use blake3::Hash;
use salto_files::store;
use salto_languages::Role;
use salto_model::{Case, Checker, CheckerProgram, Convention, Difference, Hint, Suite, Verdict};
use salto_sandbox::{Blob, ScratchFile};

use super::conventions::{self, Ruling};
use crate::compare::{self, Finding, Place, Text};
use crate::judge::Tool;
use crate::pool::Turn;
use crate::{Error, Judge, launch};

/// A suite's checker programs and interactor, built.
pub(crate) struct Checkers {
    programs: Vec<(Tool, Convention)>,
    pub(super) interactor: Option<(Tool, Convention)>,
    /// A hash of all about them that can change a result.
    pub(crate) key: Hash,
}

/// What a checker is shown beside the output.
pub(crate) struct Exhibit<'a> {
    pub(crate) suite: &'a Suite,
    pub(crate) case: &'a Case,
    /// The input of this pass.
    pub(crate) input: &'a Blob,
    /// What the checker wrote in earlier passes.
    pub(crate) feedback: &'a [ScratchFile],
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
        let key = store::key("checkers", &(keys, interactor.is_some(), suite.passes));
        Ok(Self {
            programs,
            interactor,
            key,
        })
    }

    pub(crate) fn check(
        &self,
        turn: &Turn,
        exhibit: &Exhibit,
        output: &Blob,
    ) -> Result<Ruling, Error> {
        let Exhibit { suite, case, .. } = *exhibit;
        let answer: Text = &|| salto_files::open_test_file(suite, &case.answer);
        let actual: Text = &|| Ok(Box::new(output.reader_at(0)));
        let difference = |mode, place: Place| {
            let (expected, actual) = (
                compare::excerpt(answer, place.answer)?,
                compare::excerpt(actual, place.output)?,
            );
            Ok::<_, Error>(Some(Difference {
                mode,
                expected,
                actual,
            }))
        };
        let mut ruling = Ruling::new(Verdict::Ac);
        if let Some(comparison) = suite.comparison(case) {
            match compare::compare(comparison, answer, actual)
                .map_err(Error::reading(&case.answer))?
            {
                Finding::Same => {}
                Finding::SameWithLooseInteger => ruling.detail.hint = Some(Hint::LooseInteger),
                Finding::BadAnswer(why) => return Err(Error::Fault(why.to_owned())),
                finding @ (Finding::Presentation(place) | Finding::Different(place)) => {
                    ruling.verdict = if matches!(finding, Finding::Different(_)) {
                        Verdict::Wa
                    } else {
                        Verdict::Pe
                    };
                    ruling.detail.difference = difference(Some(comparison.in_words()), place)?;
                    ruling.detail.hint =
                        compare::near_miss(comparison, answer, actual, output.len())?;
                }
            }
            return Ok(ruling);
        }
        if self.programs.is_empty() {
            return Err(Error::Fault(format!(
                "{} has nothing that checks an output",
                suite.name
            )));
        }
        for (tool, convention) in &self.programs {
            let limits = launch::tool_limits(suite, suite.limits.tool_time);
            let outcome = turn.run(&conventions::command(
                tool,
                *convention,
                limits,
                exhibit,
                Some(output),
            )?)?;
            ruling = conventions::ruling(tool, *convention, &outcome)?;
            if ruling.verdict != Verdict::Ac {
                ruling.detail.difference = difference(None, Place::default())?;
                ruling.detail.hint = output.is_empty().then_some(Hint::NoOutput);
                break;
            }
        }
        Ok(ruling)
    }
}
