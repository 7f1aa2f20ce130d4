//! What the teacher should know before handing out marks. None of it is for students.

use derive_more::Display;

use crate::{ShortList, Verdict};

/// A sign that a problem's tests, its settings or the machine are at fault.
#[derive(Clone, Debug, PartialEq, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum SetupWarning {
    #[display("{problem}: the reference solution {name} does not get full marks: {outcome}")]
    ReferenceFails {
        problem: String,
        name: String,
        outcome: String,
    },
    /// `language` is given if only the programs in that language were counted.
    #[display(
        "{problem}: {failed} of {judged} programs{} fail in the same way ({}): {message}",
        language.as_ref().map(|language| format!(" in {language}")).unwrap_or_default(),
        verdict.words()
    )]
    SharedFailure {
        problem: String,
        language: Option<String>,
        failed: usize,
        judged: usize,
        verdict: Verdict,
        message: String,
    },
}

/// A remark on the download or the roster as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ClassWarning {
    #[display("left out, as no student's: {_0}")]
    StrayFiles(ShortList),
    #[display("left out, as hidden or backup files: {_0}")]
    HiddenFiles(ShortList),
    #[display("read as sections of the class: {_0}")]
    Sections(ShortList),
    #[display("not named like the rest of the download, so each is read as a student: {_0}")]
    AddedByHand(ShortList),
    #[display(
        "the name {file} can be split in more than one way; it was read as the work of id {id}"
    )]
    AmbiguousName { file: String, id: String },
    #[display(
        "of each student's folders, only \"{_0}\" was graded; check that it holds their work"
    )]
    GuessedWorkFolder(String),
    #[display("{file} cannot be read ({cause}), so the students are known only by their folders")]
    UnreadableMetadata { file: String, cause: String },
    #[display(
        "{_0} was read as one student with several programs; if it is the class, give that folder to --submissions, or describe its names with --layout"
    )]
    OnlyOneStudent(String),
    #[display(
        "neither the download, the roster nor a commit says when these were handed in, so only the platform's word makes them late, and no penalty by the day applies: {_0}"
    )]
    UnknownTimes(ShortList),
    #[display("the roster's time \"{_0}\" cannot be read; write such times as 2026-01-31 17:00")]
    UnreadableTime(String),
    #[display("the policy names `{_0}`, whom the class lacks, so what it says of them is not used")]
    UnknownStudent(String),
    #[display("the policy has a weight for `{name}`, which is not graded here; {advice}")]
    UnknownProblem { name: String, advice: String },
    #[display(
        "several of the team {_0} handed in work, so each keeps their own, and the others get none"
    )]
    TeamWithSeveralUploads(ShortList),
    #[display(
        "{_0}: the download names only one member of a group, so the others count as missing; list them under `teams` in a --policy"
    )]
    UnlistedTeams(ShortList),
    #[display(
        "the roster has no maximum for {_0}, so its marks are not scaled; --roster-max gives one"
    )]
    NoMaximum(String),
    #[display("the roster has no student's id on line {_0}; left as it is")]
    RowsWithoutId(ShortList<usize>),
    #[display("the reference solution {name} was not checked: {cause}")]
    ReferenceUnchecked { name: String, cause: String },
}

/// A student on the roster, as messages name them.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{name} (roster line {line})")]
pub struct RosterRow {
    /// The name, or the id if the roster has no names.
    pub name: String,
    /// The line in the file, from 1.
    pub line: usize,
}

/// A reason to look at one student's mark.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Concern {
    #[display("not on the roster, so the mark is in grades.csv only")]
    NotOnRoster,
    #[display(
        "the mark is withheld from the roster: this upload fits {_0}, but so does another upload or person"
    )]
    UnclearMatch(ShortList<RosterRow>),
    #[display(
        "the mark is withheld from the roster, where this id is {_0}. If they are one person, name the column of ids with --roster-id"
    )]
    OtherNameWithheld(RosterRow),
    #[display("on the roster this id is {_0}; check the mark")]
    OtherName(RosterRow),
    #[display("the mark of {row} is replaced: {old} becomes {new}")]
    Replaced {
        row: RosterRow,
        old: String,
        new: String,
    },
    #[display("{_0} is excused, so the mark is withheld from the roster")]
    Excused(RosterRow),
    #[display("the grade of {_0} is locked, so the platform will skip the mark")]
    Locked(RosterRow),
    #[display("the work of {_0} is a draft that was not submitted; it was graded all the same")]
    Draft(RosterRow),
    #[display("the roster says that {_0} submitted, but the download has no work of theirs")]
    SubmittedButMissing(RosterRow),
    #[display("lost points with one of several programs; check that {_0} is the one they meant")]
    SeveralPrograms(String),
    #[display("lost points, and an earlier attempt has files that the graded one lacks: {_0}")]
    EarlierFiles(ShortList),
    #[display(
        "how late the work is depends on the deadline's time zone, which is not stated, so the least lateness counts; give `timezone` in the policy, or a zone after the deadline"
    )]
    ZoneUnstated,
    #[display(
        "the platform calls the work late, but its time is unknown, so check the penalty; `adjust` in the policy changes it"
    )]
    LateAtUnknownTime,
    #[display("has a late penalty, but the roster shows an extension that the policy lacks")]
    ExtensionInRoster,
    #[display("the policy's `adjust` is not used, since there is no mark; `total` gives one")]
    NothingToAdjust,
    #[display("the policy makes the total {total}, which is above the maximum of {maximum}")]
    AboveMaximum { total: String, maximum: String },
    #[display("the roster has a column per problem, so the policy's change is shared among them")]
    SharedAmongColumns,
    #[display("excused by the policy, but {row} keeps the mark {old} on the roster")]
    ExcusedButMarked { row: RosterRow, old: String },
    #[display("the comment of {row} is replaced; it was: {old}")]
    CommentReplaced { row: RosterRow, old: String },
}

/// A row of the roster that was matched to an upload by less than an equal id.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{upload} is taken for {row}: {basis}")]
pub struct LooseMatch {
    /// The upload's id.
    pub upload: String,
    /// The row that got its mark.
    pub row: RosterRow,
    /// What they have in common.
    pub basis: MatchBasis,
}

/// What an upload and a row have in common, from the strongest evidence to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum MatchBasis {
    #[display("the same id, without the text that all uploads share")]
    SharedText,
    #[display("the same id, but for case, spacing or leading zeros")]
    Spelling,
    #[display("the same id, but for the domain of an address")]
    Address,
    #[display("the id is in another column")]
    OtherColumn,
    #[display("the same name")]
    Name,
    #[display("the id or the name is a part of the upload's name")]
    Part,
}
