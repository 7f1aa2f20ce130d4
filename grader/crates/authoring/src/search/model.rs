//! The spec that a search makes and shrinks inputs by: the declared one, or one inferred from the cases.

use std::sync::{Arc, OnceLock};

use blake3::Hash;
use salto_files::store;
use salto_judge::Judge;
use salto_model::{Case, Content, Problem, Progress, SpecText};
use salto_spec::{Draft, Spec, Trust};

use super::cases::{MOST_TEMPLATES, templates};
use super::supply::MEDIUM;
use super::{Budget, Search, StoredInputs, with_input};
use crate::Error;
use crate::tools::{Validators, calls, parse_specs};

/// The most of a search's time that goes to asking the validator for its bounds.
const SHARE_FOR_BOUNDS: f64 = 0.5;

/// How large the inputs may be that the validator is asked about. Large ones are slow, and many
/// searches end before they need any.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    Medium,
    Full,
}

/// What a problem's inputs look like.
pub(crate) struct InputModel {
    /// The declared spec, or else that of inputs which look like the stored ones.
    pub spec: Spec,
    pub trust: Trust,
    /// The stored inputs are all UTF-8, which an alphabet of bytes cannot say.
    is_utf8: bool,
    /// `spec` with the validator's own bounds, for each [`Reach`] that they have been asked for.
    widened: [OnceLock<Spec>; 2],
}

impl InputModel {
    pub fn new(problem: &Problem, stored: &StoredInputs) -> Result<Self, Error> {
        let (spec, trust) = match &problem.spec {
            Some(text) => (declared(text)?, Trust::Constraints),
            None if problem.suite.cases.iter().any(calls::is_call)
                && !problem.suite.functions.is_empty() =>
            {
                let functions = &problem.suite.functions;
                let spec =
                    Spec::of_listed_calls(functions, stored.inputs.iter().map(|input| &input[..]));
                (
                    spec.map_err(|error| Error::BadDraft(error.into()))?,
                    Trust::Constraints,
                )
            }
            None => {
                let draft = Draft::infer(&stored.inputs);
                let trust = match (problem.validators.is_empty(), draft.is_doubtful) {
                    (true, _) => Trust::Constraints,
                    (false, false) => Trust::Layout,
                    (false, true) => Trust::Nothing,
                };
                (
                    draft
                        .spec()
                        .map_err(|error| Error::BadDraft(error.into()))?,
                    trust,
                )
            }
        };
        let is_utf8 = stored
            .inputs
            .iter()
            .all(|input| str::from_utf8(input).is_ok());
        Ok(Self {
            spec,
            trust,
            is_utf8,
            widened: Default::default(),
        })
    }

    /// Whether `input` is in the encoding of the stored inputs.
    pub fn has_usual_encoding(&self, input: &[u8]) -> bool {
        !self.is_utf8 || str::from_utf8(input).is_ok()
    }

    /// The spec to generate from. If it is inferred and there is a validator, the first call asks
    /// that for its real rules and bounds, and the answer is stored.
    pub fn widest(
        &self,
        search: &Search,
        reach: Reach,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Result<&Spec, Error> {
        if self.trust == Trust::Constraints || !search.factory.takes_new_inputs() {
            return Ok(&self.spec);
        }
        if let Some(spec) = self.widened[reach as usize].get() {
            return Ok(spec);
        }
        let store = search.judge.store();
        let inputs: Vec<Hash> = search
            .stored
            .inputs
            .iter()
            .map(|input| blake3::hash(input))
            .collect();
        let templates = search.factory.templates();
        let arguments: Vec<_> = templates
            .iter()
            .map(|case| (&case.validator_args, &case.args))
            .collect();
        let key = store::key(
            "inferred spec",
            &(search.factory.key()?, inputs, arguments, reach as usize),
        );
        let (input, constraints) = match store.get::<(String, String)>(key) {
            Some(text) => text,
            None => {
                let budget = budget.part(budget.left().mul_f64(SHARE_FOR_BOUNDS));
                let draft = ask(
                    &search.factory.validators,
                    templates,
                    &search.stored.inputs,
                    reach,
                    &|| budget.is_spent(),
                )?;
                let text = (draft.input, draft.constraints);
                match budget.is_spent() {
                    false => store.put(key, &text),
                    true if budget.is_interrupted() => {}
                    true => progress.warn("there was no time to find all the validator's bounds, so new inputs may stay small; raise --seconds, or declare a spec (`salto spec` drafts one)"),
                }
                text
            }
        };
        let spec =
            Spec::parse(&input, &[&constraints]).map_err(|error| Error::BadDraft(error.into()))?;
        Ok(self.widened[reach as usize].get_or_init(|| spec))
    }
}

/// The problem's own spec, or its last group's if some value is bounded by the groups alone.
fn declared(text: &SpecText) -> Result<Spec, Error> {
    let specs = parse_specs(text)?;
    specs.check_complete()?;
    let last_group = specs
        .innermost()
        .last()
        .filter(|_| specs.problem.check_complete().is_err());
    Ok(last_group.map_or(&specs.problem, |(_, spec)| spec).clone())
}

/// Drafts a spec from the cases of `problem`, whose inputs must all exist. If it has validators,
/// they are asked for the real rules and bounds.
pub fn draft_spec(
    judge: &Judge,
    problem: &Problem,
    progress: &dyn Progress,
) -> Result<Draft, Error> {
    let stored = StoredInputs::read(&problem.suite)?;
    let Some(&smallest) = stored.by_size.first().filter(|_| !stored.inputs.is_empty()) else {
        return Err(Error::NoCases(problem.suite.name.clone()));
    };
    if problem.validators.is_empty() {
        return Ok(Draft::infer(&stored.inputs));
    }
    let (validators, case) = (
        Validators::new(judge, problem),
        &problem.suite.cases[smallest],
    );
    validators
        .check(case)?
        .map_err(|rejection| Error::OwnCaseRejected {
            case: case.name.clone(),
            rejection,
        })?;
    progress.start("asking the validator for its bounds", 0);
    ask(
        &validators,
        &templates(&problem.suite, &validators, &stored)?,
        &stored.inputs,
        Reach::Full,
        &|| false,
    )
}

/// An input counts as legal if the validators accept it with the settings of one of `templates`.
fn ask(
    validators: &Validators,
    templates: &[Case],
    inputs: &[Arc<[u8]>],
    reach: Reach,
    is_late: &dyn Fn() -> bool,
) -> Result<Draft, Error> {
    let mut failure = None;
    let mut ask = |input: &[u8]| {
        if failure.is_some() || is_late() {
            return None;
        }
        let input = Content::Bytes(input.into());
        for template in templates.iter().take(MOST_TEMPLATES) {
            match validators.check(&with_input(template, input.clone())) {
                Ok(Ok(())) => return Some(true),
                Ok(Err(_)) | Err(Error::ValidatorOverran { .. }) => {}
                Err(error) => failure = Some(error),
            }
        }
        Some(false)
    };
    let largest_size = match reach {
        Reach::Medium => MEDIUM,
        Reach::Full => usize::MAX,
    };
    let draft = Draft::infer_with_validator(inputs, largest_size, &mut ask);
    failure.map_or(Ok(draft), Err)
}
