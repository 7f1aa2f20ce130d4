//! C and C++: which files are compiled, and whose `main` starts.

mod driver;
mod files;
mod older_compilers;
mod visual_studio;

pub(super) use driver::missing_signature;
use salto_model::FileChange;

use super::{Stage, local_files};
use crate::path;
use crate::working_copy::{Repairs, WorkingCopy};

pub(super) fn arrange(copy: &mut WorkingCopy) {
    if copy.repairs == Repairs::All {
        visual_studio::repair(copy);
        local_files::redirect(copy, &files::API);
    }
    leave_out_included_sources(copy);
    if copy.has_driver {
        copy.edit_all(FileChange::MainNotRun, driver::rename_main);
        return;
    }
    leave_out_other_mains(copy);
    if let Some(&first) = copy.compiled().first() {
        copy.main = copy.files[first].path.clone();
    }
}

pub(super) fn repair_errors(copy: &mut WorkingCopy, log: &str, stage: Stage) -> bool {
    // Compilers quote with ‘’ or '', by their locale.
    let log = log.replace(['‘', '’'], "'");
    match stage {
        Stage::Small => {
            visual_studio::repair_missing_header(copy, &log)
                | older_compilers::declare_gets(copy, &log)
                | older_compilers::add_returns(copy, &log)
        }
        Stage::Driver => driver::forward_function(copy, &log),
        Stage::Names => older_compilers::rename_clashes(copy, &log),
    }
}

/// A source that another one includes is not compiled a second time.
fn leave_out_included_sources(copy: &mut WorkingCopy) {
    let all = copy.all_code();
    for &index in all.iter().filter(|_| all.len() > 1) {
        let included = copy.code(index).imported_paths();
        let others = all
            .iter()
            .filter(|&&other| other != index)
            .map(|&other| &copy.files[other]);
        let others =
            others.filter(|other| included.iter().any(|path| path::name(path) == other.name()));
        copy.left_out.extend(others.map(|other| other.path.clone()));
    }
}

/// If no rule chooses between two `main`s, both are kept and the linker reports the error.
fn leave_out_other_mains(copy: &mut WorkingCopy) {
    let mut mains = copy.startable();
    if mains.len() < 2 {
        return;
    }
    mains.retain(|&index| copy.code(index).main_function().is_some());
    let Some((chosen, is_tied)) = copy.likeliest_entry(&mains) else {
        return;
    };
    let path = copy.files[chosen].path.clone();
    if copy.is_stated_entry(chosen)
        || copy.repairs != Repairs::None && (!is_tied || copy.language.is_entry_name(&path))
    {
        for other in mains.into_iter().filter(|&other| other != chosen) {
            copy.leave_out(other, FileChange::LeftOutSecondMain(path.clone()));
        }
    }
}
