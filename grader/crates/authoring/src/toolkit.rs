//! A problem's validators, generators and reference, each built when first needed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use blake3::Hash;
use salto_files::ReadText;
use salto_languages::Role;
use salto_model::{ByteSize, Case, Content, PlannedCase, Problem, Program, Recipe, Validator};
use salto_sandbox::{Blob, Collect};

use salto_files::store;
use salto_judge::{Error, Judge, Tool, input_key, launch};

const LARGEST_SCRIPT: ByteSize = ByteSize::mib(16);

/// What a plan says or makes of one case before the reference has seen it.
pub(crate) struct Generated {
    pub(crate) input: Content,
    pub(crate) answer: Option<Content>,
}

/// Why a generator is run. A check that found the very run that made the data could not fail, so
/// each of these is stored apart.
#[derive(Clone, Copy, serde::Serialize)]
pub enum Attempt {
    /// To make data.
    Making,
    /// To see whether the data is what the plan makes.
    Checking,
    /// To see whether a difference comes again.
    Confirming,
}

/// Runs the programs that make and vet a problem's cases.
pub struct Toolkit<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    built: Mutex<Vec<(&'static str, Program, Arc<Tool>)>>,
}

impl<'a> Toolkit<'a> {
    /// The programs of `problem`, run by `judge`.
    pub fn new(judge: &'a Judge, problem: &'a Problem) -> Self {
        Self {
            judge,
            problem,
            built: Mutex::default(),
        }
    }

    fn tool(&self, kind: &'static str, program: &Program, role: Role) -> Result<Arc<Tool>, Error> {
        let built = || self.built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., tool)) = built()
            .iter()
            .find(|known| (known.0, &known.1) == (kind, program))
        {
            return Ok(tool.clone());
        }
        let tool = Arc::new(self.judge.tool(&self.problem.suite, program, role, kind)?);
        built().push((kind, program.clone(), tool.clone()));
        Ok(tool)
    }

    /// Whether all validators accept the input of `case`, or else what the first has against it.
    pub fn validate(&self, case: &Case) -> Result<Result<(), String>, Error> {
        for validator in &self.problem.validators {
            if let Err(why) = self.ask(validator, case)? {
                return Ok(Err(why));
            }
        }
        Ok(Ok(()))
    }

    /// Builds `validator`, and hashes all that it is made of.
    pub fn validator_key(&self, validator: &Validator) -> Result<Hash, Error> {
        match validator {
            Validator::Program { program, valid } => Ok(store::key(
                "validator",
                &(self.tool("validator", program, Role::Tool)?.key, valid),
            )),
            Validator::Ctd { script, .. } => self
                .judge
                .store()
                .digest(script)
                .map_err(Error::reading(script)),
        }
    }

    /// Like [`Self::validate`] for one validator, remembering what it accepts.
    pub(crate) fn vet(
        &self,
        validator: &Validator,
        case: &Case,
        reuse: bool,
    ) -> Result<Result<(), String>, Error> {
        let store = self.judge.store();
        let parts = (
            self.validator_key(validator)?,
            input_key(store, &self.problem.suite, case)?,
            case.validator_args.get(validator.name()),
        );
        let key = store::key("valid", &parts);
        if reuse && store.get(key) == Some(true) {
            return Ok(Ok(()));
        }
        Ok(self
            .ask(validator, case)?
            .inspect(|()| store.put(key, &true)))
    }

    fn ask(&self, validator: &Validator, case: &Case) -> Result<Result<(), String>, Error> {
        let suite = &self.problem.suite;
        let input = launch::text_blob(suite, &case.input)?;
        let (program, valid) = match validator {
            Validator::Program { program, valid } => (program, valid),
            Validator::Ctd { name, script } if script.size() > LARGEST_SCRIPT.0 => {
                return Err(Error::Mistake(format!(
                    "the validator {name} is too large: over {LARGEST_SCRIPT}"
                )));
            }
            Validator::Ctd { name, script } => {
                let legal = salto_formats::check_ctd(
                    &script.read_text().map_err(Error::reading(script))?,
                    &input.to_vec()?,
                );
                let legal = legal
                    .map_err(|error| Error::Mistake(format!("the validator {name}: {error}")))?;
                return Ok(legal.map_err(|why| format!("the validator {name} refuses it: {why}")));
            }
        };
        let tool = self.tool("validator", program, Role::Tool)?;
        let args = case
            .validator_args
            .get(validator.name())
            .map_or(&[][..], Vec::as_slice);
        let mut command = launch::on_case(
            &tool.executable,
            launch::tool_limits(suite, suite.limits.tool_time),
            args,
            case,
        )?;
        command.stdin = Some(input);
        let outcome = self.judge.run(&command)?;
        if outcome.exceeded.is_some() {
            return Err(Error::Fault(format!(
                "on {}, {} {}",
                case.name,
                tool.name,
                launch::misfortune(&outcome)
            )));
        }
        if launch::status(&outcome).is_some_and(|status| valid.contains(&status)) {
            return Ok(Ok(()));
        }
        let said = [launch::tail(&outcome.stdout), launch::tail(&outcome.stderr)].join("\n");
        let why = match said.trim() {
            "" => format!(
                "it {}, and a legal input needs status {}",
                outcome.end.in_words(),
                valid.first().unwrap_or(&0)
            ),
            said => said.to_owned(),
        };
        Ok(Err(format!("{} refuses it: {why}", tool.name)))
    }

    /// `solution`, or else the problem's reference.
    fn reference(&self, solution: Option<&Program>) -> Result<Arc<Tool>, Error> {
        let Some(program) = solution.or(self.problem.reference.as_ref()) else {
            let root = self.problem.root.display();
            return Err(Error::Mistake(format!(
                "{root} has no reference solution; name one with --reference FILE, or as `reference` in salto.yaml"
            )));
        };
        self.tool("reference", program, Role::Submission)
    }

    fn recording_interactor(&self) -> Result<Option<Arc<Tool>>, Error> {
        let interactor = self.problem.suite.recording_interactor();
        interactor
            .map(|interactor| self.tool("interactor", &interactor.program, Role::Tool))
            .transpose()
    }

    /// What the reference prints for `case` within `cpu`, or else how it failed.
    pub fn solve(&self, case: &Case, cpu: Duration) -> Result<Result<Blob, String>, Error> {
        self.run_solution(&*self.reference(None)?, case, cpu)
    }

    fn run_solution(
        &self,
        tool: &Tool,
        case: &Case,
        cpu: Duration,
    ) -> Result<Result<Blob, String>, Error> {
        let suite = &self.problem.suite;
        let mut command =
            launch::on_case(&tool.executable, launch::tool_limits(suite, cpu), &[], case)?;
        if let Some(interactor) = self.recording_interactor()? {
            let written = self.judge.transcript(&command, &interactor, suite, case)?;
            return Ok(written.map_err(|why| format!("{} {why}", tool.name)));
        }
        command.stdin = Some(launch::text_blob(suite, &case.input)?);
        let outcome = self.judge.run(&command)?;
        Ok(match launch::status(&outcome) {
            Some(0) => Ok(outcome.stdout),
            _ => Err(format!("{} {}", tool.name, launch::misfortune(&outcome))),
        })
    }

    /// Like [`Self::solve`], by `solution` if there is one, with the output kept in the store.
    pub(crate) fn stored_answer(
        &self,
        case: &Case,
        solution: Option<&Program>,
        reuse: bool,
    ) -> Result<Result<Content, String>, Error> {
        let (suite, store, tool) = (
            &self.problem.suite,
            self.judge.store(),
            self.reference(solution)?,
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
        let output = match self.run_solution(&tool, case, suite.limits.tool_time)? {
            Ok(output) => output,
            Err(why) => return Ok(Err(why)),
        };
        let (hash, path) = store.put_blob(output.reader_at(0))?;
        store.put(key, &hash);
        Ok(Ok(Content::File(path)))
    }

    /// The input of `planned` under the plan-wide `seed`, in memory.
    pub fn generate(&self, planned: &PlannedCase, seed: u64) -> Result<Content, Error> {
        match &planned.recipe {
            Recipe::Given(content) => Ok(content.clone()),
            Recipe::Generate { generator, .. } => Ok(self
                .run_generator(&*self.generator(generator)?, planned, seed)?
                .0
                .to_vec()?
                .into()),
        }
    }

    /// Like [`Self::generate`], with the data kept in the store.
    pub(crate) fn stored_data(
        &self,
        planned: &PlannedCase,
        seed: u64,
        attempt: Attempt,
        reuse: bool,
    ) -> Result<Generated, Error> {
        let Recipe::Generate { generator, .. } = &planned.recipe else {
            return Ok(Generated {
                input: self.generate(planned, seed)?,
                answer: planned.answer.clone(),
            });
        };
        let (store, tool) = (self.judge.store(), self.generator(generator)?);
        let key = store::key(
            "generated",
            &(tool.key, planned.recipe.arguments(seed), attempt),
        );
        let recalled = store
            .get::<Vec<Hash>>(key)
            .filter(|_| reuse)
            .and_then(|hashes| hashes.into_iter().map(|hash| store.blob(hash)).collect());
        let paths: Vec<_> = match recalled {
            Some(paths) => paths,
            None => {
                let (input, answer) = self.run_generator(&tool, planned, seed)?;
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

    fn generator(&self, name: &str) -> Result<Arc<Tool>, Error> {
        let program = self
            .problem
            .plan
            .as_ref()
            .and_then(|plan| plan.generators.get(name));
        self.tool(
            "generator",
            program
                .ok_or_else(|| Error::Mistake(format!("the plan has no generator named {name}")))?,
            Role::Tool,
        )
    }

    /// The input, and the answer if the generator writes one.
    fn run_generator(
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
            let (case, args) = (&planned.case.name, args.join(" "));
            return Err(Error::Mistake(format!(
                "{case}: {}, with the arguments `{args}`, {}",
                tool.name,
                launch::misfortune(&outcome)
            )));
        }
        let written = |name| launch::collected(&outcome, name).cloned();
        Ok((
            written("testcase.in").unwrap_or_else(|| outcome.stdout.clone()),
            written("testcase.ans"),
        ))
    }
}
