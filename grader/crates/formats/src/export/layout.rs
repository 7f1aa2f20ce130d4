//! A problem's groups as the folders of `data/`, whose top holds only `sample` and `secret`.

use salto_model::{Aggregation, Case, CaseScore, Group, Member, Suite};

use super::{Export, file_name};
use crate::error::Result;

pub(super) struct Layout {
    pub data: Folder,
    pub scoring: bool,
    /// The source's groups say whether a partial score is AC, and their rules are kept.
    pub has_legacy_verdicts: bool,
}

pub(super) struct Folder {
    /// Within `data/`.
    pub path: String,
    /// Its rules. The members are `cases` and `folders`.
    pub group: Group,
    /// Each with its file name.
    pub cases: Vec<(String, usize)>,
    pub folders: Vec<Folder>,
}

impl Folder {
    fn flat(
        path: &str,
        group: &Group,
        suite: &Suite,
        cases: impl IntoIterator<Item = usize>,
    ) -> Self {
        let prefix = format!("{}/", group.name);
        let name = |index: usize| {
            let name = &suite.cases[index].name;
            (file_name(name.strip_prefix(&prefix).unwrap_or(name)), index)
        };
        let cases = cases.into_iter().map(name).collect();
        Self {
            path: path.into(),
            group: Group {
                members: Vec::new(),
                ..group.clone()
            },
            cases,
            folders: Vec::new(),
        }
    }

    /// A group that came from a folder of the same name.
    fn from_folder_group(path: &str, group: &Group, suite: &Suite) -> Self {
        let inner = |inner: &Group| {
            let path: Vec<_> = inner.name.split('/').map(file_name).collect();
            Self::from_folder_group(&path.join("/"), inner, suite)
        };
        Self {
            folders: group.children().map(inner).collect(),
            ..Self::flat(path, group, suite, group.own_cases())
        }
    }

    /// Itself and all below it.
    pub fn all(&self) -> Vec<&Self> {
        [self]
            .into_iter()
            .chain(self.folders.iter().flat_map(Self::all))
            .collect()
    }

    /// Where the source's group `name` went.
    pub fn path_of(&self, name: &str) -> Option<&str> {
        self.all()
            .into_iter()
            .find(|folder| folder.group.name == name)
            .map(|folder| folder.path.as_str())
    }

    pub fn is_sample(&self) -> bool {
        self.path.starts_with("sample")
    }
}

pub(super) fn arrange(export: &Export) -> Result<Layout> {
    let suite = &export.problem.suite;
    let scoring = !matches!(suite.root.aggregation, Aggregation::AllOrNothing);
    if export.source.is_icpc() {
        let root = suite
            .root
            .children()
            .find(|group| group.name == "data")
            .unwrap_or(&suite.root);
        let data = Folder::from_folder_group("", root, suite);
        if !data.folders.iter().any(|folder| folder.path == "secret") {
            return Err(export.refuse("a problem with no secret cases"));
        }
        return Ok(Layout {
            data,
            scoring,
            has_legacy_verdicts: suite.root.zero_unless_accepted,
        });
    }

    let (samples, secret): (Vec<_>, Vec<_>) =
        (0..suite.cases.len()).partition(|index| suite.cases[*index].sample);
    let root = &suite.root;

    let is_mixed = |group: &&Group| {
        matches!(group.aggregation, Aggregation::Sum) && !group.children().all(is_plain_sum)
    };
    if let Some(group) = root.children().find(is_mixed).filter(|_| scoring) {
        return Err(export.refuse(format!("the scored groups within {}", group.name)));
    }
    let secret = if !scoring {
        let cases = if secret.is_empty() {
            samples.clone()
        } else {
            secret
        };
        Folder::flat("secret", root, suite, cases)
    } else if is_even_sum(root, suite) || root.children().next().is_none() {
        Folder::flat(
            "secret",
            root,
            suite,
            without_unscored_samples(root.cases(), suite),
        )
    } else {
        Folder {
            folders: scored_folders(suite),
            ..Folder::flat("secret", root, suite, [])
        }
    };
    let sample = Folder::flat(
        "sample",
        &Group::new("sample/", Vec::new(), Aggregation::AllOrNothing, Some(0.0)),
        suite,
        samples,
    );
    let folders = [sample, secret]
        .into_iter()
        .filter(|folder| !folder.is_sample() || !folder.cases.is_empty())
        .collect();
    let top = Group::new("", Vec::new(), root.aggregation.clone(), root.max_score);
    Ok(Layout {
        data: Folder {
            folders,
            ..Folder::flat("", &top, suite, [])
        },
        scoring,
        has_legacy_verdicts: false,
    })
}

fn without_unscored_samples(mut cases: Vec<usize>, suite: &Suite) -> Vec<usize> {
    let is_unscored = |case: &Case| case.sample && case.score == CaseScore::UpTo { max: 0.0 };
    cases.retain(|index| !is_unscored(&suite.cases[*index]));
    cases
}

/// A numbered folder for each group of the root, and one for the cases that are in no group.
fn scored_folders(suite: &Suite) -> Vec<Folder> {
    let loose = without_unscored_samples(suite.root.own_cases().collect(), suite);
    let worth = |index: &usize| match suite.cases[*index].score {
        CaseScore::UpTo { max } => max,
        _ => 0.0,
    };
    let total = loose.iter().map(worth).sum();
    let members = loose.into_iter().map(Member::Case).collect();
    let rest = Group::new("others", members, Aggregation::Sum, Some(total));
    let has_secret_case =
        |group: &Group| (group.cases().iter()).any(|index| !suite.cases[*index].sample);
    let is_needed =
        |group: &&Group| !group.members.is_empty() && (group.counted || has_secret_case(group));
    let groups = Vec::from_iter(suite.root.children().chain([&rest]).filter(is_needed));
    let width = groups.len().to_string().len();
    let folder = |(number, group): (usize, &Group)| {
        let path = format!("secret/{number:0width$}-{}", file_name(&group.name));
        Folder::flat(&path, group, suite, group.cases())
    };
    (1..).zip(groups).map(folder).collect()
}

/// Whether every case below it adds the same to the score, as in a plain folder.
fn is_even_sum(group: &Group, suite: &Suite) -> bool {
    let even = group
        .cases()
        .windows(2)
        .all(|pair| suite.cases[pair[0]].score == suite.cases[pair[1]].score);
    even && is_plain_sum(group)
}

/// Whether its score is the sum of those of all the cases below it.
fn is_plain_sum(group: &Group) -> bool {
    matches!(group.aggregation, Aggregation::Sum)
        && group.requires.is_empty()
        && group.children().all(is_plain_sum)
}
