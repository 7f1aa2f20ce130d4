//! Makes answers with a problem's reference solution.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use salto_files::store;
use salto_judge::{Judge, Tool, Transcript, input_key, launch};
use salto_languages::Role;
use salto_model::{Case, Comparison, Content, Problem, Program};
use salto_sandbox::{Blob, Limit};

use super::prompts::Prompts;
use super::{ToolCache, calls};
use crate::{Error, Rejection};

/// How many of the reference's outputs its prompts are learnt from.
const PROMPT_SAMPLES: usize = 12;

/// A problem's reference. The inner result of each run is the answer, or why there is none.
pub(crate) struct Reference<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    solutions: ToolCache<'a>,
    interactors: ToolCache<'a>,
    program: OnceLock<Program>,
    /// The reference's outputs on the first few stored inputs, which show what its prompts are.
    sample_outputs: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> Reference<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Self {
            judge,
            problem,
            solutions: ToolCache::new(judge, problem, "reference", Role::Submission),
            interactors: ToolCache::new(judge, problem, "interactor", Role::Tool),
            program: OnceLock::new(),
            sample_outputs: OnceLock::new(),
        }
    }

    /// The answer to `case`, if the reference makes it within `cpu`.
    pub fn solve(&self, case: &Case, cpu: Duration) -> Result<Result<Content, Rejection>, Error> {
        match self.run(&*self.solution(None)?, case, cpu)? {
            Ok(output) => self.without_prompts(case, output.to_vec()?.into()).map(Ok),
            Err(rejection) => Ok(Err(rejection)),
        }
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
            return self.without_prompts(case, Content::File(path)).map(Ok);
        }
        let output = match self.run(&tool, case, cpu)? {
            Ok(output) => output,
            Err(rejection) => return Ok(Err(rejection)),
        };
        let (hash, path) = store.put_blob(output.reader_at(0))?;
        store.put(key, &hash);
        self.without_prompts(case, Content::File(path)).map(Ok)
    }

    /// Builds the reference. If its prompts matter, they are learnt from `cases` rather than from the stored ones.
    pub fn prepare(&self, cases: impl Iterator<Item = Case>) -> Result<(), Error> {
        let suite = &self.problem.suite;
        self.samples(
            cases.filter(|case| matches!(suite.comparison(case), Some(Comparison::Prompts(_)))),
        )
        .map(drop)
    }

    /// The reference's outputs on the first few of the `cases` of the first call.
    fn samples(&self, cases: impl Iterator<Item = Case>) -> Result<&Vec<Vec<u8>>, Error> {
        let (tool, limit) = (
            self.solution(None)?,
            self.problem
                .suite
                .base_time_limit()
                .max(Duration::from_secs(1)),
        );
        let output = |case: Case| self.run(&tool, &case, limit).ok()?.ok()?.to_vec().ok();
        Ok(self
            .sample_outputs
            .get_or_init(|| cases.take(PROMPT_SAMPLES).filter_map(output).collect()))
    }

    fn without_prompts(&self, case: &Case, output: Content) -> Result<Content, Error> {
        let suite = &self.problem.suite;
        if !matches!(suite.comparison(case), Some(Comparison::Prompts(_))) {
            return Ok(output);
        }
        let samples = self.samples(
            suite
                .cases
                .iter()
                .filter(|case| case.input.exists())
                .cloned(),
        )?;
        let output = output.read().map_err(Error::reading(&output))?.to_vec();
        let prompts = Prompts::shared_by(&[samples, std::slice::from_ref(&output)].concat());
        Ok(prompts.strip(&output).into())
    }

    /// `program`, or else the problem's reference.
    fn solution(&self, program: Option<&Program>) -> Result<Arc<Tool>, Error> {
        if let Some(program) = program.or(self.program.get()) {
            return self.solutions.get(program);
        }
        let program = reference_program(self.judge, self.problem)
            .ok_or_else(|| Error::NoReference(self.problem.root.clone()))?;
        self.solutions
            .get(self.program.get_or_init(|| program.clone()))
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
        let limits = launch::tool_limits(suite, cpu);
        if let Some(interactor) = self.recording_interactor()? {
            let command = launch::on_case(&tool.executable, limits, &[], case)?;
            return Ok(
                match self.judge.transcript(&command, &interactor, suite, case)? {
                    Transcript::Recorded(answer) => Ok(answer),
                    Transcript::Failed(failure) => {
                        Err(Rejection::ReferenceFailed { reference, failure })
                    }
                },
            );
        }
        let input = launch::text_blob(suite, &case.input)?;
        let outcome = self
            .judge
            .run(&launch::invoke(&tool.executable, limits, case, &input)?)?;
        let ended_well =
            launch::status(&outcome).is_some_and(|status| case.expected.exit_status.allows(status));
        if let Some(answer) = launch::result_of(case, &outcome).filter(|_| ended_well) {
            return Ok(match calls::failure(suite, case, answer)? {
                Some(failure) => Err(Rejection::ReferenceFailed { reference, failure }),
                None => Ok(answer.clone()),
            });
        }
        let failure = launch::describe_failure(&outcome);
        Ok(Err(match outcome.exceeded {
            Some(Limit::Cpu | Limit::Wall) => Rejection::ReferenceTooSlow { reference, failure },
            _ => Rejection::ReferenceFailed { reference, failure },
        }))
    }
}

/// The reference of `problem`. If that is an accepted example in a language that is not installed,
/// the first accepted example that can be built takes its place.
pub(crate) fn reference_program<'p>(judge: &Judge, problem: &'p Problem) -> Option<&'p Program> {
    let named = problem.reference.as_ref()?;
    let mut accepted = problem
        .examples
        .iter()
        .filter(|example| example.accepted)
        .map(|example| &example.program);
    let is_installed = |program: &&Program| {
        !judge
            .build(&problem.suite, program, Role::Submission)
            .is_err_and(|error| error.is_missing_language())
    };
    if accepted
        .clone()
        .all(|program| program.source != named.source)
        || is_installed(&named)
    {
        return Some(named);
    }
    accepted.find(is_installed).or(Some(named))
}
