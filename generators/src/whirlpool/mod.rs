//! The groups and families of whirlpool.

mod mistake;
mod pools;

use salto_solver::Input;
use salto_solver::whirlpool::{MAX_CASES, Pool, Pools, SIZES};

use crate::family::Settings;
use crate::group::check_form;
use crate::random::Random;
use crate::{Error, Family, Group, Parameter, Problem};

const CASES: Parameter = Parameter::number("cases", "number of pools", 1..=MAX_CASES, MAX_CASES);
const SIZE: Parameter = Parameter::number(
    "size",
    "rows and columns of the first pool",
    SIZES,
    *SIZES.end(),
);
const VARY: Parameter =
    Parameter::number("vary", "how much smaller the other pools may be", 0..=13, 0);
const OBSTACLES: Parameter = Parameter::number(
    "obstacles",
    "percentage of cells that are obstacles",
    0..=100,
    20,
);
const WHIRLPOOLS: Parameter = Parameter::number(
    "whirlpools",
    "percentage of the other cells that are whirlpools",
    0..=100,
    30,
);
const STEPS: Parameter = Parameter::steps(400);

pub(crate) const PROBLEM: Problem = Problem {
    name: Pools::PROBLEM,
    check: check_form::<Pools>,
    groups: &[
        Group {
            name: "TestA",
            limits: "size at most 5, and the start is not the goal",
            holds: |input| apart_within(input, 5),
        },
        Group {
            name: "TestB",
            limits: "size at most 10, and the start is not the goal",
            holds: |input| apart_within(input, 10),
        },
        Group {
            name: "TestC",
            limits: "size at most 15, and the start is not the goal",
            holds: |input| apart_within(input, 15),
        },
        Group {
            name: "TestD",
            limits: "size at most 5; the start may be the goal",
            holds: |input| within(input, 5),
        },
    ],
    families: &[
        Family {
            name: "random",
            about: "obstacles, whirlpools, start and goal anywhere",
            parameters: &[CASES, SIZE, VARY, OBSTACLES, WHIRLPOOLS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    pools::random(size, rng, set.get(OBSTACLES), set.get(WHIRLPOOLS))
                })
            },
        },
        Family {
            name: "far",
            about: "random pools of differing density, each with a goal that is reached late",
            parameters: &[CASES, SIZE, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| pools::far(size, rng)),
        },
        Family {
            name: "corners",
            about: "no obstacles, crossed from a corner to the opposite one, so tied routes abound",
            parameters: &[CASES, SIZE, VARY, WHIRLPOOLS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    pools::corners(size, rng, set.get(WHIRLPOOLS))
                })
            },
        },
        Family {
            name: "corridor",
            about: "one winding route over the whole pool, with no short cut",
            parameters: &[CASES, SIZE, VARY, WHIRLPOOLS, STEPS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    pools::corridor(size, rng, set.get(WHIRLPOOLS), set.get(STEPS))
                })
            },
        },
        Family {
            name: "unreachable",
            about: "an open pool with a walled goal, a walled start, or a straight or diagonal wall",
            parameters: &[CASES, SIZE, VARY, WHIRLPOOLS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    pools::unreachable(size, rng, set.get(WHIRLPOOLS))
                })
            },
        },
        Family {
            name: "trap",
            about: "each pool is searched so that one mistake changes its answer",
            parameters: &[CASES, SIZE, VARY, STEPS],
            make: |set, rng| {
                let mistakes = rng.shuffled(mistake::all());
                many(set, rng, |case, size, rng| {
                    pools::trap(size, rng, mistakes[case % mistakes.len()], set.get(STEPS))
                })
            },
        },
        Family {
            name: "race",
            about: "each pool is searched so that the route of the fewest moves is not the fastest",
            parameters: &[CASES, SIZE, VARY, STEPS],
            make: |set, rng| {
                many(set, rng, |_, size, rng| {
                    let mistake = mistake::of_order(rng);
                    pools::trap(size, rng, mistake, set.get(STEPS))
                })
            },
        },
        Family {
            name: "leftovers",
            about: "searches that end early, fail or run long take turns, so state kept from an earlier pool shows",
            parameters: &[CASES, SIZE, VARY],
            make: |set, rng| many(set, rng, |_, size, rng| pools::any(size, rng)),
        },
        Family {
            name: "same-cell",
            about: "pools whose start is the goal take turns with traps",
            parameters: &[CASES, SIZE, VARY, STEPS],
            make: |set, rng| {
                let mistakes = rng.shuffled(mistake::all());
                many(set, rng, |case, size, rng| {
                    if case % 2 == 1 {
                        return pools::trap(
                            size,
                            rng,
                            mistakes[case / 2 % mistakes.len()],
                            set.get(STEPS),
                        );
                    }
                    let pool = pools::any(size, rng);
                    Pool {
                        goal: pool.start,
                        ..pool
                    }
                })
            },
        },
    ],
};

fn apart_within(input: &[u8], size: usize) -> Result<bool, salto_solver::Error> {
    Ok(within(input, size)?
        && Pools::parse(input)?
            .0
            .iter()
            .all(|pool| pool.start != pool.goal))
}

fn within(input: &[u8], size: usize) -> Result<bool, salto_solver::Error> {
    Ok(Pools::parse(input)?
        .0
        .iter()
        .all(|pool| pool.squares.rows() <= size))
}

/// An input of pools from `draw`, which is given each one's index and size.
fn many(
    settings: &Settings,
    rng: &mut Random,
    draw: impl Fn(usize, usize, &mut Random) -> Pool,
) -> Result<String, Error> {
    let largest = settings.get(SIZE);
    let smallest = largest
        .saturating_sub(settings.get(VARY))
        .max(*SIZES.start());
    let pool = |case| {
        let size = if case == 0 {
            largest
        } else {
            rng.between(smallest, largest)
        };
        draw(case, size, rng)
    };
    Ok(Pools((0..settings.get(CASES)).map(pool).collect()).to_string())
}
