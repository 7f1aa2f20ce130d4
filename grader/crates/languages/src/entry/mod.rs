//! Chooses the file in which a program starts. Both the builder and the reader of a class's
//! download ask here.

mod fingerprint;
mod outline;

pub use outline::Outline;

/// The file in which a program starts. All numbers are indices into the files that were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The likeliest file.
    pub index: usize,
    /// Files with other contents that no rule decides against. If there are any, `index` is a guess.
    pub tied: Vec<usize>,
    /// All other files in which a program can start.
    pub rivals: Vec<usize>,
}

/// The indices of the files in which a program can start, and which no other file imports.
pub fn entry_points(files: &[&Outline]) -> Vec<usize> {
    let matching = |wanted: &dyn Fn(&Outline) -> bool| -> Vec<usize> {
        (0..files.len())
            .filter(|&index| wanted(files[index]))
            .collect()
    };
    if files.len() == 1 {
        return matching(&|file| !file.is_header());
    }
    let importers: Vec<_> = files.iter().filter(|file| !file.is_test()).collect();
    let is_imported = |file: &Outline| {
        !file.stem().eq_ignore_ascii_case("main")
            && importers.iter().any(|other| other.imports(file))
    };
    let has_main_language = files.iter().any(|file| !file.is_incidental);
    let mut found = matching(&|file| {
        !(file.is_incidental && has_main_language) && file.can_start() && !is_imported(file)
    });
    if found.iter().all(|&index| files[index].is_test()) {
        found.extend(matching(&|file| {
            !file.can_start() && file.defines_solution()
        }));
    }
    found
}

/// Chooses among the [`entry_points`], if there are any. `names_problem` says whether the name of
/// a file or a folder refers to the problem that is being solved.
pub fn choose_entry(files: &[&Outline], names_problem: &dyn Fn(&str) -> bool) -> Option<Entry> {
    choose_among(files, &entry_points(files), names_problem)
}

/// Each rule in turn keeps the `candidates` that pass it, unless none does.
pub(crate) fn choose_among(
    files: &[&Outline],
    candidates: &[usize],
    names_problem: &dyn Fn(&str) -> bool,
) -> Option<Entry> {
    if let &[index] = candidates {
        return Some(Entry {
            index,
            tied: Vec::new(),
            rivals: Vec::new(),
        });
    }
    let others = || {
        candidates
            .iter()
            .map(|&index| files[index])
            .filter(|file| !file.is_test())
    };
    let in_problem_folder = |file: &Outline| file.folder().split_terminator('/').any(names_problem);
    // `old/main.py` must not win by its name over a program beside or above its folder.
    let is_on_top = |file: &Outline| {
        in_problem_folder(file)
            || file.folder().split('/').any(|part| part == "src")
            || others().all(|other| other.folder().starts_with(file.folder()))
    };
    let has_usual_name = |file: &Outline| {
        (file.has_entry_name || file.stem().eq_ignore_ascii_case("solution")) && is_on_top(file)
    };
    let usual: Vec<&Outline> = candidates
        .iter()
        .map(|&index| files[index])
        .filter(|file| has_usual_name(file))
        .collect();
    // `main_fixed.py` is as likely to be meant as `main.py`.
    let is_usual_or_its_version = |file: &Outline| {
        let words = file.name_words();
        usual.iter().any(|usual| {
            usual.folder() == file.folder()
                && usual.name_words().iter().all(|word| words.contains(word))
        })
    };
    let rules: [&dyn Fn(&Outline) -> bool; 3] =
        [&|file| !file.is_test(), &in_problem_folder, &|file| {
            names_problem(file.stem()) || is_usual_or_its_version(file)
        }];
    let mut left = candidates.to_vec();
    for rule in rules {
        if left.iter().any(|&index| rule(files[index])) {
            left.retain(|&index| rule(files[index]));
        }
    }
    let index = left
        .iter()
        .copied()
        .min_by_key(|&index| files[index].tie_break())?;
    left.retain(|&other| files[other].code.source != files[index].code.source);
    let rivals = candidates
        .iter()
        .copied()
        .filter(|&other| other != index)
        .collect();
    Some(Entry {
        index,
        tied: left,
        rivals,
    })
}

impl Entry {
    /// The indices of the files that make one program with the entry point. Rival programs, other
    /// languages and unit tests are left out.
    pub fn program_files(&self, files: &[&Outline]) -> Vec<usize> {
        let start = files[self.index];
        let belongs = |&index: &usize| {
            let file = files[index];
            let is_beside = file.folder() == start.folder();
            // Without a grammar nothing shows that a file beside the entry point is not a module.
            let may_be_module = !file.code.syntax.has_grammar() && !file.language.is_empty();
            // A rival in a folder of its own takes that folder with it.
            let is_part_of_rival = self.rivals.iter().any(|&rival| {
                let folder = files[rival].folder();
                rival == index
                    || file.folder().starts_with(folder) && !start.folder().starts_with(folder)
            });
            // A unit test would not compile without its framework.
            let is_unused_test = || {
                !file.is_header()
                    && file.is_test()
                    && !start.is_test()
                    && !start.mentions(file.stem())
            };
            index == self.index
                || file.goes_with(start)
                    && (!is_part_of_rival && !is_unused_test()
                        || is_beside && (may_be_module || start.imports(file)))
        };
        (0..files.len()).filter(belongs).collect()
    }
}
