//! The shapes of one pool. In all of them the start is not the goal.

use salto_solver::grid::{COMPASS, Cell, Grid};
use salto_solver::whirlpool::{Pool, Square};

use super::mistake::Mistake;
use crate::climb::expose;
use crate::random::Random;
use crate::snake::snake;

fn wet(rng: &mut Random, whirlpools: usize) -> Square {
    if rng.percent(whirlpools) {
        Square::Whirlpool
    } else {
        Square::Water
    }
}

fn between(mut squares: Grid<Square>, start: Cell, goal: Cell) -> Pool {
    squares[start] = Square::Water;
    squares[goal] = Square::Water;
    Pool {
        squares,
        start,
        goal,
    }
}

pub(super) fn random(size: usize, rng: &mut Random, obstacles: usize, whirlpools: usize) -> Pool {
    let square = |_| {
        if rng.percent(obstacles) {
            Square::Obstacle
        } else {
            wet(rng, whirlpools)
        }
    };
    let squares = Grid::from_fn(size, size, square);
    let cells = rng.shuffled(squares.cells());
    between(squares, cells[0], cells[1])
}

pub(super) fn far(size: usize, rng: &mut Random) -> Pool {
    let (obstacles, whirlpools) = (rng.between(0, 38), rng.between(5, 75));
    let pool = random(size, rng, obstacles, whirlpools);
    let arrivals = pool.arrivals();
    let mut reached = rng.shuffled(arrivals.cells().filter(|&cell| arrivals[cell] > Some(0)));
    reached.sort_by_key(|&cell| arrivals[cell]);
    match &reached[reached.len() * 2 / 3..] {
        [] => pool,
        late => between(pool.squares, pool.start, rng.pick(late)),
    }
}

pub(super) fn corners(size: usize, rng: &mut Random, whirlpools: usize) -> Pool {
    let mirror = rng.mirror(size, size);
    let squares = Grid::from_fn(size, size, |_| wet(rng, whirlpools));
    between(
        squares,
        mirror(Cell::new(0, 0)),
        mirror(Cell::new(size - 1, size - 1)),
    )
}

pub(super) fn corridor(size: usize, rng: &mut Random, whirlpools: usize, steps: usize) -> Pool {
    let route = snake(rng, size, size, &COMPASS, steps);
    let mut squares = Grid::from_fn(size, size, |_| Square::Obstacle);
    route
        .iter()
        .for_each(|&cell| squares[cell] = wet(rng, whirlpools));
    between(squares, route[0], route[route.len() - 1])
}

pub(super) fn unreachable(size: usize, rng: &mut Random, whirlpools: usize) -> Pool {
    let mut pool = corners(size, rng, whirlpools);
    let Pool { start, goal, .. } = pool;
    let (line, diagonal) = (
        rng.between(1, size.max(3) - 2),
        rng.between(1, 2 * size - 3),
    );
    let way = rng.below(8);
    let in_wall = |cell: Cell| match way {
        0 => cell.distance(start) == 1,
        1 => cell.distance(start) == diagonal,
        2 if size > 2 => cell.row == line,
        3 if size > 2 => cell.column == line,
        _ => cell.distance(goal) == 1,
    };
    for cell in pool.squares.cells().filter(|&cell| in_wall(cell)) {
        pool.squares[cell] = Square::Obstacle;
    }
    pool
}

pub(super) fn any(size: usize, rng: &mut Random) -> Pool {
    let whirlpools = rng.pick(&[0, 20, 50, 100]);
    match rng.below(6) {
        0 => random(size, rng, 0, whirlpools),
        1 => random(size, rng, 45, whirlpools),
        2 => corridor(size, rng, whirlpools, 20),
        3 => unreachable(size, rng, whirlpools),
        _ => far(size, rng),
    }
}

pub(super) fn trap(size: usize, rng: &mut Random, mistake: Mistake, steps: usize) -> Pool {
    const STARTS: usize = 4;
    let exposed = |pool: &Pool| {
        Some(usize::from(
            mistake.answer(pool) != Some(pool.least_time()?),
        ))
    };
    expose(rng, steps, STARTS, 1, |rng| far(size, rng), change, exposed)
}

fn change(pool: &mut Pool, rng: &mut Random) {
    let cell = rng.cell(&pool.squares);
    if cell == pool.start || cell == pool.goal {
        return;
    }
    pool.squares[cell] = Square::Water;
    match rng.below(10) {
        0 => pool.start = cell,
        1 => pool.goal = cell,
        2 | 3 => pool.squares[cell] = Square::Obstacle,
        _ => pool.squares[cell] = wet(rng, 45),
    }
}
