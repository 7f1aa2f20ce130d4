//! The shapes of one course.

use salto_solver::grid::{COMPASS, Cell, Grid};
use salto_solver::monocycle::Course;

use super::mistake::Mistake;
use crate::climb::{climb, expose};
use crate::random::Random;
use crate::snake::snake;

/// Rows and columns, with at least two cells.
pub(super) type Size = (usize, usize);

fn between(mut blocked: Grid<bool>, start: Cell, target: Cell) -> Course {
    blocked[start] = false;
    blocked[target] = false;
    Course {
        blocked,
        start,
        target,
    }
}

/// The cells other than the start on which a ride can end, the latest last.
fn by_arrival(course: &Course, rng: &mut Random) -> Vec<Cell> {
    let arrivals = course.arrivals();
    let mut reached = rng.shuffled(arrivals.cells().filter(|&cell| arrivals[cell] > Some(0)));
    reached.sort_by_key(|&cell| arrivals[cell]);
    reached
}

pub(super) fn random((rows, columns): Size, rng: &mut Random, blocked: usize) -> Course {
    let blocked = Grid::from_fn(rows, columns, |_| rng.percent(blocked));
    let cells = rng.shuffled(blocked.cells());
    between(blocked, cells[0], cells[1])
}

pub(super) fn far(size: Size, rng: &mut Random) -> Course {
    let blocked = rng.between(0, 40);
    let course = random(size, rng, blocked);
    let reached = by_arrival(&course, rng);
    match &reached[reached.len() * 2 / 3..] {
        [] => course,
        late => Course {
            target: rng.pick(late),
            ..course
        },
    }
}

pub(super) fn near(size: Size, rng: &mut Random) -> Course {
    let (blocked, reach) = (rng.between(0, 55), rng.between(1, 4));
    let Course { blocked, start, .. } = random(size, rng, blocked);
    let close: Vec<Cell> = blocked
        .cells()
        .filter(|cell| (1..=reach).contains(&cell.distance(start)))
        .collect();
    between(blocked, start, rng.pick(&close))
}

pub(super) fn corners((rows, columns): Size, rng: &mut Random) -> Course {
    let mirror = rng.mirror(rows, columns);
    let open = Grid::from_fn(rows, columns, |_| false);
    between(
        open,
        mirror(Cell::new(0, 0)),
        mirror(Cell::new(rows - 1, columns - 1)),
    )
}

pub(super) fn corridor((rows, columns): Size, rng: &mut Random, steps: usize) -> Course {
    let route = snake(rng, rows, columns, &COMPASS, steps);
    let mut blocked = Grid::from_fn(rows, columns, |_| true);
    route.iter().for_each(|&cell| blocked[cell] = false);
    // Ends that stop short leave room to turn back behind the start and beyond the target.
    let spare = (route.len() - 2).min(6) / 2;
    between(
        blocked,
        route[rng.between(0, spare)],
        route[route.len() - 1 - rng.between(0, spare)],
    )
}

/// Every third diagonal is a wall, open at one end and the next at the other.
pub(super) fn staircase((rows, columns): Size, rng: &mut Random, steps: usize) -> Course {
    let (mirror, shift, side) = (rng.mirror(rows, columns), rng.below(3), rng.below(2));
    let blocked = Grid::from_fn(rows, columns, |cell| {
        let Cell { row, column } = mirror(cell);
        let diagonal = row + column + shift;
        let gap = match (diagonal / 3 + side) % 2 {
            0 => row == 0 || column == columns - 1,
            _ => column == 0 || row == rows - 1,
        };
        diagonal % 3 == 0 && !gap
    });
    let mut course = between(
        blocked,
        mirror(Cell::new(0, 0)),
        mirror(Cell::new(rows - 1, columns - 1)),
    );
    course.target = by_arrival(&course, rng).pop().unwrap_or(course.target);
    climb(rng, steps, course, change, Course::least_time)
}

/// On a course of two cells nothing can be in the way.
pub(super) fn unreachable(size: Size, rng: &mut Random) -> Course {
    let Course { start, target, .. } = corners(size, rng);
    let last = (start.distance(target) - 1).max(1);
    let anywhere = rng.between(1, last);
    let wall = rng.pick(&[1, anywhere, last, last, last]);
    between(
        Grid::from_fn(size.0, size.1, |cell| cell.distance(start) == wall),
        start,
        target,
    )
}

pub(super) fn any(size: Size, rng: &mut Random) -> Course {
    match rng.below(6) {
        0 => random(size, rng, 0),
        1 => random(size, rng, 45),
        2 => corridor(size, rng, 20),
        3 => unreachable(size, rng),
        4 => near(size, rng),
        _ => far(size, rng),
    }
}

pub(super) fn trap(size: Size, rng: &mut Random, mistake: Mistake, steps: usize) -> Course {
    const STARTS: usize = 4;
    let fresh = |rng: &mut Random| {
        if rng.percent(50) {
            near(size, rng)
        } else {
            far(size, rng)
        }
    };
    let exposed = |course: &Course| {
        Some(usize::from(
            mistake.answer(course) != Some(course.least_time()?),
        ))
    };
    expose(rng, steps, STARTS, 1, fresh, change, exposed)
}

fn change(course: &mut Course, rng: &mut Random) {
    let cell = rng.cell(&course.blocked);
    if cell == course.start || cell == course.target {
        return;
    }
    match rng.below(4) {
        0 if !course.blocked[cell] => course.start = cell,
        1 if !course.blocked[cell] => course.target = cell,
        _ => course.blocked[cell] ^= true,
    }
}
