//! Reads inputs whose white space is not quite as the spec says.

use crate::infer::text;
use crate::{Input, Spec};

impl Spec {
    /// Like [`Self::read_layout`], but forgives extra spaces, blank lines and a missing final newline.
    pub fn read_loosely(&self, text: &[u8]) -> Option<Input> {
        self.read_layout(text).ok().or_else(|| {
            let lines = text::lines(text);
            let tidy: Vec<_> = lines.iter().map(|line| line.tokens.join(&b' ')).collect();
            let used = tidy
                .iter()
                .rposition(|line| !line.is_empty())
                .map_or(0, |last| last + 1);
            let joined = |lines: &mut dyn Iterator<Item = &[u8]>| {
                lines
                    .flat_map(|line| [line, b"\n"])
                    .flatten()
                    .copied()
                    .collect::<Vec<_>>()
            };
            // A file may have dropped the empty lines that stand for empty lists at its end.
            let padded = |blank| {
                joined(
                    &mut tidy[..used]
                        .iter()
                        .map(Vec::as_slice)
                        .chain(std::iter::repeat_n(&b""[..], blank)),
                )
            };
            let others = [
                joined(&mut lines.iter().map(|line| line.raw)),
                joined(
                    &mut tidy
                        .iter()
                        .map(Vec::as_slice)
                        .filter(|line| !line.is_empty()),
                ),
            ];
            (0..3)
                .map(padded)
                .chain(others)
                .find_map(|text| self.read_layout(&text).ok())
        })
    }

    /// `3 × 4 grid`, for an input that holds exactly one grid.
    pub fn describe(&self, text: &[u8]) -> Option<String> {
        let input = self.read_loosely(text)?;
        let mut grids = (0..self.model.vars.len()).filter_map(|var| self.model.grid(var));
        let [rows, cells] = grids
            .next()
            .filter(|[rows, _]| grids.next().is_none() && input.ends[*rows].len() == 1)?;
        let height = input.row_count(rows);
        Some(format!(
            "{height} × {} grid",
            input.row_count(cells).checked_div(height)?
        ))
    }
}
