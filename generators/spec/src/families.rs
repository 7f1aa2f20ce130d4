//! The named shapes of input, and which of them suit a spec.

use crate::Spec;
use crate::generate::MOST_CELL_KINDS;
use crate::generate::style::{Cases, Labels, Letters, Sizes, Style};
use crate::model::{FILE, Kind, VarId};
use crate::shapes::graph::GraphShape;
use crate::shapes::grid::{Placement, Terrain};
use crate::shapes::queries::{Mix, Positions};
use crate::shapes::sequence::Pattern;
use crate::shapes::tree::Tree;

/// A kind of input. It fixes one aspect, and leaves the others to the seed.
#[derive(Clone, Debug)]
pub struct Family {
    /// What the user calls it, and what its cases are named after.
    pub name: String,
    /// A few words for a list of families.
    pub about: String,
    pub(crate) aspect: Aspect,
    pub(crate) style: Style,
}

/// The part of an input that a family shapes. Families of different aspects can be combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Aspect {
    /// It shapes the whole input.
    Whole,
    Graph,
    Board,
    Text,
    Queries,
    Numbers,
    Mix,
    Markers,
    Sizes,
}

/// Within each aspect, those that matter most at the greatest size come first.
#[derive(Default)]
struct List(Vec<Family>);

impl List {
    fn add(&mut self, aspect: Aspect, name: &str, about: &str, set: impl FnOnce(&mut Style)) {
        let mut style = Style::default();
        set(&mut style);
        self.0.push(Family {
            name: name.to_owned(),
            about: about.to_owned(),
            aspect,
            style,
        });
    }
}

impl Spec {
    pub(crate) fn find_families(&self) -> Vec<Family> {
        let mut list = List::default();
        self.whole_families(&mut list);
        self.graph_families(&mut list);
        self.board_families(&mut list);
        self.text_families(&mut list);
        self.query_families(&mut list);
        self.number_families(&mut list);
        self.size_families(&mut list);
        list.0
    }

    fn vars(&self) -> impl Iterator<Item = VarId> + use<> {
        0..self.model.vars.len()
    }

    /// Whether `var` is a grid with a few kinds of cells.
    fn is_board(&self, var: VarId) -> bool {
        let kinds = self.roles.choices[var]
            .as_ref()
            .map_or(self.finite.vars[var].width() + 1, |choices| {
                choices.len() as i128
            });
        self.model.grid(var).is_some() && kinds <= MOST_CELL_KINDS + self.model.totals.len() as i128
    }

    fn whole_families(&self, list: &mut List) {
        let all = |style: &mut Style, pattern| {
            (style.numbers, style.text, style.spread) =
                (Some(pattern), Some(pattern), Some(i128::MAX))
        };
        list.add(
            Aspect::Whole,
            "smallest",
            "the least sizes and values",
            |style| {
                all(style, Pattern::Least);
                style.sizes = Sizes::Least;
            },
        );
        list.add(
            Aspect::Whole,
            "largest",
            "the greatest sizes, with random values",
            |style| {
                all(style, Pattern::Random);
                (style.graph, style.positions) =
                    (Some(GraphShape::Random), Some(Positions::Random));
                (style.mix, style.labels) = (Some(Mix::Even), Some(Labels::Shuffled));
            },
        );
        list.add(
            Aspect::Whole,
            "all-greatest",
            "the greatest sizes and values, to cause overflow",
            |style| {
                all(style, Pattern::Greatest);
                (style.graph, style.positions) =
                    (Some(GraphShape::Tree(Tree::Path)), Some(Positions::Wide));
                style.placement = Some(Placement::FarApart);
            },
        );
        list.add(
            Aspect::Whole,
            "all-least",
            "the greatest sizes with the least values",
            |style| all(style, Pattern::Least),
        );
        list.add(
            Aspect::Whole,
            "random",
            "every size and value uniformly at random",
            |style| {
                all(style, Pattern::Random);
                (style.sizes, style.letters, style.mix) =
                    (Sizes::Random, Some(Letters::All), Some(Mix::Even));
                (style.graph, style.labels) = (Some(GraphShape::Random), Some(Labels::Shuffled));
                (style.positions, style.placement) =
                    (Some(Positions::Random), Some(Placement::Anywhere));
            },
        );
        list.add(
            Aspect::Whole,
            "mixed",
            "any sizes, and any shape for each part",
            |style| style.sizes = Sizes::Random,
        );
    }

    fn graph_families(&self, list: &mut List) {
        use {GraphShape as G, Labels::*, Positions::Wide, Tree::*};
        let graphs = &self.model.graphs;
        let has_trees = !graphs.is_empty() || !self.roles.parents.is_empty();
        let any = graphs.iter().any(|graph| !graph.tree);
        let weighted = graphs.iter().any(|graph| {
            !graph.tree
                && self.model.scopes[self.model.vars[graph.ends[0]].scope]
                    .vars
                    .len()
                    > 2
        });
        let may_split = graphs.iter().any(|graph| !graph.connected);
        let repeats = graphs.iter().any(|graph| graph.has_repeats());
        let labelled = !graphs.is_empty();
        let shapes = [
            (
                has_trees,
                "path",
                "a path, numbered in order, to cause deep recursion",
                G::Tree(Path),
                Some(InOrder),
            ),
            (
                has_trees,
                "star",
                "one vertex joined to all others",
                G::Tree(Star),
                None,
            ),
            (
                weighted,
                "relaxed-hub",
                "a hub whose distance improves again and again",
                G::RelaxedHub,
                Some(InOrder),
            ),
            (
                weighted,
                "ladder",
                "a long grid that makes relaxation repeat",
                G::Ladder,
                Some(Shuffled),
            ),
            (
                any,
                "complete",
                "as dense as the limits allow",
                G::Complete,
                None,
            ),
            (
                any,
                "hubs",
                "a few vertices joined to all others",
                G::Hubs,
                None,
            ),
            (
                any,
                "layered",
                "layers with very many tied routes",
                G::Layered,
                None,
            ),
            (
                labelled,
                "path-backwards",
                "a path, listed from its far end",
                G::Tree(Path),
                Some(Backwards),
            ),
            (
                weighted,
                "detours",
                "detours of halving value, on which revisiting is exponential",
                G::Detours,
                None,
            ),
            (any, "cycle", "one long cycle", G::Cycle, None),
            (
                may_split,
                "disconnected",
                "several components, and vertex 1 alone",
                G::Disconnected,
                None,
            ),
            (
                has_trees,
                "caterpillar",
                "a path with a leaf on each vertex",
                G::Tree(Caterpillar),
                None,
            ),
            (any, "grid", "a square grid", G::Grid, None),
            (
                labelled,
                "path-shuffled",
                "a path with random labels",
                G::Tree(Path),
                Some(Shuffled),
            ),
            (
                has_trees,
                "broom",
                "a path that ends in a star",
                G::Tree(Broom),
                None,
            ),
            (
                has_trees,
                "binary-tree",
                "a complete binary tree",
                G::Tree(Binary),
                None,
            ),
            (
                weighted,
                "convex",
                "dense, and the shortest route visits every vertex",
                G::Convex,
                None,
            ),
            (
                has_trees,
                "deep-tree",
                "a random tree of great depth",
                G::Tree(Deep),
                None,
            ),
            (
                has_trees,
                "fork",
                "two long paths from the root",
                G::Tree(Fork),
                None,
            ),
            (
                repeats,
                "repeated-edges",
                "loops and parallel edges",
                G::Repeats,
                None,
            ),
            (
                any,
                "cactus",
                "small cycles and bridges in a row",
                G::Cactus,
                None,
            ),
            (
                any,
                "sparse-graph",
                "random, with as many edges as vertices",
                G::Sparse,
                None,
            ),
            (
                may_split,
                "no-edges",
                "as few edges as are allowed",
                G::Empty,
                None,
            ),
            (
                any,
                "bipartite",
                "random, without odd cycles",
                G::Bipartite,
                None,
            ),
            (
                has_trees,
                "shallow-tree",
                "a random tree of small depth",
                G::Tree(Shallow),
                None,
            ),
            (
                has_trees,
                "spider",
                "many long paths from the root",
                G::Tree(Spider),
                None,
            ),
        ];
        for (_, name, about, shape, labels) in shapes.into_iter().filter(|shape| shape.0) {
            list.add(Aspect::Graph, name, about, |style| {
                (style.graph, style.labels) = (Some(shape), labels);
                style.positions = (shape == G::Tree(Fork)
                    || shape == G::Tree(Path) && labels != Some(Shuffled))
                .then_some(Wide);
            });
        }
    }

    fn board_families(&self, list: &mut List) {
        use {Placement::*, Terrain::*};
        let is_board = self.vars().any(|var| self.is_board(var));
        let terrains = [
            ("open", "a board without walls", Open, Some(FarApart)),
            (
                "serpentine",
                "one corridor that winds to and fro",
                Serpentine,
                Some(FarApart),
            ),
            (
                "maze",
                "a maze with one route between any two cells",
                Maze,
                Some(FarApart),
            ),
            (
                "light-walls",
                "one cell in ten is a wall",
                Scattered(10),
                None,
            ),
            (
                "spiral",
                "one corridor that winds inwards",
                Spiral,
                Some(FarApart),
            ),
            (
                "some-walls",
                "one cell in four is a wall",
                Scattered(25),
                None,
            ),
            (
                "barriers",
                "straight walls across the board, most with a gap",
                Walls,
                Some(FarApart),
            ),
            (
                "many-walls",
                "four cells in ten are walls",
                Scattered(40),
                None,
            ),
            (
                "maze-with-loops",
                "a maze in which routes compete",
                Loops,
                None,
            ),
            (
                "dense-walls",
                "six cells in ten are walls",
                Scattered(60),
                None,
            ),
            ("full", "a board of walls", Full, None),
            ("checkered", "walls in a regular pattern", Checkered, None),
        ];
        let shown = match self.vars().any(|var| self.model.grid(var).is_some()) {
            true if is_board => terrains.len(),
            true => 3,
            false => 0,
        };
        for (name, about, terrain, placement) in terrains
            .into_iter()
            .skip(usize::from(!is_board))
            .take(shown)
        {
            list.add(Aspect::Board, name, about, |style| {
                (style.terrain, style.placement) = (Some(terrain), placement)
            });
        }
        let placements = [
            ("corners", "rare characters in the corners", Corners),
            (
                "everywhere",
                "rare characters as often as they may occur",
                Everywhere,
            ),
            ("close", "rare characters near each other", Close),
        ];
        for (name, about, placement) in placements {
            if self
                .model
                .totals
                .iter()
                .any(|total| total.counted.is_some())
            {
                list.add(Aspect::Markers, name, about, |style| {
                    style.placement = Some(placement)
                });
            }
        }
    }

    fn text_families(&self, list: &mut List) {
        let strings = self
            .vars()
            .filter(|&var| !self.is_board(var))
            .filter_map(|var| match &self.model.vars[var].kind {
                Kind::Character { alphabet } => Some(alphabet),
                _ => None,
            });
        let Some(alphabet) = strings.max_by_key(|alphabet| alphabet.len()) else {
            return;
        };
        let patterns = [
            (
                "one-different",
                "one letter, but for one place",
                Pattern::OneDifferent,
            ),
            (
                "alternating-letters",
                "two letters in turn",
                Pattern::Alternating,
            ),
            (
                "thue-morse",
                "the Thue-Morse word, which breaks hashes modulo a power of two",
                Pattern::ThueMorse,
            ),
            ("fibonacci", "the Fibonacci word", Pattern::Fibonacci),
            ("periodic", "a short word repeated", Pattern::Periodic),
            ("palindrome", "a random palindrome", Pattern::Palindrome),
            ("two-letters", "two letters at random", Pattern::TwoValues),
            ("runs", "runs of equal letters", Pattern::Runs),
            (
                "copied-text",
                "each string is nearly a part of the one before",
                Pattern::Repeated,
            ),
            (
                "brackets",
                "balanced, if the alphabet lists each bracket before its partner",
                Pattern::Brackets,
            ),
            ("abacaba", "palindromes within palindromes", Pattern::Ruler),
            (
                "sorted-letters",
                "letters in the order of the alphabet",
                Pattern::Sorted,
            ),
            ("one-letter", "any one letter", Pattern::Equal),
        ];
        for (name, about, pattern) in patterns {
            list.add(Aspect::Text, name, about, |style| {
                style.text = Some(pattern)
            });
        }
        let (is_wide, has_space) = (alphabet.len() > 4, alphabet.contains(&b' '));
        let letters = [
            (
                is_wide,
                "one-class",
                "only lower case, only digits, and so on",
                Letters::OneClass,
            ),
            (
                is_wide,
                "class-ends",
                "the first and last characters of each class",
                Letters::ClassEnds,
            ),
            (
                has_space,
                "words",
                "words with single spaces",
                Letters::Words,
            ),
            (
                has_space,
                "spaces",
                "spaces at the ends, and several in a row",
                Letters::Spaces,
            ),
        ];
        for (_, name, about, letters) in letters.into_iter().filter(|letters| letters.0) {
            list.add(Aspect::Text, name, about, |style| {
                (style.letters, style.text) = (Some(letters), Some(Pattern::Random))
            });
        }
    }

    fn query_families(&self, list: &mut List) {
        use Positions::*;
        let is_query = |var: VarId| {
            let own = &self.model.vars[var];
            let is_single = own.scope == FILE
                || self
                    .roles
                    .cases
                    .is_some_and(|(cases, _)| cases == own.scope);
            !is_single
                && own.collection.is_none()
                && !self
                    .model
                    .graphs
                    .iter()
                    .any(|graph| graph.ends.contains(&var))
        };
        let any = !self.roles.pairs.is_empty()
            || self
                .vars()
                .any(|var| is_query(var) && self.roles.bounded_by[var].is_some());
        let free =
            self.roles.pairs.iter().any(|pair| pair.gap.is_none()) && self.model.graphs.is_empty();
        let shapes = [
            (
                any,
                "far-ends",
                "queries between places near the two ends",
                Wide,
                None,
            ),
            (
                any,
                "chain",
                "each place with the next, then the two ends",
                Chain,
                Some(false),
            ),
            (
                free,
                "chain-backwards",
                "each place with the one before, then the two ends",
                Chain,
                Some(true),
            ),
            (
                any,
                "whole-range",
                "every query spans everything",
                Whole,
                None,
            ),
            (
                free,
                "fan",
                "the first place with each other",
                Fan,
                Some(false),
            ),
            (
                free,
                "fan-backwards",
                "each place with the first",
                Fan,
                Some(true),
            ),
            (
                any,
                "range-ends",
                "prefixes, suffixes and single places",
                Ends,
                None,
            ),
            (
                any,
                "short-ranges",
                "queries between near places",
                Short,
                None,
            ),
            (free, "merges", "equal blocks joined in pairs", Merges, None),
            (
                any,
                "nested-ranges",
                "each range lies within the one before",
                Nested,
                None,
            ),
        ];
        for (_, name, about, positions, mirrored) in shapes.into_iter().filter(|shape| shape.0) {
            list.add(Aspect::Queries, name, about, |style| {
                (style.positions, style.mirrored) = (Some(positions), mirrored);
                style.mix = matches!(positions, Chain | Merges).then_some(Mix::Phases);
            });
        }
        let kinds = self.model.vars.iter().filter_map(|var| match var.kind {
            Kind::Choice { lines } => Some(lines),
            _ => None,
        });
        if let Some(kinds) = kinds.max().filter(|&kinds| kinds > 1) {
            list.add(
                Aspect::Mix,
                "phases",
                "all queries of the first kind, then of the next",
                |style| style.mix = Some(Mix::Phases),
            );
            for kind in 0..kinds.min(6) {
                list.add(
                    Aspect::Mix,
                    &format!("mostly-kind-{}", kind + 1),
                    "nearly all queries are of this line of the `either`",
                    |style| {
                        (style.mix, style.positions) = (Some(Mix::Mostly(kind)), Some(Wide));
                    },
                );
            }
            list.add(
                Aspect::Mix,
                "kinds-in-turn",
                "the kinds of query take turns",
                |style| style.mix = Some(Mix::Alternating),
            );
            list.add(
                Aspect::Mix,
                "phases-reversed",
                "the last kind of query comes first",
                |style| style.mix = Some(Mix::PhasesReversed),
            );
            list.add(
                Aspect::Mix,
                "first-kind-ahead",
                "the first kind of query is never outnumbered",
                |style| style.mix = Some(Mix::FirstAhead),
            );
        }
    }

    fn number_families(&self, list: &mut List) {
        use Pattern::*;
        let is_free = |&var: &VarId| {
            matches!(self.model.vars[var].kind, Kind::Integer | Kind::Real { .. })
                && !self.is_board(var)
                && !self.roles.sizes.contains(&var)
                && !self.roles.parents.contains(&var)
                && !self.roles.pairs.iter().any(|pair| pair.vars.contains(&var))
                && !self
                    .model
                    .graphs
                    .iter()
                    .any(|graph| graph.ends.contains(&var))
        };
        let free: Vec<_> = self.vars().filter(is_free).collect();
        let (any, lists) = (
            !free.is_empty(),
            free.iter().any(|&var| self.model.vars[var].scope != FILE),
        );
        let wide = free
            .iter()
            .any(|&var| self.finite.vars[var].width() > 10_000);
        let signed = free.iter().any(|&var| self.finite.vars[var].lo < 0);
        let patterns = [
            (lists, "sorted", "ascending values", Sorted),
            (lists, "reversed", "descending values", Reversed),
            (
                any,
                "near-greatest",
                "values just under their bound",
                NearGreatest,
            ),
            (
                lists && wide,
                "hash-collisions",
                "keys that collide in C++'s unordered containers",
                LibstdcxxCollisions,
            ),
            (
                any,
                "extremes",
                "each value is its least or its greatest",
                Extremes,
            ),
            (lists, "organ-pipe", "rising, then falling", OrganPipe),
            (
                wide,
                "hard-to-factor",
                "large primes, their products, and numbers with many divisors",
                HardToFactor,
            ),
            (lists, "sparse", "zeros with a few other values", Sparse),
            (lists, "few-values", "each value occurs often", FewValues),
            (
                lists && wide,
                "python-collisions",
                "keys that collide in Python's dict and set",
                PythonCollisions,
            ),
            (
                lists,
                "middle-pivot",
                "the worst order for quicksort on the middle element",
                MiddlePivotKiller,
            ),
            (
                any,
                "edge-values",
                "bounds, 0, ±1, powers of two and their neighbours",
                EdgeValues,
            ),
            (lists, "two-values", "two values at random", TwoValues),
            (lists, "all-equal", "one value throughout", Equal),
            (
                lists,
                "median-of-three",
                "the worst order for quicksort on a median of three",
                MedianOfThreeKiller,
            ),
            (
                lists,
                "rotated",
                "sorted and then rotated; as a permutation, long cycles",
                Rotated,
            ),
            (signed, "negative", "only negative values", Negative),
            (lists, "consecutive", "1, 2, 3 and so on", Consecutive),
            (
                lists && wide,
                "low-bits-equal",
                "multiples of a power of two",
                LowBitsEqual,
            ),
            (lists, "zigzag", "low and high values in turn", Zigzag),
            (
                lists,
                "nearly-sorted",
                "sorted but for a few swaps",
                NearlySorted,
            ),
            (
                any,
                "magnitudes",
                "values of every number of digits",
                Magnitudes,
            ),
            (
                any,
                "ties",
                "values that occurred earlier in the input, or nearly",
                Repeated,
            ),
            (lists, "valley", "falling, then rising", Valley),
            (
                lists,
                "alternating",
                "the greatest and least value in turn",
                Alternating,
            ),
            (lists, "mirrored", "the same from both ends", Palindrome),
            (
                lists,
                "one-greatest",
                "the least value, but for one place",
                OneDifferent,
            ),
            (
                any,
                "digit-patterns",
                "palindromes, repeated digits and round numbers",
                Digits,
            ),
        ];
        for (_, name, about, pattern) in patterns.into_iter().filter(|pattern| pattern.0) {
            list.add(Aspect::Numbers, name, about, |style| {
                style.numbers = Some(pattern)
            });
        }
    }

    fn size_families(&self, list: &mut List) {
        if self.roles.cases.is_some() {
            let divisions = [
                (
                    "many-cases",
                    "as many cases as are allowed, of all sizes",
                    Cases::Varied,
                ),
                (
                    "large-then-small",
                    "a large case before small ones, to show state that is left over",
                    Cases::LargeFirst,
                ),
                (
                    "most-cases",
                    "as many cases as are allowed, as large as that allows",
                    Cases::Most,
                ),
                ("one-case", "one case of the greatest size", Cases::One),
                (
                    "small-then-large",
                    "small cases before a large one",
                    Cases::LargeLast,
                ),
            ];
            for (name, about, cases) in divisions {
                list.add(Aspect::Sizes, name, about, |style| {
                    style.cases = Some(cases)
                });
            }
        }
        let sizes = self.case_sizes();
        for (number, &var) in sizes
            .iter()
            .enumerate()
            .take(if sizes.len() > 1 { 4 } else { 0 })
        {
            let own = &self.model.vars[var].name;
            let name = if own.is_empty() {
                format!("count-{number}")
            } else {
                own.replace('(', "-").replace(')', "")
            };
            list.add(
                Aspect::Sizes,
                &format!("only-{name}"),
                "this size is greatest, and the others least",
                |style| style.sizes = Sizes::Only(number),
            );
            list.add(
                Aspect::Sizes,
                &format!("greatest-{name}"),
                "this size is greatest, and the others as great as that allows",
                |style| {
                    style.sizes = Sizes::First(number);
                },
            );
        }
        if !sizes.is_empty() {
            list.add(
                Aspect::Sizes,
                "odd-sizes",
                "sizes a little under their bounds",
                |style| style.sizes = Sizes::NearGreatest,
            );
        }
    }
}
