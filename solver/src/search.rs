//! Breadth-first search over numbered states.

/// How many moves each state is from the start.
#[derive(Clone, Debug)]
pub struct Distances {
    moves: Vec<u32>,
    order: Vec<usize>,
}

const UNREACHED: u32 = u32::MAX;

impl Distances {
    /// Searches the states `0..states`. `successors` lists the states one move from a given one.
    pub fn search<I: IntoIterator<Item = usize>>(
        states: usize,
        start: usize,
        mut successors: impl FnMut(usize) -> I,
    ) -> Self {
        let mut moves = vec![UNREACHED; states];
        let mut order = Vec::with_capacity(states);
        moves[start] = 0;
        order.push(start);
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            done += 1;
            successors(state).into_iter().for_each(|next| {
                if moves[next] == UNREACHED {
                    moves[next] = moves[state] + 1;
                    order.push(next);
                }
            });
        }
        Self { moves, order }
    }

    /// The fewest moves to a state, if it can be reached.
    pub fn to(&self, state: usize) -> Option<u32> {
        Some(self.moves[state]).filter(|&moves| moves != UNREACHED)
    }

    /// The fewest moves to any of these states.
    pub fn to_any(&self, states: impl IntoIterator<Item = usize>) -> Option<u32> {
        states.into_iter().filter_map(|state| self.to(state)).min()
    }

    /// The states on a shortest route from the start to the nearest goal, both included; empty if no
    /// goal can be reached. `successors` must be the function that the search used.
    pub fn route<I: IntoIterator<Item = usize>>(
        &self,
        is_goal: impl Fn(usize) -> bool,
        successors: impl Fn(usize) -> I,
    ) -> Vec<usize> {
        let Some(end) = self.order.iter().position(|&state| is_goal(state)) else {
            return Vec::new();
        };
        let (mut route, mut last) = (vec![self.order[end]], self.order[end]);
        for &state in self.order[..end].iter().rev() {
            if self.moves[state] + 1 == self.moves[last]
                && successors(state).into_iter().any(|next| next == last)
            {
                route.push(state);
                last = state;
            }
        }
        route.reverse();
        route
    }

    /// The states that can be reached, nearest first.
    pub fn reached(&self) -> &[usize] {
        &self.order
    }
}
