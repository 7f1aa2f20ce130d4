//! One case of a plan: a command to run, files to copy, or text to write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use salto_model::{Content, Program, Recipe, Source};

use super::super::constants::Constants;
use super::outline::ListedCase;
use crate::error::Result;
use crate::package::Package;
use crate::settings;
use crate::yaml::Node;

pub(super) const CASE_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];
/// A case may spell out its file of each of these.
pub(super) const EXTENSIONS: [&str; 11] = [
    "in",
    "ans",
    "out",
    "yaml",
    "hint",
    "desc",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];

pub(super) struct Recipes {
    /// `None` for a sample that is only displayed.
    pub input: Option<Recipe>,
    /// Its other files, by extension.
    pub given: BTreeMap<&'static str, Content>,
}

pub(super) fn read(
    package: &Package,
    generators: &mut Generators,
    entry: &ListedCase,
) -> Result<Recipes> {
    let node = &entry.node;
    let (mut command, mut copy) = (node.get("generate"), node.get("copy"));
    if node.is_map() {
        node.refuse_unknown_keys(
            &[
                &CASE_KEYS[..],
                &EXTENSIONS,
                &["solution", "random_salt", "retries", "visualizer"],
            ]
            .concat(),
        )?;
    } else if node
        .text()
        .map_err(|_| node.expected("a command, or `in:` with the input"))?
        .ends_with(".in")
        && !node.text()?.contains(' ')
    {
        copy = Some(node);
    } else {
        command = Some(node);
    }
    for key in ["match", "retries"]
        .into_iter()
        .filter(|key| node.get(key).is_some())
    {
        package.unsupported(
            generators.folder.join("generators.yaml"),
            format!("`{key}` has no effect"),
        );
    }

    let mut given = given_files(package, generators, node, copy)?;
    let input = match (given.remove("in"), command) {
        (Some(content), _) => Some(Recipe::Given(content)),
        (None, Some(command)) => Some(generators.recipe(command, entry)?),
        (None, None)
            if ["in.statement", "interaction"]
                .iter()
                .any(|key| given.contains_key(key)) =>
        {
            None
        }
        (None, None) => {
            return Err(node.error("this case has no input; give it `generate`, `copy` or `in`"));
        }
    };
    Ok(Recipes { input, given })
}

/// The files that the case `node` copies or spells out, by extension.
fn given_files(
    package: &Package,
    generators: &Generators,
    node: &Node,
    copy: Option<&Node>,
) -> Result<BTreeMap<&'static str, Content>> {
    let mut given = BTreeMap::new();
    if let Some(copy) = copy {
        let stem = generators.resolve(copy.text()?.trim_end_matches(".in"));
        for extension in EXTENSIONS {
            let path = stem.with_added_extension(extension);
            if path.exists() {
                given.insert(extension, package.file(&path)?);
            }
        }
        if given.is_empty() {
            return Err(copy.error(format!("there is no {}.in to copy", stem.display())));
        }
    }
    for extension in EXTENSIONS {
        let Some(value) = node
            .get(extension)
            .filter(|value| value.get("link").is_none())
        else {
            continue;
        };
        let mut text = if extension == "yaml" && value.is_map() {
            value.to_document()
        } else {
            value.text()?.into()
        };
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        given.insert(extension, text.into_bytes().into());
    }
    for extension in EXTENSIONS {
        // Links only choose what a statement displays.
        let target = node
            .get(extension)
            .and_then(|value| given.get(value.get("link")?.text().ok()?));
        given.extend(target.cloned().map(|content| (extension, content)));
    }
    Ok(given)
}

/// The generators that the plan has called so far.
pub(super) struct Generators<'a> {
    package: &'a Package<'a>,
    constants: &'a Constants,
    folder: PathBuf,
    /// Generators of several files, which the plan lists.
    declared: Option<&'a Node>,
    programs: BTreeMap<String, Program>,
}

impl<'a> Generators<'a> {
    pub fn new(package: &'a Package, plan: &'a Node, constants: &'a Constants) -> Self {
        let folder = package.root.join("generators");
        Self {
            package,
            constants,
            folder,
            declared: plan.get("generators"),
            programs: BTreeMap::new(),
        }
    }

    pub fn into_programs(self) -> BTreeMap<String, Program> {
        self.programs
    }

    /// A path starts at `generators/`, or with a leading slash at the package.
    fn resolve(&self, path: &str) -> PathBuf {
        path.strip_prefix('/').map_or_else(
            || self.folder.join(path),
            |within| self.package.root.join(within),
        )
    }

    fn recipe(&mut self, node: &Node, entry: &ListedCase) -> Result<Recipe> {
        let mut command = self.constants.fill_text(node.text()?);
        let mut salt = entry.salt.clone();
        if let Some(count) = entry.count {
            command = command.replace("{count}", &count.to_string());
            salt.extend((count != 1).then(|| format!(":{}", count.saturating_sub(1))));
        }
        salt.push_str(command.trim());
        let words =
            split(&command).ok_or_else(|| node.error("a quote in this command is not closed"))?;
        let Some((generator, args)) = words.split_first() else {
            return Err(node.expected("a command"));
        };
        if !self.programs.contains_key(generator) {
            let program = self.program(generator).map_err(|cause| node.error(cause))?;
            self.programs
                .insert(generator.clone(), self.constants.fill_program(program)?);
        }
        let args = args
            .iter()
            .map(|arg| plain_seed(arg).replace("{name}", "testcase"))
            .collect();
        Ok(Recipe::Generate {
            generator: generator.clone(),
            args,
            salt,
        })
    }

    fn program(&self, name: &str) -> Result<Program> {
        let Some(parts) = self.declared.and_then(|declared| declared.get(name)) else {
            return settings::builtin(name)
                .map_or_else(|| self.package.tool(&self.resolve(name)), Ok);
        };
        let mut files = Vec::new();
        for part in parts.items() {
            files.extend_from_slice(self.package.program(&self.resolve(part.text()?))?.files());
        }
        let mut program = Program::new(name, Source::Files(files));
        let first = program.files().first().map(|file| file.path.as_path());
        let script =
            first.filter(|path| path.extension().is_some_and(|extension| extension == "py"));
        program.entry_point = script.and_then(Path::to_str).map(Into::into);
        Ok(program)
    }
}

/// Splits as a shell does, except that `#` starts no comment: it is a wall in many a grid.
fn split(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(&command.replace('#', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "#")).collect())
}

/// `{seed:K}` as `{seed}`. The number has done its work by being part of the salt.
fn plain_seed(arg: &str) -> String {
    let mut parts = arg.split("{seed:");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        plain.extend(if rest.starts_with('}') {
            ["{seed", rest]
        } else {
            ["{seed:", part]
        });
    }
    plain
}
