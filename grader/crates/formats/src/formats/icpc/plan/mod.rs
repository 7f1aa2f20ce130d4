//! `generators/generators.yaml`, BAPCtools' plan, and its merging with the stored data.

pub(crate) mod edit;
mod outline;
mod recipe;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::data::{File, Folder, join};
use super::metadata::Metadata;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::settings;
use crate::yaml::Node;
use recipe::{Generators, Recipes};
use salto_model::{Content, Plan, PlannedCase, Problem, Program, Recipe};

/// A plan whose cases are not yet tied to the suite's.
pub(super) struct PendingPlan {
    plan: Plan,
    exists: bool,
    solution: Option<Node>,
    cases: HashMap<String, PendingCase>,
    /// Cases that have no stored answer.
    unanswered: HashSet<String>,
}

struct PendingCase {
    recipe: Recipe,
    answer: Option<Content>,
    solution: Option<Node>,
}

/// Reads the plan, if there is one, and adds to `data` all that it will make.
pub(super) fn read(
    package: &Package,
    metadata: &Metadata,
    data: &mut Folder,
) -> Result<PendingPlan> {
    let path = package.root.join("generators/generators.yaml");
    let yaml = package.yaml(&path)?;
    let outline = outline::read(package, &yaml)?;
    let mut generators = Generators::new(package, &yaml, &metadata.constants);
    let mut pending = PendingPlan {
        plan: Plan {
            lists_every_case: true,
            ..Plan::new(path)
        },
        exists: !yaml.is_null(),
        solution: yaml.get("solution").cloned(),
        cases: HashMap::new(),
        unanswered: HashSet::new(),
    };
    let rewriting = package.options.allow_missing_data;
    let mut files = outline.files;
    let (mut has_stored_answers, mut lost_answer, mut unstored) = (false, None, 0);
    for entry in &outline.cases {
        let Recipes { input, mut given } = recipe::read(package, &mut generators, entry)?;
        let name = join(&entry.folder, &entry.name);
        let is_judged = matches!(entry.folder.split('/').next(), Some("sample" | "secret"));
        match input {
            Some(recipe) if is_judged => {
                let stored = &mut data.descend(&entry.folder).files;
                let [has_input, has_answer] = ["in", "ans"].map(|extension| {
                    matches!(
                        stored
                            .entry(format!("{}.{extension}", entry.name))
                            .or_insert(File::Planned),
                        File::Stored
                    )
                });
                has_stored_answers |= has_answer && entry.folder.starts_with("secret");
                unstored += usize::from(!has_input);
                if has_input && !has_answer {
                    lost_answer.get_or_insert_with(|| name.clone());
                }
                let answer = given.remove("ans");
                let solution = entry.solution.clone();
                let case = PendingCase {
                    recipe,
                    answer,
                    solution,
                };
                pending.cases.insert(name.clone(), case);
            }
            Some(Recipe::Given(content)) => drop(given.insert("in", content)),
            Some(Recipe::Generate { .. }) => {
                package.unsupported(&entry.node, "generators are run for sample and secret only");
                continue;
            }
            None => {}
        }
        files.extend(
            given
                .into_iter()
                .map(|(extension, content)| (format!("{name}.{extension}"), content)),
        );
    }
    if has_stored_answers && !rewriting {
        if let Some(name) = lost_answer {
            let cause = "this case has no answer, though the others have; `salto gen` writes it";
            return Err(Error::invalid(&data.path.join(name + ".in"), cause));
        }
        if unstored > 0 {
            package.irregular(
                &pending.plan.path,
                format!("{unstored} of its cases are not stored; `salto gen` writes them"),
            );
        }
    }
    add_stated_files(package, files, data, &mut pending.plan);
    pending.plan.generators = generators.into_programs();
    if rewriting {
        find_unanswered(data, "", &mut pending.unanswered);
    }
    Ok(pending)
}

/// Adds the `files` whose text the plan gives, by their paths within `data/`.
fn add_stated_files(
    package: &Package,
    files: Vec<(String, Content)>,
    data: &mut Folder,
    plan: &mut Plan,
) {
    for (within, content) in files {
        let (folder, name) = within.rsplit_once('/').unwrap_or(("", &within));
        package.used.add(&data.path.join(&within));
        let stored = &mut data.descend(folder).files;
        if package.options.allow_missing_data || !stored.contains_key(name) {
            stored.insert(name.into(), File::Stated(content.clone()));
        }
        plan.files.push((Path::new("data").join(&within), content));
    }
}

fn solution_at(package: &Package, problem: &Problem, path: &Node) -> Result<Program> {
    settings::reference(package, problem, path.text()?).map_err(|cause| path.error(cause))
}

fn find_unanswered(folder: &Folder, name: &str, found: &mut HashSet<String>) {
    let stems = folder
        .files
        .keys()
        .filter_map(|file| file.strip_suffix(".in"));
    found.extend(
        stems
            .filter(|stem| !folder.files.contains_key(&format!("{stem}.ans")))
            .map(|stem| join(name, stem)),
    );
    for (inner_name, inner) in &folder.folders {
        find_unanswered(inner, &join(name, inner_name), found);
    }
}

impl PendingPlan {
    /// Gives `problem` the plan, and the plan's solution as its reference.
    pub fn finish(mut self, package: &Package, problem: &mut Problem) -> Result<()> {
        if let Some(node) = &self.solution {
            problem.reference = Some(solution_at(package, problem, node)?);
        }
        let mut solutions = HashMap::new();
        for case in &problem.suite.cases {
            if let Some(PendingCase {
                recipe,
                answer,
                solution,
            }) = self.cases.remove(&case.name)
            {
                let mut planned = PlannedCase {
                    answer,
                    ..PlannedCase::new(case.clone(), recipe)
                };
                if let Some(node) = solution {
                    let path = node.text()?;
                    if !solutions.contains_key(path) {
                        solutions.insert(path.to_owned(), solution_at(package, problem, &node)?);
                    }
                    planned.solution = solutions.get(path).cloned();
                }
                self.plan.cases.push(planned);
            } else if self.unanswered.contains(&case.name) {
                self.plan.cases.push(PlannedCase::new(
                    case.clone(),
                    Recipe::Given(case.input.clone()),
                ));
            }
        }
        problem.plan = Some(self.plan).filter(|plan| self.exists || !plan.cases.is_empty());
        Ok(())
    }
}
