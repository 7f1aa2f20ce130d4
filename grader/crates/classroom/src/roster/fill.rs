//! Writing the marks and the comments into a roster.

use std::collections::BTreeMap;

use salto_model::class::{Concern, FilledRoster, RosterMark, Student, mark};

use super::headers::{self, Heading};
use super::marks::MarkColumn;
use super::status::Status;
use super::{Member, Roster};
use crate::comment;

impl Roster {
    /// The roster with its marks and comments. `students` starts with one for each upload. Each
    /// learns their mark on the roster's scale, and gets a concern if it replaces another or is
    /// withheld. `maxima` has each problem's full score. A student with no mark keeps their cell.
    pub fn fill(&self, students: &mut [Student], maxima: &[Option<f64>]) -> FilledRoster {
        let mut cells = BTreeMap::new();
        for target in &self.mark_columns {
            if target.column >= self.table.sheet.width {
                let header = self.table.header.map(|header| (header, "total"));
                let rows = self.members.iter().map(|member| (member.row, ""));
                let new = header.into_iter().chain(rows);
                cells.extend(new.map(|(row, text)| ((row, target.column), text.to_owned())));
            }
        }
        let comment_column = self.comment_column();
        for member in &self.members {
            let Some(student) = member.student().map(|index| &mut students[index]) else {
                continue;
            };
            for target in &self.mark_columns {
                let cell = self.mark_cell(member, student, target, maxima);
                cells.extend(cell.map(|text| ((member.row, target.column), text)));
            }
            if let Some(column) = comment_column {
                let cell = self.comment_cell(member, student, column);
                cells.extend(cell.map(|text| ((member.row, column), text)));
            }
        }
        let mut feedback_paths = students
            .iter()
            .filter_map(|student| student.feedback_path.as_ref()?.split_once('/'));
        let columns = self.mark_columns.iter().map(|column| self.describe(column));
        let name_in_zip = (self.gradebook.name_in_zip).filter(|_| self.table.is_platforms);
        FilledRoster {
            bytes: self.table.sheet.with(&cells),
            columns: columns.collect::<Vec<_>>().join("; "),
            path_in_zip: name_in_zip
                .and_then(|name| Some(format!("{}/{name}", feedback_paths.next()?.0))),
        }
    }

    /// What a member's cell for a mark becomes; `None` leaves it as it is.
    fn mark_cell(
        &self,
        member: &Member,
        student: &mut Student,
        target: &MarkColumn,
        maxima: &[Option<f64>],
    ) -> Option<String> {
        let old = self.table.sheet.rows[member.row].get(target.column);
        let holds_mark = || !["", "-"].contains(&old) && !Status::read(old).submitted;
        let was_excused = old.eq_ignore_ascii_case("EX");
        let (new, is_same) = if student.marking.excused {
            let word = self.gradebook.excused.filter(|_| self.table.is_platforms);
            if word.is_none() && !was_excused && holds_mark() {
                let (row, old) = (member.roster_row(), old.to_owned());
                student
                    .concerns
                    .push(Concern::ExcusedButMarked { row, old });
            }
            (word?.to_owned(), was_excused)
        } else {
            let found = scaled(student, target, maxima)?;
            if was_excused {
                student.concerns.push(Concern::Excused(member.roster_row()));
                return None;
            }
            let is_by_hand = student.marking.adjust.or(student.marking.total).is_some();
            let shared = Concern::SharedAmongColumns;
            if is_by_hand && target.problem.is_some() && !student.concerns.contains(&shared) {
                student.concerns.push(shared);
            }
            let value = mark(found.value);
            if !student.marking.roster_marks.contains(&found) {
                student.marking.roster_marks.push(found);
            }
            let is_same = headers::number(old).is_some_and(|(old, _)| mark(old) == value);
            (
                value.replace('.', if target.comma { "," } else { "." }),
                is_same,
            )
        };
        if !is_same && holds_mark() {
            student.concerns.push(Concern::Replaced {
                row: member.roster_row(),
                old: old.to_owned(),
                new: new.clone(),
            });
        }
        Some(new)
    }

    fn comment_cell(
        &self,
        member: &Member,
        student: &mut Student,
        column: usize,
    ) -> Option<String> {
        let is_html = self.gradebook.html_comments && self.table.is_platforms;
        let new = comment::as_cell(student.marking.comment.as_ref()?, is_html);
        let old = self.table.sheet.rows[member.row].get(column);
        if !old.is_empty() && old != new {
            let (row, old) = (member.roster_row(), old.chars().take(200).collect());
            student.concerns.push(Concern::CommentReplaced { row, old });
        }
        Some(new)
    }

    /// In an export of several assignments, a column for comments belongs to the one before it.
    fn comment_column(&self) -> Option<usize> {
        const IN_WORKSHEETS: [&str; 7] = [
            "feedback",
            "comment",
            "coment",
            "отзыв",
            "피드백",
            "评语",
            "コメント",
        ];
        let (table, marks) = (&self.table, self.mark_columns.first()?.column);
        let is_assignment = |column| headers::assignment_in(table.header_of(column)).is_some();
        let is_for_comments = |&column: &usize| {
            let header = table.header_of(column).to_lowercase();
            let is_free = self.mark_columns.iter().all(|own| own.column != column);
            let has_word = || IN_WORKSHEETS.iter().any(|word| header.contains(word));
            is_free
                && (table.heading_of(column) == Some(Heading::Comment)
                    || table.is_worksheet && column > marks && has_word())
        };
        let is_one_of_several = is_assignment(marks) && !table.is_worksheet;
        let after = (marks + 1..table.sheet.width)
            .take_while(|&column| !(is_one_of_several && is_assignment(column)));
        let before = (0..marks.min(table.sheet.width)).filter(|_| !is_one_of_several);
        after.chain(before).find(is_for_comments)
    }

    fn describe(&self, target: &MarkColumn) -> String {
        let column = match self.table.header_of(target.column) {
            "" if target.column >= self.table.sheet.width => "a new column".to_owned(),
            "" => format!("column {}", target.column + 1),
            header => format!("\"{header}\""),
        };
        match target.maximum {
            Some(maximum) => format!("{column}, out of {}", mark(maximum)),
            None => format!("{column}, not scaled"),
        }
    }
}

/// A student's mark for `target`, on its scale.
fn scaled(student: &Student, target: &MarkColumn, maxima: &[Option<f64>]) -> Option<RosterMark> {
    let (score, full, weight) = match target.problem {
        Some(problem) => (
            student.part_of_total(problem, maxima)?,
            maxima[problem],
            student.entries[problem].weight,
        ),
        None => {
            let weighted = maxima.iter().zip(&student.entries);
            let weighted = weighted.map(|(maximum, entry)| Some((*maximum)? * entry.weight));
            (student.total()?, weighted.sum(), 1.0)
        }
    };
    let value = match (target.maximum, full) {
        // Rounding must not carry a mark past the maximum, or the platform skips it.
        (Some(maximum), Some(full)) if full > 0.0 => {
            (score / full * maximum).min((maximum * 100.0 + 1e-6).floor() / 100.0)
        }
        _ => score * weight,
    };
    Some(RosterMark {
        problem: target.problem,
        value,
        maximum: target.maximum,
    })
}
