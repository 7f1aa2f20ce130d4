//! Test generators for salto's bundled problems. Internal to salto, with no stable API.
//!
//! A problem is a module with a [`Problem`], which lists its groups and families, and a line in
//! [`PROBLEMS`]. The same arguments give the same bytes everywhere: searches count steps, never
//! seconds, and use no floating point.

mod climb;
mod family;
mod group;
mod knight;
mod monocycle;
mod random;
mod robot;
mod snake;
mod whirlpool;

pub use family::{Family, Parameter, Values};
pub use group::Group;

/// The bundled problems.
pub const PROBLEMS: &[Problem] = &[
    knight::PROBLEM,
    whirlpool::PROBLEM,
    robot::PROBLEM,
    monocycle::PROBLEM,
];

/// How to make and check the inputs of one problem.
pub struct Problem {
    /// As in `salto_solver`.
    pub name: &'static str,
    /// The limits of its scored groups.
    pub groups: &'static [Group],
    /// The shapes of input that it can make.
    pub families: &'static [Family],
    /// Checks the limits that hold for every input.
    check: fn(&[u8]) -> Result<(), Error>,
}

/// Lists its groups, and its families with their parameters.
impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(out, "{}", self.name)?;
        for group in self.groups {
            writeln!(out, "  group {}: {}", group.name, group.limits)?;
        }
        for family in self.families {
            writeln!(out, "\n  {}: {}", family.name, family.about)?;
            for parameter in family.parameters {
                writeln!(
                    out,
                    "    {:<11} {} ({})",
                    parameter.name, parameter.about, parameter.values
                )?;
            }
        }
        writeln!(out)
    }
}

/// Why an input was not made, or is not legal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A name that is not on its list.
    #[error("no {kind} is called `{name}`; choose from {}", known.join(", "))]
    Unknown {
        /// `problem`, `family`, `group` or `parameter`.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// What there is.
        known: Vec<&'static str>,
    },
    /// Arguments of the wrong form.
    #[error("{0}")]
    Usage(String),
    /// Arguments that no input of the family fits.
    #[error("{0}")]
    Impossible(&'static str),
    /// The input breaks the problem's rules.
    #[error(transparent)]
    Illegal(#[from] salto_solver::Error),
    /// The input is legal, but not in this group.
    #[error("outside the limits of {group}: {limits}")]
    OutsideGroup {
        /// The group's name.
        group: &'static str,
        /// What it asks for.
        limits: &'static str,
    },
}

/// Makes an input from `FAMILY key=value…`, and checks that it is legal.
pub fn generate(problem: &str, args: &[String]) -> Result<String, Error> {
    let problem = find_problem(problem)?;
    let Some((family, settings)) = args.split_first() else {
        let names: Vec<_> = problem.families.iter().map(|family| family.name).collect();
        return Err(Error::Usage(format!("name a family: {}", names.join(", "))));
    };
    let family = find("family", family, problem.families.iter(), |family| {
        family.name
    })?;
    let input = family.generate(problem.name, settings)?;
    (problem.check)(input.as_bytes())?;
    Ok(input)
}

/// Checks that an input is legal, in its one clean form, and within each group named in `args`.
pub fn validate(problem: &str, args: &[String], input: &[u8]) -> Result<(), Error> {
    let problem = find_problem(problem)?;
    let groups = args
        .iter()
        .map(|name| find("group", name, problem.groups.iter(), |group| group.name));
    let groups = groups.collect::<Result<Vec<_>, _>>()?;
    (problem.check)(input)?;
    groups.iter().try_for_each(|group| group.check(input))
}

/// The bundled problem of this name.
pub fn find_problem(name: &str) -> Result<&'static Problem, Error> {
    find("problem", name, PROBLEMS.iter(), |problem| problem.name)
}

fn find<T>(
    kind: &'static str,
    name: &str,
    items: impl Iterator<Item = T> + Clone,
    name_of: impl Fn(&T) -> &'static str,
) -> Result<T, Error> {
    let found = items.clone().find(|item| name_of(item) == name);
    found.ok_or_else(|| Error::Unknown {
        kind,
        name: name.to_owned(),
        known: items.map(|item| name_of(&item)).collect(),
    })
}
