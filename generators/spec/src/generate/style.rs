//! The choices that give an input its shape.

use crate::shapes::graph::GraphShape;
use crate::shapes::grid::{Placement, Terrain};
use crate::shapes::queries::{Mix, Positions};
use crate::shapes::sequence::Pattern;

/// What is `None` is chosen by chance, anew for each list or case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub sizes: Sizes,
    pub cases: Option<Cases>,
    pub numbers: Option<Pattern>,
    /// Numbers stay within this distance of the legal value that is nearest to 0.
    pub spread: Option<i128>,
    pub text: Option<Pattern>,
    pub letters: Option<Letters>,
    pub graph: Option<GraphShape>,
    pub labels: Option<Labels>,
    pub positions: Option<Positions>,
    /// The two positions of a query change places, where they may.
    pub mirrored: Option<bool>,
    pub mix: Option<Mix>,
    pub terrain: Option<Terrain>,
    pub placement: Option<Placement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sizes {
    /// As great as they can be together.
    #[default]
    Greatest,
    Least,
    /// Each anywhere in its range.
    Random,
    /// Each is the greatest or a little less, so that they differ and are not round.
    NearGreatest,
    /// The size with this number is greatest, and the others least.
    Only(usize),
    /// The size with this number is greatest, and the others as great as that allows.
    First(usize),
}

/// How a file is divided into cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cases {
    One,
    /// As many as there is room for when each has its full size.
    Full,
    /// As many as are allowed, all of one size.
    Most,
    /// As many as are allowed, of all sizes.
    Varied,
    /// A large case and then small ones, which shows state that is left over.
    LargeFirst,
    LargeLast,
}

/// Which characters of the alphabet a string uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Letters {
    All,
    /// Only lower case, only digits, and so on.
    OneClass,
    /// The first and last of each class.
    ClassEnds,
    /// Words with single spaces between them.
    Words,
    /// Spaces at both ends, and several in a row.
    Spaces,
}

/// How the vertices are numbered, and the edges listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Labels {
    InOrder,
    /// Numbered in order, but listed last edge first and last end first.
    Backwards,
    Shuffled,
}

impl Style {
    /// This style, with what it leaves open taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            sizes: if self.sizes == Sizes::default() {
                other.sizes
            } else {
                self.sizes
            },
            cases: self.cases.or(other.cases),
            numbers: self.numbers.or(other.numbers),
            spread: self.spread.or(other.spread),
            text: self.text.or(other.text),
            letters: self.letters.or(other.letters),
            graph: self.graph.or(other.graph),
            labels: self.labels.or(other.labels),
            positions: self.positions.or(other.positions),
            mirrored: self.mirrored.or(other.mirrored),
            mix: self.mix.or(other.mix),
            terrain: self.terrain.or(other.terrain),
            placement: self.placement.or(other.placement),
        }
    }
}
