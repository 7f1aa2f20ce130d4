//! The families of queries and ranges.

use super::{Aspect, List};
use crate::Spec;
use crate::model::{FILE, Kind, VarId};
use crate::shapes::queries::{Mix, Positions};

impl Spec {
    pub(super) fn query_families(&self, list: &mut List) {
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
}
