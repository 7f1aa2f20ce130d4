//! Makes answers with a problem's reference solution.

use std::sync::Arc;
use std::time::Duration;

use salto_files::store;
use salto_judge::{Judge, Tool, input_key, launch};
use salto_languages::Role;
use salto_model::{Case, Content, Problem, Program};
use salto_sandbox::{Blob, Limit};

use super::ToolCache;
use crate::{Error, Rejection};

/// A problem's reference. The inner result of each run is the answer, or why there is none.
pub(crate) struct Reference<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    solutions: ToolCache<'a>,
    interactors: ToolCache<'a>,
}

impl<'a> Reference<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Self {
            judge,
            problem,
            solutions: ToolCache::new(judge, problem, "reference", Role::Submission),
            interactors: ToolCache::new(judge, problem, "interactor", Role::Tool),
        }
    }

    /// The answer to `case`, if the reference makes it within `cpu`.
    pub fn solve(&self, case: &Case, cpu: Duration) -> Result<Result<Blob, Rejection>, Error> {
        self.run(&*self.solution(None)?, case, cpu)
    }

    /// Like [`Self::solve`], by `solution` if there is one, with the answer kept in the store.
    pub fn solve_cached(
        &self,
        case: &Case,
        solution: Option<&Program>,
        cpu: Duration,
        reuse: bool,
    ) -> Result<Result<Content, Rejection>, Error> {
        let (suite, store, tool) = (
            &self.problem.suite,
            self.judge.store(),
            self.solution(solution)?,
        );
        let interactor = self
            .recording_interactor()?
            .map(|interactor| interactor.key);
        let key = store::key(
            "answer",
            &(tool.key, interactor, input_key(store, suite, case)?),
        );
        if let Some(path) = store
            .get(key)
            .filter(|_| reuse)
            .and_then(|hash| store.blob(hash))
        {
            return Ok(Ok(Content::File(path)));
        }
        let output = match self.run(&tool, case, cpu)? {
            Ok(output) => output,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let (hash, path) = store.put_blob(output.reader_at(0))?;
        store.put(key, &hash);
        Ok(Ok(Content::File(path)))
    }

    /// `program`, or else the problem's reference.
    fn solution(&self, program: Option<&Program>) -> Result<Arc<Tool>, Error> {
        let program = program.or(self.problem.reference.as_ref());
        self.solutions
            .get(program.ok_or_else(|| Error::NoReference(self.problem.root.clone()))?)
    }

    fn recording_interactor(&self) -> Result<Option<Arc<Tool>>, Error> {
        let interactor = self.problem.suite.recording_interactor();
        interactor
            .map(|interactor| self.interactors.get(&interactor.program))
            .transpose()
    }

    fn run(
        &self,
        tool: &Tool,
        case: &Case,
        cpu: Duration,
    ) -> Result<Result<Blob, Rejection>, Error> {
        let (suite, reference) = (&self.problem.suite, tool.name.clone());
        let mut command =
            launch::on_case(&tool.executable, launch::tool_limits(suite, cpu), &[], case)?;
        if let Some(interactor) = self.recording_interactor()? {
            let transcript = self.judge.transcript(&command, &interactor, suite, case)?;
            return Ok(transcript.map_err(|failure| Rejection::ReferenceFailed {
                reference,
                failure: failure.to_string(),
            }));
        }
        command.stdin = Some(launch::text_blob(suite, &case.input)?);
        let outcome = self.judge.run(&command)?;
        if launch::status(&outcome) == Some(0) {
            return Ok(Ok(outcome.stdout));
        }
        let failure = launch::misfortune(&outcome);
        Ok(Err(match outcome.exceeded {
            Some(Limit::Cpu | Limit::Wall) => Rejection::ReferenceTooSlow { reference, failure },
            _ => Rejection::ReferenceFailed { reference, failure },
        }))
    }
}
