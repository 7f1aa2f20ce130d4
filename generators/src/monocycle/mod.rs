//! The groups and families of monocycle.

mod courses;
mod mistake;

use salto_solver::Input;
use salto_solver::monocycle::{Course, Courses, MAX_CASES, MAX_SIDE};

use self::courses::Size;
use crate::family::Settings;
use crate::group::check_form;
use crate::random::Random;
use crate::{Error, Family, Group, Parameter, Problem};

const CASES: Parameter = Parameter::number("cases", "number of courses", 1..=MAX_CASES, MAX_CASES);
const ROWS: Parameter =
    Parameter::number("rows", "height of the first course", 1..=MAX_SIDE, MAX_SIDE);
const COLUMNS: Parameter = Parameter::number(
    "columns",
    "width of the first course",
    1..=MAX_SIDE,
    MAX_SIDE,
);
const VARY: Parameter = Parameter::number(
    "vary",
    "how much shorter the sides of the others may be",
    0..=24,
    0,
);
const BLOCKED: Parameter = Parameter::number(
    "blocked",
    "percentage of cells that are blocked",
    0..=100,
    20,
);
const STEPS: Parameter = Parameter::steps(40);

pub(crate) const PROBLEM: Problem = Problem {
    name: Courses::PROBLEM,
    check: check_form::<Courses>,
    groups: &[
        Group {
            name: "TestA",
            limits: "at most 5 rows and columns",
            holds: |input| within(input, 5),
        },
        Group {
            name: "TestB",
            limits: "at most 10 rows and columns",
            holds: |input| within(input, 10),
        },
        Group {
            name: "TestC",
            limits: "at most 25 rows and columns",
            holds: |_| Ok(true),
        },
    ],
    families: &[
        Family {
            name: "random",
            about: "blocked cells, start and target anywhere",
            parameters: &[CASES, ROWS, COLUMNS, VARY, BLOCKED],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    courses::random(size, rng, set.get(BLOCKED))
                })
            },
        },
        Family {
            name: "far",
            about: "random courses of differing density, each with a target that is reached late",
            parameters: &[CASES, ROWS, COLUMNS, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| courses::far(size, rng)),
        },
        Family {
            name: "near",
            about: "the target is a few cells from the start, so the ride must loop or turn back",
            parameters: &[CASES, ROWS, COLUMNS, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| courses::near(size, rng)),
        },
        Family {
            name: "corners",
            about: "nothing blocked, crossed from a corner to the opposite one",
            parameters: &[CASES, ROWS, COLUMNS, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| courses::corners(size, rng)),
        },
        Family {
            name: "corridor",
            about: "one winding route over the whole course, with no short cut",
            parameters: &[CASES, ROWS, COLUMNS, VARY, STEPS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    courses::corridor(size, rng, set.get(STEPS))
                })
            },
        },
        Family {
            name: "staircase",
            about: "diagonal corridors that turn on every cell, then searched for the longest answer",
            parameters: &[CASES, ROWS, COLUMNS, VARY, STEPS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    courses::staircase(size, rng, set.get(STEPS))
                })
            },
        },
        Family {
            name: "unreachable",
            about: "an open course with a walled target, a walled start or a diagonal wall",
            parameters: &[CASES, ROWS, COLUMNS, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| courses::unreachable(size, rng)),
        },
        Family {
            name: "trap",
            about: "each course is searched so that one mistake changes its answer",
            parameters: &[CASES, ROWS, COLUMNS, VARY, STEPS],
            make: |set, rng| {
                let mistakes = rng.shuffled(mistake::all());
                many(set, rng, |case, size, rng| {
                    courses::trap(size, rng, mistakes[case % mistakes.len()], set.get(STEPS))
                })
            },
        },
        Family {
            name: "leftovers",
            about: "searches that end early, fail or run long take turns, so state kept from an earlier course shows",
            parameters: &[CASES, ROWS, COLUMNS, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| courses::any(size, rng)),
        },
    ],
};

fn within(input: &[u8], side: usize) -> Result<bool, salto_solver::Error> {
    let Courses(courses) = Courses::parse(input)?;
    Ok(courses
        .iter()
        .all(|course| course.blocked.rows().max(course.blocked.columns()) <= side))
}

/// An input of courses from `draw`, which is given each one's index and size.
fn many(
    settings: &Settings,
    rng: &mut Random,
    draw: impl Fn(usize, Size, &mut Random) -> Course,
) -> Result<String, Error> {
    let largest = (settings.get(ROWS), settings.get(COLUMNS));
    if largest == (1, 1) {
        return Err(Error::Impossible("a start and a target need two cells"));
    }
    let course = |case| {
        let mut side =
            |most: usize| rng.between(most.saturating_sub(settings.get(VARY)).max(1), most);
        let size = (side(largest.0), side(largest.1));
        draw(
            case,
            if case == 0 || size == (1, 1) {
                largest
            } else {
                size
            },
            rng,
        )
    };
    Ok(Courses((0..settings.get(CASES)).map(course).collect()).to_string())
}
