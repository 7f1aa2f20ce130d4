//! A problem's groups as the folders of `data/`, whose top holds only `sample` and `secret`.

use salto_model::{Aggregation, CaseScore, Group, Member, Suite};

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
    let is_unscored_sample = |index: &usize| {
        suite.cases[*index].sample && suite.cases[*index].score == CaseScore::UpTo { max: 0.0 }
    };
    let summed = |cases: Vec<usize>| {
        cases
            .into_iter()
            .filter(|index| !is_unscored_sample(index))
            .collect::<Vec<_>>()
    };
    let root = &suite.root;
    let is_one_sum = is_even_sum(root, suite);
    let is_mixed = |group: &&Group| {
        matches!(group.aggregation, Aggregation::Sum) && !group.children().all(is_plain_sum)
    };
    if let Some(group) = root.children().find(is_mixed).filter(|_| scoring) {
        return Err(export.refuse(format!("the scored groups within {}", group.name)));
    }
    let secret = if !scoring {
        Folder::flat(
            "secret",
            root,
            suite,
            if secret.is_empty() {
                samples.clone()
            } else {
                secret
            },
        )
    } else if is_one_sum || root.children().next().is_none() {
        Folder::flat("secret", root, suite, summed(root.cases()))
    } else {
        let loose = summed(root.own_cases().collect());
        let worth = loose
            .iter()
            .map(|index| {
                if let CaseScore::UpTo { max } = suite.cases[*index].score {
                    max
                } else {
                    0.0
                }
            })
            .sum();
        let rest = Group::new(
            "others",
            loose.into_iter().map(Member::Case).collect(),
            Aggregation::Sum,
            Some(worth),
        );
        let is_needed = |group: &&Group| {
            !group.members.is_empty()
                && (group.counted
                    || group
                        .cases()
                        .iter()
                        .any(|index| !suite.cases[*index].sample))
        };
        let groups: Vec<_> = root.children().chain([&rest]).filter(is_needed).collect();
        let width = groups.len().to_string().len();
        let folder = |(place, group): (usize, &Group)| {
            Folder::flat(
                &format!("secret/{:0width$}-{}", place + 1, file_name(&group.name)),
                group,
                suite,
                group.cases(),
            )
        };
        Folder {
            folders: groups.into_iter().enumerate().map(folder).collect(),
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
