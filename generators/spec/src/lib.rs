//! An input spec: the layout and the constraints of a problem's inputs, as `docs/input-spec.md` describes.
//!
//! This crate starts no process. What needs a program's output takes a closure.

mod calls;
mod check;
mod components;
mod coverage;
mod domains;
mod error;
mod export;
mod expr;
mod families;
mod generate;
mod groups;
mod infer;
mod input;
mod interval;
mod loose;
mod model;
mod mutate;
mod parse;
mod primes;
mod random;
mod read;
mod roles;
mod shapes;
mod shrink;
mod suite;
mod write;

use calls::Calls;
use check::Checker;
pub use coverage::Bound;
use domains::{Domains, Rules, Solver};
pub use error::{Cause, Fault, Part, Source, SpecError, Violation};
pub use families::Family;
pub use generate::MOST_ELEMENTS;
pub use groups::{Specs, SpecsError};
pub use infer::Draft;
pub use input::Input;
use interval::Interval;
use model::{Kind, Model, Node, Promise, Until};
use roles::Roles;
pub use shrink::{Oracle, Shrinker, Trust};
pub use suite::{Chosen, Runner, SuiteOptions};
use write::Writer;

/// What the inputs of a problem, or of one of its groups, look like.
#[derive(Clone, Debug)]
pub struct Spec {
    text: parse::Text,
    model: Model,
    roles: Roles,
    /// The range of each value in any legal input.
    domains: Domains,
    /// The ranges that generation uses, in which nothing is unbounded.
    finite: Domains,
    /// For each scope, what to propagate while one of its rows is generated.
    rules: Vec<Rules>,
    families: Vec<Family>,
    /// Set if the inputs are calls of functions.
    calls: Option<Calls>,
}

/// Generation gives a `repeat until` without a named count at most this many repetitions.
const MOST_UNCOUNTED: i128 = 100;
/// How far generation goes on a side where a value has no bound.
const UNBOUNDED_REACH: i128 = 1_000_000_000;

impl Spec {
    /// The spec with the layout `input`. `constraints` holds the problem's text, and then a group's.
    /// If each line of `input` is a function's signature, the inputs are calls.
    pub fn parse(input: &str, constraints: &[&str]) -> Result<Self, SpecError> {
        if let Ok(functions @ [_, ..]) = input
            .lines()
            .map(str::parse)
            .collect::<Result<Vec<_>, _>>()
            .as_deref()
        {
            return Self::of_calls(functions, constraints);
        }
        let text = parse::Text::new(input, constraints)?;
        Self::from_model(text.clone(), text.model()?).ok_or_else(|| {
            Cause::Impossible.at(&text.first_to_blame(|model| Domains::of(&model).is_some()))
        })
    }

    /// `None` if there is certainly no legal input.
    fn from_model(text: parse::Text, model: Model) -> Option<Self> {
        let domains = Domains::of(&model)?;
        let mut finite = domains.clone();
        for (range, var) in finite.vars.iter_mut().zip(&model.vars) {
            if var.kind == Kind::Length && var.name.is_empty() {
                *range = Interval::new(range.clamp(1), range.clamp(MOST_UNCOUNTED));
            }
            if !range.has_lower_bound() {
                range.lo = range
                    .hi
                    .min(0)
                    .saturating_sub(UNBOUNDED_REACH)
                    .max(-10_i128.pow(36));
            }
            if !range.has_upper_bound() {
                range.hi = range
                    .lo
                    .max(0)
                    .saturating_add(UNBOUNDED_REACH)
                    .min(10_i128.pow(36));
            }
        }
        Solver::new(&model, &Rules::all(&model)).propagate(&mut finite);
        let rules = (0..model.scopes.len())
            .map(|scope| generate::rules(&model, &finite, scope))
            .collect();
        let mut spec = Self {
            text,
            roles: Roles::of(&model),
            model,
            domains,
            finite,
            rules,
            families: Vec::new(),
            calls: None,
        };
        spec.families = spec.find_families();
        Some(spec)
    }

    /// Checks what a suite needs and a validator does not: every value is bounded, and an input can be made.
    pub fn check_complete(&self) -> Result<(), SpecError> {
        let solver = Solver::new(&self.model, &self.rules[model::FILE]);
        for (var, range) in self.model.vars.iter().zip(&self.domains.vars) {
            let side = match (range.has_lower_bound(), range.has_upper_bound()) {
                (true, true) => continue,
                _ if var.name.is_empty()
                    || solver.rows_within(model::FILE, var.scope, &self.domains).hi == 0 =>
                {
                    continue;
                }
                (false, true) => "lower",
                (true, false) => "upper",
                (false, false) => "lower or upper",
            };
            if let Some(calls) = &self.calls {
                return Err(calls.unbounded(&var.name, side));
            }
            return Err(Cause::Unbounded {
                name: var.name.clone(),
                side,
            }
            .at(&var.source));
        }
        if self.has_input() {
            return Ok(());
        }
        let works =
            |model| Self::from_model(self.text.clone(), model).is_some_and(|spec| spec.has_input());
        Err(Cause::NoInputFound.at(&self.text.first_to_blame(works)))
    }

    fn has_input(&self) -> bool {
        let families = self.families.iter().cycle();
        families
            .zip([1, 4, 16, 16, 16, 64, 64, 64, 1000, 1000])
            .any(|(family, size)| self.generate(family, Some(size), 0).is_some())
    }

    /// The kinds of input that suit this spec.
    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// Whether it says anything about `answer`.
    pub fn has_promises(&self) -> bool {
        !self.model.promises.is_empty()
    }

    /// Whether the reference's output keeps the promises about `answer`.
    pub fn keeps_promises(&self, answer: &[u8]) -> bool {
        let answer = String::from_utf8_lossy(answer);
        self.model.promises.iter().all(|promise| match promise {
            Promise::Line { text, equal } => answer
                .lines()
                .all(|line| (line.trim().as_bytes() == text) == *equal),
            Promise::Number {
                value,
                exact,
                allowed,
            } => answer.split_whitespace().all(|token| {
                let exactly = exact
                    .zip(token.parse::<i128>().ok())
                    .map(|(value, own)| own.cmp(&value));
                let roughly = || {
                    token
                        .parse::<f64>()
                        .ok()
                        .filter(|own| own.is_finite())?
                        .partial_cmp(value)
                };
                exactly
                    .or_else(roughly)
                    .is_none_or(|order| allowed.contains(&order))
            }),
        })
    }

    /// Whether an input whose counts agree with its lists is legal.
    fn holds(&self, input: &Input) -> bool {
        fn has_terminator(nodes: &[Node]) -> bool {
            nodes.iter().any(|node| match node {
                Node::Repeat { until, body, .. } => {
                    matches!(until, Some(Until::Line(_))) || has_terminator(body)
                }
                _ => false,
            })
        }
        Checker::new(&self.model, input).first_broken().is_none()
            && !(has_terminator(&self.model.layout)
                && Writer::run(&self.model, input, None).is_ambiguous)
    }

    /// Reads a legal input.
    pub fn read(&self, text: &[u8]) -> Result<Input, Violation> {
        self.read_with(text, |lines| self.read_lines(lines))
    }

    /// Has `read` read the lines of the layout that `text` stands for.
    fn read_with(
        &self,
        text: &[u8],
        read: impl Fn(&[u8]) -> Result<Input, Violation>,
    ) -> Result<Input, Violation> {
        match &self.calls {
            Some(calls) => read(&calls.to_lines(text, &self.model)?)
                .map_err(|violation| calls.reword_violation(violation)),
            None => read(text),
        }
    }

    fn read_lines(&self, text: &[u8]) -> Result<Input, Violation> {
        let (input, stopped) = read::read(&self.model, text);
        let checker = Checker::new(&self.model, &input);
        let broken = match stopped {
            Some(_) => checker.first_broken_so_far(),
            None => checker.first_broken(),
        };
        match broken
            .map(|broken| broken.violation(&self.model, &input))
            .or(stopped)
        {
            Some(violation) => Err(violation),
            None => Ok(input),
        }
    }

    /// Reads an input that follows the layout, whether or not it meets the constraints.
    pub fn read_layout(&self, text: &[u8]) -> Result<Input, Violation> {
        self.read_with(text, |lines| {
            let (input, stopped) = read::read(&self.model, lines);
            stopped.map_or(Ok(input), Err)
        })
    }

    /// The text of an input.
    pub fn write(&self, input: &Input) -> Vec<u8> {
        let lines = Writer::run(&self.model, input, None).text;
        match &self.calls {
            Some(calls) => calls.to_call(&lines),
            None => lines,
        }
    }

    /// Whether an input that has been edited is legal, and its counts agree with its lists.
    pub fn is_legal(&self, input: &Input) -> bool {
        self.read(&self.write(input))
            .is_ok_and(|read| read == *input)
    }
}
