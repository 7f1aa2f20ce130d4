//! The groups and families of knight.

mod drawn;
mod frame;
mod mistake;
mod searched;

use salto_solver::Input;
use salto_solver::knight::{Board, Square};

use self::frame::{COLUMNS, FREE, Frame, MARGIN, ROWS};
use crate::group::check_form;
use crate::{Family, Group, Parameter, Problem};

const OBSTACLES: Parameter = Parameter::number(
    "obstacles",
    "percentage of cells that are obstacles",
    0..=100,
    0,
);
const TARGETS: Parameter =
    Parameter::number("targets", "number of targets, if they fit", 1..=62_499, 1);
const CORNER: Parameter = Parameter::word(
    "corner",
    "where the start is",
    &["top-left", "top-right", "bottom-left", "bottom-right"],
);
const WAY: Parameter = Parameter::word("way", "what is in the way", &drawn::Barrier::NAMES);
const MISTAKES: Parameter = Parameter::word("mistakes", "the mistakes to expose", &mistake::KINDS);
const OBJECTIVE: Parameter = Parameter::word(
    "objective",
    "what to make greatest",
    &searched::Objective::NAMES,
);
const STEPS: Parameter = Parameter::steps(4000);

pub(crate) const PROBLEM: Problem = Problem {
    name: Board::PROBLEM,
    check: check_form::<Board>,
    groups: &[
        Group {
            name: "TestA",
            limits: "at most 20 rows and columns, at most 15 cells that are not `#`, and only `#` in the outer two rows and columns",
            holds: |input| {
                Board::parse(input).map(|board| is_small(&board) && is_fenced_and_sparse(&board))
            },
        },
        Group {
            name: "TestB",
            limits: "at most 20 rows and columns",
            holds: |input| Board::parse(input).map(|board| is_small(&board)),
        },
        Group {
            name: "TestC",
            limits: "at most 250 rows and columns",
            holds: |_| Ok(true),
        },
    ],
    families: &[
        Family {
            name: "random",
            about: "obstacles, start and targets anywhere",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, OBSTACLES, TARGETS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    Ok(drawn::random(
                        frame,
                        rng,
                        set.get(OBSTACLES),
                        set.get(TARGETS),
                    ))
                })
            },
        },
        Family {
            name: "far",
            about: "random obstacles, with the targets on the cells that take the most jumps",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, OBSTACLES, TARGETS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    Ok(drawn::far(frame, rng, set.get(OBSTACLES), set.get(TARGETS)))
                })
            },
        },
        Family {
            name: "corners",
            about: "an open board, crossed from a corner to the opposite one",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, CORNER],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, _| {
                    Ok(drawn::corners(frame, set.get(CORNER)))
                })
            },
        },
        Family {
            name: "detour",
            about: "the target is just behind a wall whose only gap is far away",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE],
            make: |set, rng| Frame::fill(set, rng, drawn::detour),
        },
        Family {
            name: "corridor",
            about: "one winding route over the whole board, with no short cut",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, STEPS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    Ok(drawn::corridor(frame, rng, set.get(STEPS)))
                })
            },
        },
        Family {
            name: "unreachable",
            about: "an otherwise open board on which no target can be reached",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, WAY, TARGETS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    drawn::unreachable(
                        frame,
                        rng,
                        drawn::Barrier::ALL[set.get(WAY)],
                        set.get(TARGETS),
                    )
                })
            },
        },
        Family {
            name: "extreme",
            about: "searched for the longest answer, the most cells visited or the most tied routes",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, OBJECTIVE, STEPS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    Ok(searched::extreme(
                        frame,
                        rng,
                        searched::Objective::ALL[set.get(OBJECTIVE)],
                        set.get(STEPS),
                    ))
                })
            },
        },
        Family {
            name: "trap",
            about: "searched so that as many mistakes of one kind as possible change the answer",
            parameters: &[ROWS, COLUMNS, MARGIN, FREE, MISTAKES, STEPS],
            make: |set, rng| {
                Frame::fill(set, rng, |frame, rng| {
                    Ok(searched::trap(
                        frame,
                        rng,
                        &mistake::of_kind(set.get(MISTAKES)),
                        set.get(STEPS),
                    ))
                })
            },
        },
    ],
};

fn is_small(board: &Board) -> bool {
    board.squares.rows() <= 20 && board.squares.columns() <= 20
}

fn is_fenced_and_sparse(board: &Board) -> bool {
    let grid = &board.squares;
    let open: Vec<_> = grid
        .cells()
        .filter(|&cell| grid[cell] != Square::Obstacle)
        .collect();
    let inside = |place: usize, side: usize| place >= 2 && place + 2 < side;
    open.len() <= 15
        && open
            .iter()
            .all(|cell| inside(cell.row, grid.rows()) && inside(cell.column, grid.columns()))
}
