//! Java: file names that fit their classes, the class to start, and what only an editor accepts.

mod console;
mod driver;
mod entry;
mod files;
mod imports;

pub(super) use driver::missing_signature;
use salto_model::FileChange;

use super::{Stage, local_files};
use crate::working_copy::{Repairs, WorkingCopy};

pub(super) fn arrange(copy: &mut WorkingCopy) {
    local_files::redirect(copy, &files::API);
    if copy.repairs == Repairs::All && !copy.has_driver {
        console::repair(copy);
    }
    imports::drop_illegal_packages(copy);
    if copy.has_driver {
        driver::make_room_for_driver(copy);
    }
    for index in copy.own() {
        if copy.repairs != Repairs::None && copy.files[index].name() == "module-info.java" {
            copy.leave_out(index, FileChange::LeftOutModuleInfo);
        } else if copy.repairs != Repairs::None || copy.has_driver {
            entry::name_file_for_class(copy, index);
        }
    }
    entry::choose_class(copy);
}

pub(super) fn repair_errors(copy: &mut WorkingCopy, log: &str, stage: Stage) -> bool {
    match stage {
        Stage::Small => {
            let is_unused = |code: &crate::syntax::Code, name: &str| code.words(&[name]).len() <= 1;
            imports::drop_unit_tests(copy, log) | imports::drop_failed_imports(copy, log, is_unused)
        }
        Stage::Names => imports::drop_failed_imports(copy, log, |_, _| true),
        Stage::Driver => driver::connect_driver(copy, log),
    }
}
