//! A row for each unit test and each check, with its points and the first line of its message.

use salto_model::{CaseResult, Judgement, Suite};

use super::{one_line, table, verdict};
use crate::points;
use crate::reveal::Reader;

const LONGEST_MESSAGE: usize = 100;

pub(super) fn scored_rows(suite: &Suite, judgement: &Judgement, reader: Reader) -> String {
    let row = |result: &CaseResult| {
        let case = suite
            .cases
            .get(result.index)
            .filter(|case| !case.has_input())?;
        let cause = reader.cause(suite, judgement, result).unwrap_or_default();
        let message = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        let message = match message.char_indices().nth(LONGEST_MESSAGE) {
            Some((end, _)) => format!("{}…", &message[..end]),
            None => message,
        };
        let name = reader.case_name(suite, judgement, result.index);
        Some(vec![
            one_line(&name),
            verdict(result.verdict),
            points(Some(result.score), case.score.maximum()),
            one_line(&message),
        ])
    };
    let rows: Vec<_> = judgement.cases.iter().filter_map(row).collect();
    match rows.is_empty() {
        true => String::new(),
        false => table(&["test", "verdict", "points", ""], rows, usize::MAX) + "\n",
    }
}
