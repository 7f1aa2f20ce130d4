//! The named shapes of input, and which of them suit a spec.

mod graphs;
mod grids;
mod numbers;
mod queries;
mod strings;

use crate::Spec;
use crate::generate::MOST_CELL_KINDS;
use crate::generate::style::{Cases, Labels, Letters, Sizes, Style};
use crate::model::VarId;
use crate::shapes::graph::GraphShape;
use crate::shapes::grid::Placement;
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

    /// Its families of large inputs, so ordered that the first few shape every part of the input.
    pub fn families_by_priority(&self) -> Vec<&Family> {
        let large = self
            .families
            .iter()
            .filter(|family| family.style.sizes != Sizes::Least);
        let mut ranked: Vec<_> = large
            .clone()
            .enumerate()
            .map(|(index, family)| {
                (
                    large
                        .clone()
                        .take(index)
                        .filter(|earlier| earlier.aspect == family.aspect)
                        .count(),
                    family,
                )
            })
            .collect();
        ranked.sort_by_key(|&(rank, family)| (rank, family.aspect));
        ranked.into_iter().map(|(_, family)| family).collect()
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
