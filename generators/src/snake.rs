//! Long paths with no short cut: no two of their cells are one move apart, unless they follow
//! each other.

use salto_solver::grid::{Cell, Grid, Offset};

use crate::random::Random;

/// A long path of `moves` across a rectangle. Each of `steps` tries to lengthen a piece of it.
pub(crate) fn snake(
    rng: &mut Random,
    rows: usize,
    columns: usize,
    moves: &[Offset],
    steps: usize,
) -> Vec<Cell> {
    let grid = Grid::from_fn(rows, columns, |_| ());
    let near = |cell| {
        moves
            .iter()
            .filter_map(|&step| grid.shifted(cell, step))
            .map(|to| grid.number(to))
            .collect()
    };
    let neighbours: Vec<Vec<usize>> = grid.cells().map(near).collect();
    let start = (0..grid.area())
        .find(|&cell| !neighbours[cell].is_empty())
        .unwrap_or(0);
    let mut field = Field {
        neighbours: &neighbours,
        crowding: vec![0; grid.area()],
    };
    let mut path = field.deepest_from(start, rng);
    path.iter().for_each(|&cell| field.enter(cell));
    for _ in 0..steps {
        field.reroute(&mut path, rng);
    }
    if rng.percent(50) {
        path.reverse();
    }
    let mirror = rng.mirror(rows, columns);
    path.into_iter()
        .map(|number| mirror(grid.cell(number)))
        .collect()
}

struct Field<'a> {
    neighbours: &'a [Vec<usize>],
    /// For each cell, its neighbours that are on the path, plus `ON_PATH` if it is itself.
    crowding: Vec<u8>,
}

const ON_PATH: u8 = 16;

impl Field<'_> {
    fn enter(&mut self, cell: usize) {
        self.crowding[cell] += ON_PATH;
        self.neighbours[cell]
            .iter()
            .for_each(|&near| self.crowding[near] += 1);
    }

    fn leave(&mut self, cell: usize) {
        self.crowding[cell] -= ON_PATH;
        self.neighbours[cell]
            .iter()
            .for_each(|&near| self.crowding[near] -= 1);
    }

    /// The deepest branch of a depth-first search that always takes the move which spoils the
    /// fewest untouched cells, and so hugs its own trail. The field is left empty.
    fn deepest_from(&mut self, start: usize, rng: &mut Random) -> Vec<usize> {
        let mut parent = vec![None; self.crowding.len()];
        let mut path = vec![start];
        let mut deepest = (1, start);
        self.enter(start);
        while let Some(&head) = path.last() {
            let untouched = |cell: usize| {
                self.neighbours[cell]
                    .iter()
                    .filter(|&&near| self.crowding[near] == 0)
                    .count()
            };
            let open = self.neighbours[head]
                .iter()
                .filter(|&&next| self.crowding[next] == 1 && parent[next].is_none());
            if let Some(&next) = open.min_by_key(|&&next| (untouched(next), rng.below(64))) {
                parent[next] = Some(head);
                self.enter(next);
                path.push(next);
                deepest = deepest.max((path.len(), next));
            } else {
                self.leave(head);
                path.pop();
            }
        }
        std::iter::successors(Some(deepest.1), |&cell| parent[cell]).collect()
    }

    /// Cuts a short piece out of the path, and joins the ends by a piece at least as long.
    fn reroute(&mut self, path: &mut Vec<usize>, rng: &mut Random) {
        let from = rng.below(path.len());
        let to = from + rng.between(2, 8);
        let Some(&end) = path.get(to) else { return };
        let mut best = path[from + 1..to].to_vec();
        best.iter().for_each(|&cell| self.leave(cell));
        self.join(path[from], end, &mut Vec::new(), &mut best, &mut 60, rng);
        best.iter().for_each(|&cell| self.enter(cell));
        path.splice(from + 1..to, best);
    }

    fn join(
        &mut self,
        head: usize,
        end: usize,
        piece: &mut Vec<usize>,
        best: &mut Vec<usize>,
        visits: &mut usize,
        rng: &mut Random,
    ) {
        let neighbours = &self.neighbours[head];
        let (early, late) = neighbours.split_at(rng.below(neighbours.len()));
        for &next in late.iter().chain(early) {
            if self.crowding[next] == 2
                && piece.len() + 1 >= best.len()
                && self.neighbours[next].contains(&end)
            {
                best.clone_from(piece);
                best.push(next);
            } else if self.crowding[next] == 1 && *visits > 0 {
                *visits -= 1;
                self.enter(next);
                piece.push(next);
                self.join(next, end, piece, best, visits, rng);
                piece.pop();
                self.leave(next);
            }
        }
    }
}
