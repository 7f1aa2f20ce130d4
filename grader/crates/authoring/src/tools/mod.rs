//! Runs a problem's own programs: its validators, its generators and its reference.

pub(crate) mod calls;
mod generators;
mod prompts;
mod reference;
mod validators;

use std::sync::{Arc, Mutex, PoisonError};

use salto_judge::{Judge, Tool};
use salto_languages::Role;
use salto_model::{Problem, Program};

use crate::Error;

pub use generators::RunPurpose;
pub(crate) use generators::{Generated, Generators};
pub(crate) use reference::{Reference, reference_program};
pub(crate) use validators::{Validators, parse_specs};

/// Builds the programs of one kind, each once and only when it is first needed.
struct ToolCache<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    /// What the programs are called in messages: `validator`.
    kind: &'static str,
    role: Role,
    built: Mutex<Vec<(Program, Arc<Tool>)>>,
}

impl<'a> ToolCache<'a> {
    fn new(judge: &'a Judge, problem: &'a Problem, kind: &'static str, role: Role) -> Self {
        Self {
            judge,
            problem,
            kind,
            role,
            built: Mutex::default(),
        }
    }

    fn get(&self, program: &Program) -> Result<Arc<Tool>, Error> {
        let built = || self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tool)) = built().iter().find(|(known, _)| known == program) {
            return Ok(tool.clone());
        }
        let tool = Arc::new(
            self.judge
                .tool(&self.problem.suite, program, self.role, self.kind)?,
        );
        built().push((program.clone(), tool.clone()));
        Ok(tool)
    }
}
