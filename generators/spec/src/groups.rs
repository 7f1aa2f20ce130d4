//! A problem's spec together with those of its groups.

use crate::Spec;
use crate::error::{Part, SpecError};

/// The specs of one problem.
#[derive(Clone, Debug)]
pub struct Specs {
    /// What holds for every input.
    pub problem: Spec,
    /// By name. The group `a/b` has the constraints of `a` too.
    pub groups: Vec<(String, Spec)>,
}

/// A mistake in one of a problem's specs.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{error}", group.as_ref().map_or_else(String::new, |name| format!("in the group `{name}`, ")))]
pub struct SpecsError {
    /// The group that it shows in, unless it is the whole problem's.
    pub group: Option<String>,
    /// The mistake.
    pub error: Box<SpecError>,
}

fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Specs {
    /// `groups` holds each group's name and constraints, in order of name.
    pub fn parse(
        input: &str,
        constraints: &str,
        groups: &[(String, String)],
    ) -> Result<Self, SpecsError> {
        let problem = Spec::parse(input, &[constraints]).map_err(|error| SpecsError {
            group: None,
            error: error.into(),
        })?;
        let parse = |(name, _): &(String, String)| {
            let around: Vec<_> = groups
                .iter()
                .filter(|(outer, _)| is_within(name, outer))
                .collect();
            let texts: Vec<_> = [constraints]
                .into_iter()
                .chain(around.iter().map(|(_, text)| text.as_str()))
                .collect();
            let spec = Spec::parse(input, &texts).map_err(|error| SpecsError {
                group: Some(name.clone()),
                error: error.into(),
            })?;
            Ok((name.clone(), spec))
        };
        Ok(Self {
            problem,
            groups: groups.iter().map(parse).collect::<Result<_, _>>()?,
        })
    }

    /// The groups that hold cases rather than other groups.
    pub fn innermost(&self) -> impl Iterator<Item = &(String, Spec)> {
        self.groups.iter().filter(|(name, _)| {
            !self
                .groups
                .iter()
                .any(|(other, _)| other != name && is_within(other, name))
        })
    }

    /// [`Spec::check_complete`] for each spec that cases are made from. A value may be bounded by the groups alone.
    pub fn check_complete(&self) -> Result<(), SpecsError> {
        let whole = self.problem.check_complete().map_err(Box::new);
        if self.groups.is_empty() {
            return whole.map_err(|error| SpecsError { group: None, error });
        }
        self.innermost().try_for_each(|(name, spec)| {
            spec.check_complete().map_err(|error| {
                let is_shared = |all: &SpecError| {
                    *all == error && matches!(error.at.part, Part::Constraints(0))
                };
                SpecsError {
                    group: (!whole.as_ref().is_err_and(|all| is_shared(all))).then(|| name.clone()),
                    error: error.into(),
                }
            })
        })
    }

    /// The specs that an input in the groups with these names must follow.
    pub fn of_groups(&self, names: &[String]) -> Vec<&Spec> {
        let own = self.groups.iter().filter(|(name, _)| names.contains(name));
        let own: Vec<_> = own.map(|(_, spec)| spec).collect();
        if own.is_empty() {
            vec![&self.problem]
        } else {
            own
        }
    }
}
