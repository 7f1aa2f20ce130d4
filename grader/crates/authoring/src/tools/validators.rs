//! Asks a problem's validators whether an input is legal.

use std::sync::OnceLock;

use blake3::Hash;
use salto_files::{ReadText, store};
use salto_judge::{Judge, input_key, launch};
use salto_languages::Role;
use salto_model::{ByteSize, Case, Content, Problem, Program, SPEC_VALIDATOR, SpecText, Validator};
use salto_spec::{Specs, SpecsError};

use super::{ToolCache, calls};
use crate::{Error, Rejection};

const LARGEST_SCRIPT: ByteSize = ByteSize::mib(16);

/// A problem's input validators. The inner result of each check is the verdict on the input.
pub(crate) struct Validators<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    programs: ToolCache<'a>,
    specs: OnceLock<Result<Specs, SpecsError>>,
}

pub(crate) fn parse_specs(text: &SpecText) -> Result<Specs, SpecsError> {
    Specs::parse(&text.input, &text.constraints, &text.groups)
}

impl<'a> Validators<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        let programs = ToolCache::new(judge, problem, "validator", Role::Tool);
        Self {
            judge,
            problem,
            programs,
            specs: OnceLock::new(),
        }
    }

    /// Runs every validator on the input of `case`, up to the first that refuses it.
    pub fn check(&self, case: &Case) -> Result<Result<(), Rejection>, Error> {
        for validator in &self.problem.validators {
            if let Err(rejection) = self.run(validator, case)? {
                return Ok(Err(rejection));
            }
        }
        Ok(Ok(()))
    }

    /// Builds `validator`, and hashes all that it is made of.
    pub fn key(&self, validator: &Validator) -> Result<Hash, Error> {
        match validator {
            Validator::Program { program, valid } => Ok(store::key(
                "validator",
                &(self.programs.get(program)?.key, valid),
            )),
            Validator::Spec(text) => Ok(store::key(
                "spec",
                &(&text.input, &text.constraints, &text.groups),
            )),
            Validator::Ctd { script, .. } => self
                .judge
                .store()
                .digest(script)
                .map_err(Error::reading(script)),
        }
    }

    /// Runs one validator, unless `reuse` is set and the store knows that it accepts `case`.
    pub fn check_cached(
        &self,
        validator: &Validator,
        case: &Case,
        reuse: bool,
    ) -> Result<Result<(), Rejection>, Error> {
        let store = self.judge.store();
        let parts = (
            self.key(validator)?,
            input_key(store, &self.problem.suite, case)?,
            case.validator_args.get(validator.name()),
        );
        let key = store::key("valid", &parts);
        if reuse && store.get(key) == Some(true) {
            return Ok(Ok(()));
        }
        Ok(self
            .run(validator, case)?
            .inspect(|()| store.put(key, &true)))
    }

    /// Runs one validator.
    pub fn run(&self, validator: &Validator, case: &Case) -> Result<Result<(), Rejection>, Error> {
        match validator {
            Validator::Program { program, valid } => self.run_program(program, valid, case),
            Validator::Ctd { name, script } => self.run_script(name, script, case),
            Validator::Spec(text) => self.run_spec(text, case),
        }
    }

    /// The problem's declared spec.
    pub fn spec(&self) -> Option<&SpecText> {
        self.problem.spec.as_ref()
    }

    fn run_spec(&self, text: &SpecText, case: &Case) -> Result<Result<(), Rejection>, Error> {
        // A spec is about calls or about programs. A call that must raise breaks it on purpose.
        if text.describes_calls != calls::is_call(case) || calls::expected_exception(case).is_some()
        {
            return Ok(Ok(()));
        }
        let specs = self
            .specs
            .get_or_init(|| parse_specs(text))
            .as_ref()
            .map_err(SpecsError::clone)?;
        let groups = case
            .validator_args
            .get(SPEC_VALIDATOR)
            .map_or(&[][..], Vec::as_slice);
        let input = launch::text_blob(&self.problem.suite, &case.input)?.to_vec()?;
        let verdict = specs
            .of_groups(groups)
            .into_iter()
            .try_for_each(|spec| spec.read(&input).map(drop));
        Ok(verdict.map_err(|violation| Rejection::Illegal {
            validator: SPEC_VALIDATOR.to_owned(),
            reason: violation.to_string(),
        }))
    }

    fn run_script(
        &self,
        name: &str,
        script: &Content,
        case: &Case,
    ) -> Result<Result<(), Rejection>, Error> {
        if script.size() > LARGEST_SCRIPT.0 {
            return Err(Error::ScriptTooLarge {
                name: name.to_owned(),
                limit: LARGEST_SCRIPT,
            });
        }
        let script = script.read_text().map_err(Error::reading(script))?;
        let input = launch::text_blob(&self.problem.suite, &case.input)?.to_vec()?;
        match salto_formats::check_ctd(&script, &input) {
            Ok(()) => Ok(Ok(())),
            Err(salto_formats::CtdError::Illegal(reason)) => Ok(Err(Rejection::Illegal {
                validator: format!("the validator {name}"),
                reason: reason.to_string(),
            })),
            Err(cause) => Err(Error::BadScript {
                name: name.to_owned(),
                cause: cause.to_string(),
            }),
        }
    }

    fn run_program(
        &self,
        program: &Program,
        valid: &[i32],
        case: &Case,
    ) -> Result<Result<(), Rejection>, Error> {
        let (suite, tool) = (&self.problem.suite, self.programs.get(program)?);
        let args = case
            .validator_args
            .get(&program.name)
            .map_or(&[][..], Vec::as_slice);
        let limits = launch::tool_limits(suite, suite.limits.tool_time);
        let mut command = launch::on_case(&tool.executable, limits, args, case)?;
        command.stdin = Some(launch::text_blob(suite, &case.input)?);
        let outcome = self.judge.run(&command)?;
        if outcome.exceeded.is_some() {
            return Err(Error::ValidatorOverran {
                case: case.name.clone(),
                validator: tool.name.clone(),
                failure: launch::describe_failure(&outcome),
            });
        }
        if launch::status(&outcome).is_some_and(|status| valid.contains(&status)) {
            return Ok(Ok(()));
        }
        let said = [launch::tail(&outcome.stdout), launch::tail(&outcome.stderr)].join("\n");
        let reason = match said.trim() {
            "" => format!(
                "it {}, and a legal input needs status {}",
                outcome.end.in_words(),
                valid.first().unwrap_or(&0)
            ),
            said => said.to_owned(),
        };
        Ok(Err(Rejection::Illegal {
            validator: tool.name.clone(),
            reason,
        }))
    }
}
