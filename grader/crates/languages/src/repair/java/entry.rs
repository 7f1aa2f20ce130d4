//! File names that fit their classes, and the class to start.

use salto_model::{FileChange, RenameReason};

use crate::refusal::Refusal;
use crate::syntax::{Node, java};
use crate::working_copy::{Repairs, WorkingCopy};

pub(super) fn name_file_for_class(copy: &mut WorkingCopy, index: usize) {
    let (code, file) = (copy.code(index), &copy.files[index]);
    let (stem, folder) = (file.stem().to_owned(), file.folder().to_owned());
    if java::is_compact_source(&code) {
        let is_identifier = !stem.starts_with(char::is_numeric)
            && stem
                .chars()
                .all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
        if !is_identifier {
            copy.rename(
                index,
                &format!("{folder}Main.java"),
                RenameReason::IllegalClassName,
            );
        }
        return;
    }
    let public: Vec<(String, Node)> = java::top_classes(&code)
        .filter_map(|class| Some((java::name(class), java::modifier(class, "public")?)))
        .collect();
    let Some((kept, _)) = public
        .iter()
        .find(|(name, _)| *name == stem)
        .or(public.first())
    else {
        return;
    };
    if copy.repairs == Repairs::All {
        let others = public.iter().filter(|(name, _)| name != kept);
        copy.edit(
            index,
            others.map(|(_, keyword)| keyword.replaced_by("")).collect(),
            FileChange::DroppedPublic,
        );
    }
    if *kept != stem {
        let mut path = format!("{folder}{kept}.java");
        if copy.free_path(&path) != path {
            path = format!("renamed-{index}/{kept}.java");
        }
        copy.rename(index, &path, RenameReason::PublicClass);
    }
}

/// A class with a `main`. Of two, the lesser is the likelier to be meant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MainClass {
    is_unstated: bool,
    has_unusual_main: bool,
    is_not_main: bool,
    is_hidden: bool,
    is_unlike_file: bool,
    is_not_solution: bool,
    /// Where its `main` stands in its file.
    position: usize,
    file: usize,
    /// As the JVM spells it: `app.Outer$Inner`.
    name: String,
}

fn main_classes(copy: &WorkingCopy, index: usize) -> Vec<MainClass> {
    let (code, file) = (copy.code(index), &copy.files[index]);
    let package = java::package(&code)
        .map(|(_, name)| name + ".")
        .unwrap_or_default();
    // A method outside any class makes a class of its file. So much is assumed of a file too large to parse.
    let describe = |method: Option<Node>| {
        let class = method.and_then(java::owner);
        let mut names: Vec<String> = method
            .into_iter()
            .flat_map(Node::ancestors)
            .filter(|node| node.is(java::CLASSES))
            .map(java::name)
            .collect();
        names.reverse();
        if names.is_empty() {
            names.push(file.stem().to_owned());
        }
        let (name, simple) = (package.clone() + &names.join("$"), &names[names.len() - 1]);
        MainClass {
            is_unstated: copy.has_driver
                || !copy.stated_entry.is_some_and(|entry| {
                    [&name, simple, &file.path].iter().any(|own| *own == entry)
                }),
            has_unusual_main: !method.is_some_and(|method| {
                java::modifier(method, "static").is_some()
                    && method
                        .field("parameters")
                        .is_some_and(|list| list.has_word("String"))
            }),
            is_not_main: simple != "Main",
            is_hidden: names.len() > 1
                || class
                    .and_then(|class| java::modifier(class, "public"))
                    .is_none(),
            is_unlike_file: simple != file.stem(),
            is_not_solution: simple != "Solution",
            position: method.map_or(0, |method| method.range().start),
            file: index,
            name,
        }
    };
    let mut methods: Vec<_> = code
        .definitions("main")
        .into_iter()
        .map(|(_, method)| Some(method))
        .collect();
    if methods.is_empty() && code.contains("main") && !code.is_parsed_cleanly() {
        methods.push(None);
    }
    let is_allowed = |class: &MainClass| {
        copy.repairs != Repairs::None
            || copy.has_driver
            || !class.is_unstated
            || ["Main", file.stem()].contains(&class.name.as_str())
    };
    methods
        .into_iter()
        .map(describe)
        .filter(is_allowed)
        .collect()
}

pub(super) fn choose_class(copy: &mut WorkingCopy) {
    let mut classes: Vec<MainClass> = copy
        .startable()
        .into_iter()
        .flat_map(|index| main_classes(copy, index))
        .collect();
    let has_several = classes.len() > 1;
    let best = classes
        .iter()
        .map(|class| (class.is_unstated, class.has_unusual_main))
        .min();
    classes.retain(|class| Some((class.is_unstated, class.has_unusual_main)) == best);
    let mut files: Vec<usize> = classes.iter().map(|class| class.file).collect();
    files.dedup();
    let file = copy.likeliest_entry(&files).map(|(index, _)| index);
    let Some(class) = classes
        .into_iter()
        .filter(|class| Some(class.file) == file)
        .min()
    else {
        copy.cannot_start = Some(if copy.repairs == Repairs::None {
            Refusal::NoPlainJavaMain
        } else {
            Refusal::NoJavaMain
        });
        return;
    };
    copy.main = copy.files[class.file].path.clone();
    if class.is_unstated
        && !copy.has_driver
        && class.name != "Main"
        && (has_several || class.name != copy.files[class.file].stem())
    {
        copy.note(class.file, FileChange::StartedClass(class.name.clone()));
    }
    copy.class = class.name;
}
