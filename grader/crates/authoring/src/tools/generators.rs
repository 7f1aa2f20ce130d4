//! Makes inputs with the generators of a problem's plan.

use std::path::PathBuf;
use std::sync::Arc;

use blake3::Hash;
use salto_files::store;
use salto_judge::{Judge, Tool, launch};
use salto_languages::Role;
use salto_model::{Content, PlannedCase, Problem, Recipe};
use salto_sandbox::{Blob, Collect};

use super::ToolCache;
use crate::Error;

/// The input of a planned case, and its answer if the plan or the generator gives one.
pub(crate) struct Generated {
    pub input: Content,
    pub answer: Option<Content>,
}

/// Why a generator is run. Each purpose has its own entry in the store: a check that reused the
/// run that made the data could never fail.
#[derive(Clone, Copy, serde::Serialize)]
pub enum RunPurpose {
    /// To make data.
    Generate,
    /// To see whether the stored data is what the plan makes.
    Check,
    /// To see whether a difference comes again.
    Confirm,
}

/// The generators of a problem's plan.
pub(crate) struct Generators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: ToolCache<'a>,
}

impl<'a> Generators<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        let programs = ToolCache::new(judge, problem, "generator", Role::Tool);
        Self {
            judge,
            problem,
            programs,
        }
    }

    /// The input of `planned` under the plan-wide `seed`, in memory.
    pub fn generate(&self, planned: &PlannedCase, seed: u64) -> Result<Content, Error> {
        match &planned.recipe {
            Recipe::Given(content) => Ok(content.clone()),
            Recipe::Generate { generator, .. } => {
                let (input, _) = self.run(&*self.named(generator)?, planned, seed)?;
                Ok(input.to_vec()?.into())
            }
        }
    }

    /// Like [`Self::generate`], with the data kept in the store.
    pub fn generate_cached(
        &self,
        planned: &PlannedCase,
        seed: u64,
        purpose: RunPurpose,
        reuse: bool,
    ) -> Result<Generated, Error> {
        let Recipe::Generate { generator, .. } = &planned.recipe else {
            return Ok(Generated {
                input: self.generate(planned, seed)?,
                answer: planned.answer.clone(),
            });
        };
        let (store, tool) = (self.judge.store(), self.named(generator)?);
        let key = store::key(
            "generated",
            &(tool.key, planned.recipe.arguments(seed), purpose),
        );
        let cached = store
            .get::<Vec<Hash>>(key)
            .filter(|_| reuse)
            .and_then(|hashes| hashes.into_iter().map(|hash| store.blob(hash)).collect());
        let paths: Vec<_> = match cached {
            Some(paths) => paths,
            None => {
                let (input, answer) = self.run(&tool, planned, seed)?;
                let stored = [input]
                    .into_iter()
                    .chain(answer)
                    .map(|blob| store.put_blob(blob.reader_at(0)));
                let (hashes, paths): (Vec<_>, _) = stored.collect::<Result<_, _>>()?;
                store.put(key, &hashes);
                paths
            }
        };
        let mut contents = paths.into_iter().map(Content::File);
        Ok(Generated {
            input: contents.next().unwrap_or_else(|| "".into()),
            answer: planned.answer.clone().or(contents.next()),
        })
    }

    fn named(&self, name: &str) -> Result<Arc<Tool>, Error> {
        let program = self
            .problem
            .plan
            .as_ref()
            .and_then(|plan| plan.generators.get(name));
        self.programs
            .get(program.ok_or_else(|| Error::UnknownGenerator(name.to_owned()))?)
    }

    /// The input, and the answer if the generator writes one.
    fn run(
        &self,
        tool: &Tool,
        planned: &PlannedCase,
        seed: u64,
    ) -> Result<(Blob, Option<Blob>), Error> {
        let (suite, args) = (&self.problem.suite, planned.recipe.arguments(seed));
        let mut command = tool
            .executable
            .command(launch::tool_limits(suite, suite.limits.tool_time));
        command.argv.extend(args.iter().map(Into::into));
        command.collect = Collect::Under(PathBuf::new());
        let outcome = self.judge.run(&command)?;
        if launch::status(&outcome) != Some(0) {
            return Err(Error::GeneratorFailed {
                case: planned.case.name.clone(),
                generator: tool.name.clone(),
                args,
                failure: launch::describe_failure(&outcome),
            });
        }
        let written = |name| launch::collected(&outcome, name).cloned();
        Ok((
            written("testcase.in").unwrap_or_else(|| outcome.stdout.clone()),
            written("testcase.ans"),
        ))
    }
}
