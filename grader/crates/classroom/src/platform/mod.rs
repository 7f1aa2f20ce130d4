//! The course platforms: how each names the files of its download, and what it takes back.
//!
//! To add one, write a module with a [`Platform`] and add it to the list below.

mod autolab;
mod blackboard;
mod brightspace;
mod canvas;
mod detect;
mod gradescope;
mod ilias;
mod layout;
mod moodle;
pub(crate) mod plain;
mod reading;
mod sakai;
mod vpl;

use std::collections::HashSet;

use salto_model::class::ClassWarning;

use crate::intake::Item;
use crate::time::Moment;
pub(crate) use detect::{is_platform_name, is_platform_path, sort};
pub use layout::{Layout, LayoutError};
pub(crate) use reading::Sorted;

/// The platform that explains most of a download is chosen. Of two equals, the earlier wins.
pub(crate) static PLATFORMS: &[&Platform] = &[
    &moodle::PLATFORM,
    &blackboard::PLATFORM,
    &brightspace::PLATFORM,
    &autolab::PLATFORM,
    &gradescope::PLATFORM,
    &sakai::PLATFORM,
    &vpl::PLATFORM,
    &ilias::PLATFORM,
    &canvas::PLATFORM,
];

/// A course platform.
#[derive(Debug)]
pub(crate) struct Platform {
    /// For messages: `a Moodle download`.
    pub description: &'static str,
    /// Regular expressions for a whole path, in the order of trying. A folder's path ends in `/`.
    /// The named groups fill the fields of a [`Claim`].
    pub patterns: &'static [&'static str],
    /// How many folders may stand above a path that matches, besides one named for a problem.
    pub max_depth: usize,
    /// The endings of the files that the platform adds for the teacher.
    pub own_files: &'static [&'static str],
    /// Corrects the claims with what only the whole download shows. It removes them all if the
    /// download is not this platform's.
    pub refine: fn(&mut Vec<Claim>, &mut Context),
    /// The path in the feedback zip that the platform delivers to the claim's student. `None` for a
    /// platform that takes no such zip.
    pub feedback_path: Option<fn(&Claim) -> Option<String>>,
    /// How the marks and the feedback go back, for the closing message.
    pub upload_steps: &'static [&'static str],
    pub gradebook: Gradebook,
}

/// How a platform exports its list of students.
#[derive(Debug)]
pub(crate) struct Gradebook {
    /// Whether a column, given by its index, header and cells, is the one with the download's ids.
    pub is_id_column: fn(usize, &str, &[&str]) -> bool,
    /// The id in a cell that has more than the id.
    pub id_in: fn(&str) -> Option<&str>,
    /// Whether every id is a number, so that a row without a digit is no student's.
    pub numeric_ids: bool,
    /// Whether an id may equal somebody else's on a roster, so that the names must agree as well.
    pub check_names: bool,
    /// For a platform that lists a team's work under the team's name: that name as the download
    /// spells it.
    pub team_name: Option<fn(&str) -> String>,
    /// Whether the export is for one assignment, with a column of grades and then one of maxima.
    pub is_worksheet: bool,
    /// A regular expression for the header of an assignment's column, with the group `title`.
    pub mark_header: Option<&'static str>,
    /// The name under which the filled-in export belongs in the top folder of the feedback zip.
    pub name_in_zip: Option<&'static str>,
    /// What its export has in place of a mark for a student who is excused.
    pub excused: Option<&'static str>,
    /// Whether it takes comments for HTML.
    pub html_comments: bool,
    /// The name of a file for the teacher's comment, beside the folder for a student's feedback.
    pub comment_file: Option<&'static str>,
    /// Whether a group's work comes under the group's name and the id of just one member.
    pub names_one_member: bool,
    /// What to do if a roster has none of the download's ids.
    pub advice: &'static str,
}

impl Platform {
    const DEFAULT: Self = Self {
        description: "a file or folder per student",
        patterns: &[],
        max_depth: 0,
        own_files: &[],
        refine: |_, _| {},
        feedback_path: None,
        upload_steps: &[],
        gradebook: Gradebook::DEFAULT,
    };
}

impl Gradebook {
    const DEFAULT: Self = Self {
        is_id_column: |_, _, _| false,
        id_in: |_| None,
        numeric_ids: false,
        check_names: false,
        team_name: None,
        is_worksheet: false,
        mark_header: None,
        name_in_zip: None,
        excused: None,
        html_comments: false,
        comment_file: None,
        names_one_member: false,
        advice: "Check that it is this class's roster",
    };
}

/// What the path of one entry of a download says about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    /// The entry's index in the download.
    pub item: usize,
    /// The folders above the part of the path that matched.
    pub folders: Vec<String>,
    /// The first name in the part that matched.
    pub entry: String,
    /// The groups `id` and `name`. Each stands in for the other if that is empty.
    pub id: String,
    pub name: String,
    /// The group `alias`: other ids under which a roster may list the student.
    pub aliases: Vec<String>,
    /// The group `file`: the path that the student gave it. `None` if it is not the student's work.
    pub file: Option<String>,
    /// The group `problem`: the name of the problem that the file is for.
    pub problem: String,
    /// The group `attempt`: a number, or a time that starts with the year.
    pub attempt: String,
    /// The group `version`: a number for the file, which grows with time.
    pub version: Option<u64>,
    /// Whether the group `late` matched.
    pub late: bool,
    /// When it was handed in, if something else than `attempt` says.
    pub time: Option<Moment>,
    /// Equal for students who handed in their work together.
    pub team: Option<String>,
    /// The name of the folder in which the platform expects feedback, where that is translated.
    pub feedback_folder: Option<String>,
    /// The assignment's title.
    pub title: Option<String>,
}

/// What a platform may use to correct its claims.
pub(crate) struct Context<'a> {
    pub items: &'a [Item],
    /// The name of the folder or archive that holds the items.
    pub root: &'a str,
    /// The ids and logins on the roster, if there is one.
    pub roster_ids: &'a HashSet<String>,
    pub warnings: Vec<ClassWarning>,
}

impl Claim {
    /// The name of the folder that holds the student's entry.
    fn parent<'a>(&'a self, context: &Context<'a>) -> &'a str {
        self.folders.last().map_or(context.root, String::as_str)
    }
}

/// How many different values `key` has among `claims`.
fn distinct<'a, T: Eq + std::hash::Hash>(
    claims: &'a [Claim],
    key: impl Fn(&'a Claim) -> T,
) -> usize {
    claims.iter().map(key).collect::<HashSet<T>>().len()
}
