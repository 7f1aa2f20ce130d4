//! `grades.csv`.

use std::io::{self, Write};

use salto_model::class::{Class, Entry, escape_formula};
use salto_model::{UploadNote, Verdict};

use crate::{mark, visible};

/// With a byte order mark and CRLF, which is what makes Excel read it as UTF-8.
pub(super) fn write(file: &mut impl Write, class: &Class) -> io::Result<()> {
    file.write_all("\u{feff}".as_bytes())?;
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(file);
    let problems = class
        .problems
        .iter()
        .map(|problem| problem.suite.name.as_str());
    csv.write_record(
        ["student", "name"]
            .into_iter()
            .chain(problems)
            .chain(["total", "notes"])
            .map(text),
    )?;
    for student in &class.students {
        let scores = student
            .entries
            .iter()
            .map(Entry::score)
            .chain([student.total()]);
        let mut notes = class.remarks(student, notes);
        notes.splice(..0, student.late.then(|| UploadNote::Late.to_string()));
        notes.extend(crate::sum::remarks(student));
        notes.extend(student.concerns.iter().map(ToString::to_string));
        let cells = [text(&student.id), text(&student.name)]
            .into_iter()
            .chain(scores.map(|score| score.map(mark).unwrap_or_default()));
        csv.write_record(cells.chain([text(&notes.join("; "))]))?;
    }
    csv.flush()
}

fn notes(entry: &Entry) -> Vec<String> {
    let mut notes = Vec::from_iter(entry.why_no_mark());
    if entry.result.iter().any(|own| own.verdict == Verdict::Ce) {
        notes.push(Verdict::Ce.words().to_owned());
    }
    notes.extend(crate::sum::notes(entry));
    notes
}

/// A cell on one line that no spreadsheet takes for a formula, even one that splits it at `;`.
pub(super) fn text(cell: &str) -> String {
    let cell = visible(&cell[..cell.floor_char_boundary(2000)]).replace(['\n', '\t'], " ");
    let parts: Vec<String> = cell.split(';').map(escape_formula).collect();
    parts.join(";")
}
