//! The families of grids.

use super::{Aspect, List};
use crate::Spec;
use crate::shapes::grid::{Placement, Terrain};

impl Spec {
    pub(super) fn board_families(&self, list: &mut List) {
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
}
