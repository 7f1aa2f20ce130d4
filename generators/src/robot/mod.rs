//! The groups and families of robot. Every board that they make has an answer.

mod drawn;
mod mistake;
mod searched;

use salto_solver::Input;
use salto_solver::robot::{Board, SIZES};

use crate::group::check_form;
use crate::{Family, Group, Parameter, Problem};

const SIZE: Parameter = Parameter::number("size", "rows and columns of the board", SIZES, 20);
const WALLS: Parameter = Parameter::number(
    "walls",
    "percentage of cells that are tried as walls",
    0..=100,
    30,
);
const GAPS: Parameter = Parameter::number(
    "gaps",
    "percentage of the walls that are taken out again",
    0..=100,
    0,
);
const WIDTH: Parameter = Parameter::number("width", "width of the lanes", 1..=50, 1);
const FIRST: Parameter = Parameter::word(
    "lanes",
    "the way that the first lanes run",
    &["across", "down"],
);
const MISTAKES: Parameter = Parameter::word("mistakes", "the mistakes to expose", &mistake::KINDS);
const STEPS: Parameter = Parameter::steps(1200);

pub(crate) const PROBLEM: Problem = Problem {
    name: Board::PROBLEM,
    check: check_form::<Board>,
    groups: &[
        Group {
            name: "TestA",
            limits: "size at most 8",
            holds: |input| Ok(Board::parse(input)?.walls.rows() <= 8),
        },
        Group {
            name: "TestB",
            limits: "size at most 30",
            holds: |input| Ok(Board::parse(input)?.walls.rows() <= 30),
        },
        Group {
            name: "TestC",
            limits: "size at most 100",
            holds: |_| Ok(true),
        },
    ],
    families: &[
        Family {
            name: "random",
            about: "walls anywhere that leaves a route; walls=0 is open, and walls=100 leaves only the route",
            parameters: &[SIZE, WALLS],
            make: |set, rng| Ok(searched::random(set.get(SIZE), rng, set.get(WALLS)).to_string()),
        },
        Family {
            name: "maze",
            about: "rooms of 2 × 2 joined by narrow doors, so every bend takes a turn",
            parameters: &[SIZE, GAPS],
            make: |set, rng| Ok(drawn::maze(set.get(SIZE), rng, set.get(GAPS)).to_string()),
        },
        Family {
            name: "serpentine",
            about: "lanes that run to and fro over the whole board",
            parameters: &[SIZE, WIDTH, FIRST],
            make: |set, _| {
                Ok(drawn::facing(
                    drawn::serpentine(set.get(SIZE), set.get(WIDTH)),
                    set.get(FIRST) == 1,
                )
                .to_string())
            },
        },
        Family {
            name: "weave",
            about: "two serpentines that cross where the robot cannot turn, so it passes most cells twice",
            parameters: &[SIZE, FIRST],
            make: |set, _| {
                Ok(drawn::facing(drawn::weave(set.get(SIZE))?, set.get(FIRST) == 1).to_string())
            },
        },
        Family {
            name: "ring",
            about: "two routes meet head on above the only door, which misleads a search that marks cells and not poses",
            parameters: &[SIZE, FIRST],
            make: |set, rng| {
                Ok(
                    drawn::facing(drawn::ring(set.get(SIZE), rng)?, set.get(FIRST) == 1)
                        .to_string(),
                )
            },
        },
        Family {
            name: "winding",
            about: "wall after wall is put on the best route, for as long as another is left",
            parameters: &[SIZE, STEPS],
            make: |set, rng| Ok(searched::winding(set.get(SIZE), rng, set.get(STEPS)).to_string()),
        },
        Family {
            name: "longest",
            about: "searched for the longest answer",
            parameters: &[SIZE, STEPS],
            make: |set, rng| Ok(searched::longest(set.get(SIZE), rng, set.get(STEPS)).to_string()),
        },
        Family {
            name: "trap",
            about: "searched so that as many mistakes of one kind as possible change the answer",
            parameters: &[SIZE, MISTAKES, STEPS],
            make: |set, rng| {
                Ok(searched::trap(
                    set.get(SIZE),
                    rng,
                    &mistake::of_kind(set.get(MISTAKES)),
                    set.get(STEPS),
                )
                .to_string())
            },
        },
    ],
};
