//! Remarks from reading a student's upload.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::ShortList;
use crate::class::SkippedFile;

/// What was noticed or changed in reading a student's upload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum UploadNote {
    #[display("handed in late")]
    Late,
    #[display("the team's work, handed in by {_0}")]
    FromTeammate(String),
    #[display(
        "attempt {number} of {count} counts ({label}), as the latest{}",
        if number == count { "" } else { " with a program for this problem" }
    )]
    Attempt {
        number: usize,
        count: usize,
        label: String,
    },
    #[display("left out {_0}: only in an earlier attempt")]
    EarlierFiles(ShortList),
    #[display("left out {_0}: a later version was handed in")]
    Superseded(String),
    #[display("renamed {from} to {to}")]
    Renamed { from: String, to: String },
    #[display("skipped {_0}")]
    Skipped(SkippedFile),
    #[display("left out {_0}: no problem is named in it")]
    NamesNoProblem(ShortList),
    #[display("graded {graded} and left out {left_out}")]
    Chosen { graded: String, left_out: ShortList },
    #[display("another of the files handed in may be the program that was meant")]
    OtherCandidates,
    #[display("left out {_0}: there is no room for it")]
    NoRoom(String),
}
