//! Draws inputs from a spec, and has the validators and the reference look at them.

use salto_judge::Judge;
use salto_model::{Case, Content, Problem, Progress, SpecText, Validator, suggest};
use salto_spec::{Chosen, Runner, Spec, SuiteOptions};

use super::targets::{Target, targets};
use crate::tools::{Reference, Validators, reference_program};
use crate::{Error, Rejection};

/// The most cases that a group gets, unless the user asks for another number.
pub(super) const USUAL_COUNT: usize = 40;
/// How many small inputs are drawn for each case that is kept.
const DRAWS_PER_CASE: usize = 12;
/// The same, for a reference that takes a tenth of a second just to start.
const DRAWS_PER_CASE_ON_THE_JVM: usize = 3;
/// An input of up to this many bytes is quoted in a message.
const LONGEST_QUOTE: usize = 400;

/// Which inputs the user wants from a spec.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// One group, rather than all.
    pub group: Option<String>,
    /// How many cases.
    pub count: Option<usize>,
    /// A family and its settings, `size=1000` or `n=5`. Empty for a whole suite.
    pub family: Vec<String>,
    /// Replaces the problem's seed.
    pub seed: Option<u64>,
}

/// Makes the cases of one group.
pub(super) struct Drawer<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    target: &'a Target,
    validators: Validators<'a>,
    reference: Reference<'a>,
    progress: &'a dyn Progress,
    /// The first reason that a validator gave, for the message if nothing passes.
    refusal: std::sync::OnceLock<Rejection>,
}

impl<'a> Drawer<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        target: &'a Target,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        let (validators, reference) = (
            Validators::new(judge, problem),
            Reference::new(judge, problem),
        );
        let drawer = Self {
            judge,
            problem,
            target,
            validators,
            reference,
            progress,
            refusal: Default::default(),
        };
        if problem.suite.has_answers() {
            let small = target
                .spec
                .families()
                .iter()
                .cycle()
                .zip(0..24)
                .filter_map(|(family, seed)| target.spec.generate(family, Some(6), seed));
            drawer
                .reference
                .prepare(small.map(|input| drawer.case(&target.spec.write(&input))))?;
        }
        Ok(drawer)
    }

    fn case(&self, input: &[u8]) -> Case {
        Case {
            input: input.to_vec().into(),
            ..self.target.template.clone()
        }
    }

    /// At most `count` cases, and at least one.
    pub fn suite(&self, count: usize, seed: u64) -> Result<Vec<Chosen>, Error> {
        let files =
            reference_program(self.judge, self.problem).map_or(&[][..], |program| program.files());
        let is_jvm = files.iter().any(|file| {
            [".java", ".kt", ".scala"]
                .iter()
                .any(|ending| file.path.ends_with(ending))
        });
        let each = if is_jvm {
            DRAWS_PER_CASE_ON_THE_JVM
        } else {
            DRAWS_PER_CASE
        };
        let draws = (each * count.clamp(USUAL_COUNT / 4, USUAL_COUNT)).max(2 * count);
        let label = format!(
            "choosing cases for {}",
            if self.target.prefix.is_empty() {
                &self.problem.suite.name
            } else {
                self.target.name()
            }
        );
        self.progress.start(&label, 3 * draws as u64);
        let seed = salto_files::store::key("spec", &(seed, &self.target.prefix));
        let seed = u64::from_le_bytes(std::array::from_fn(|at| seed.as_bytes()[at]));
        self.at_least_one(self.target.spec.suite(
            SuiteOptions {
                cases: count,
                draws,
                seed,
            },
            self,
        )?)
    }

    /// `count` different cases of one family, or as many as are found. `words` are its name and settings.
    pub fn family(
        &self,
        text: &SpecText,
        words: &[String],
        count: usize,
        mut seed: u64,
    ) -> Result<Vec<Chosen>, Error> {
        let (mut size, mut fixed) = (None, Vec::new());
        for word in words.iter().skip(1) {
            let bad = || Error::BadSetting(word.clone());
            match word.split_once('=').ok_or_else(bad)? {
                ("size", value) => {
                    size = Some(
                        value
                            .parse()
                            .ok()
                            .filter(|&size| size > 0)
                            .ok_or_else(bad)?,
                    )
                }
                ("seed", value) => seed = value.parse().map_err(|_| bad())?,
                _ => fixed.push(word.as_str()),
            }
        }
        let own = text.groups_of(&self.target.prefix);
        let groups = text
            .groups
            .iter()
            .filter(|(name, _)| own.contains(name))
            .map(|(_, constraints)| constraints.as_str());
        let fixed = fixed.join("\n");
        let constraints: Vec<_> = [text.constraints.as_str()]
            .into_iter()
            .chain(groups)
            .chain([fixed.as_str()])
            .collect();
        let spec = Spec::parse(&text.input, &constraints)
            .map_err(|error| Error::ImpossibleSetting(Box::new(error)))?;
        let name = words.first().map_or("", String::as_str);
        let families = self.target.spec.families();
        let family = families
            .iter()
            .find(|family| family.name == name)
            .ok_or_else(|| Error::Unknown {
                kind: "family",
                name: name.to_owned(),
                advice: suggest(
                    name,
                    &families
                        .iter()
                        .map(|family| family.name.as_str())
                        .collect::<Vec<_>>(),
                ),
            })?;
        self.progress
            .start(&format!("generating {name}"), count as u64);
        let (mut cases, mut seen) = (Vec::new(), std::collections::HashSet::new());
        let mut seeds = (0..20 * count as u64).map(|step| seed.wrapping_add(step));
        loop {
            let batch: Vec<_> = seeds.by_ref().take(count - cases.len()).collect();
            if batch.is_empty() {
                return self.at_least_one(cases);
            }
            let inputs = self.judge.map(&batch, |&seed| {
                spec.generate(family, size, seed)
                    .map(|input| spec.write(&input))
            });
            let inputs: Vec<_> = inputs
                .into_iter()
                .flatten()
                .filter(|input| seen.insert(blake3::hash(input)))
                .collect();
            for (answer, input) in self
                .judge
                .map(&inputs, |input| self.answer(input))
                .into_iter()
                .zip(inputs)
            {
                let answer = answer?.filter(|answer| spec.keeps_promises(answer));
                cases.extend(answer.map(|answer| Chosen {
                    name: name.to_owned(),
                    input,
                    answer,
                }));
            }
        }
    }

    fn at_least_one(&self, cases: Vec<Chosen>) -> Result<Vec<Chosen>, Error> {
        match cases.is_empty() {
            true => Err(Error::NothingPasses {
                group: self.target.name().to_owned(),
                refusal: self.refusal.get().cloned(),
            }),
            false => Ok(cases),
        }
    }
}

impl Runner for Drawer<'_> {
    type Error = Error;

    fn answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let (case, suite) = (self.case(input), &self.problem.suite);
        self.progress.advance(1);
        for validator in self
            .problem
            .validators
            .iter()
            .filter(|validator| !matches!(validator, Validator::Spec(_)))
        {
            if let Err(rejection) = self.validators.run(validator, &case)? {
                self.refusal.get_or_init(|| rejection);
                return Ok(None);
            }
        }
        if !suite.has_answers() {
            return Ok(Some(Vec::new()));
        }
        match self.reference.solve(&case, suite.limits.tool_time)? {
            Ok(answer) => Ok(Some(
                answer.read().map_err(Error::reading(&answer))?.to_vec(),
            )),
            Err(rejection) => {
                let input = match input.len() {
                    ..=LONGEST_QUOTE => format!("this one:\n{}", String::from_utf8_lossy(input)),
                    _ => format!(
                        "saved as {}\n",
                        self.judge.store().put_blob(input)?.1.display()
                    ),
                };
                Err(Error::ReferenceFailsOnSpec { rejection, input })
            }
        }
    }

    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.judge.map(items, work)
    }
}

/// `07-path`, with as many digits as the last of `count` cases needs.
pub(super) fn numbered(number: usize, count: usize, name: &str) -> String {
    format!(
        "{number:0width$}-{name}",
        width = count.to_string().len().max(2)
    )
}

fn spec_text(problem: &Problem) -> Result<&SpecText, Error> {
    problem
        .spec
        .as_ref()
        .ok_or_else(|| Error::NoSpec(problem.suite.name.clone()))
}

/// The name and the description of each family that suits `group`, or else the problem's last group.
pub fn list_families(
    problem: &Problem,
    group: Option<&str>,
) -> Result<Vec<(String, String)>, Error> {
    let targets = targets(problem, spec_text(problem)?, group)?;
    let families = targets
        .last()
        .map_or(&[][..], |target| target.spec.families());
    Ok(families
        .iter()
        .map(|family| (family.name.clone(), family.about.clone()))
        .collect())
}

/// Cases that are to stand apart from the problem. Without a group, each group gets a subfolder,
/// but a single family is made for the last group only.
pub fn loose_cases(
    judge: &Judge,
    problem: &Problem,
    selection: &Selection,
    progress: &dyn Progress,
) -> Result<Vec<Case>, Error> {
    if let (None, Some(plan)) = (&problem.spec, &problem.plan) {
        return super::from_plan::loose_cases(judge, problem, plan, selection, progress);
    }
    let text = spec_text(problem)?;
    let mut targets = targets(problem, text, selection.group.as_deref())?;
    if !selection.family.is_empty() {
        targets.drain(..targets.len() - 1);
    }
    let seed = selection
        .seed
        .or(problem.plan.as_ref().map(|plan| plan.seed))
        .unwrap_or(0);
    let mut cases = Vec::new();
    for target in &targets {
        let drawer = Drawer::new(judge, problem, target, progress)?;
        let chosen = match &selection.family[..] {
            [] => drawer.suite(selection.count.unwrap_or(USUAL_COUNT), seed)?,
            words => drawer.family(text, words, selection.count.unwrap_or(1), seed)?,
        };
        let (folder, count) = (
            if targets.len() > 1 {
                &target.prefix[text.name_prefix.len()..]
            } else {
                ""
            },
            chosen.len(),
        );
        if selection.count.is_some_and(|wanted| count < wanted) {
            progress.warn(&format!("only {count} different legal inputs were found"));
        }
        cases.extend((1..).zip(chosen).map(
            |(
                number,
                Chosen {
                    name,
                    input,
                    answer,
                },
            )| {
                Case::new(
                    format!("{folder}{}", numbered(number, count, &name)),
                    Content::from(input),
                    answer.into(),
                )
            },
        ));
    }
    Ok(cases)
}
