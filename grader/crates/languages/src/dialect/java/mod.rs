//! Java: file names that fit their classes, the class to start, and a driver's way to the function.

mod driver;
mod entry;
mod files;
mod imports;
mod outline;

pub(super) use self::driver::{connect_driver, missing_signature};
use self::entry::{choose_class, name_file_for_class};
pub(super) use self::imports::{drop_imports, mend};
use super::redirect;
use crate::draft::{Draft, Repairs};

pub(super) fn arrange(draft: &mut Draft) -> Result<(), String> {
    redirect::repair(draft, &files::habits());
    imports::drop_illegal_package(draft);
    if draft.driven {
        driver::make_room_for_driver(draft);
    }
    for index in draft.own() {
        if draft.repairs != Repairs::None && draft.files[index].name() == "module-info.java" {
            draft.left_out.insert(draft.files[index].path.clone());
            draft.note(index, "left out, since the program runs on the class path");
        } else if draft.repairs != Repairs::None || draft.driven {
            name_file_for_class(draft, index);
        }
    }
    choose_class(draft);
    Ok(())
}
