//! Rooted trees in which every parent has a lower number than its child.

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tree {
    Path,
    Star,
    Caterpillar,
    Broom,
    Binary,
    Deep,
    Shallow,
    /// Two long paths that meet at the root.
    Fork,
    /// About √n paths of that length, which meet at the root.
    Spider,
}

impl Tree {
    /// The parent of `vertex`, which is from 1 to `count - 1`.
    pub fn parent(self, vertex: usize, count: usize, random: &mut Random) -> usize {
        match self {
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Broom => (vertex - 1).min(count / 2),
            Self::Binary => (vertex - 1) / 2,
            Self::Deep => vertex - 1 - random.below(vertex.min(4)),
            Self::Shallow => random.below(vertex),
            Self::Fork if vertex == count / 2 => 0,
            Self::Spider if (vertex - 1).is_multiple_of(count.isqrt()) => 0,
            Self::Fork | Self::Spider => vertex - 1,
        }
    }
}

/// The vertices of a tree by their distance from one end of a longest path.
pub(crate) fn end_to_end(parents: &[usize]) -> Vec<usize> {
    let mut depths = vec![0_usize; parents.len()];
    for vertex in 1..parents.len() {
        depths[vertex] = depths[parents[vertex]] + 1;
    }
    let deepest = (0..parents.len()).max_by_key(|&vertex| depths[vertex]);
    let mut distances = vec![None; parents.len()];
    for (distance, vertex) in
        std::iter::successors(deepest, |&vertex| (vertex > 0).then(|| parents[vertex])).enumerate()
    {
        distances[vertex] = Some(distance);
    }
    for vertex in 1..parents.len() {
        distances[vertex] =
            distances[vertex].or(distances[parents[vertex]].map(|distance| distance + 1));
    }
    let mut order: Vec<_> = (0..parents.len()).collect();
    order.sort_by_key(|&vertex| std::cmp::Reverse(distances[vertex]));
    order
}
