//! File names that fit their classes, and the class to start.

use super::outline::Outline;
use crate::draft::{Draft, Repairs};
use crate::file::Origin;

pub(super) fn name_file_for_class(draft: &mut Draft, index: usize) {
    let code = draft.code(index);
    let outline = Outline::of(&code);
    let stem = draft.files[index].stem();
    let public: Vec<_> = outline
        .top()
        .filter(|class| class.public.is_some())
        .collect();
    let Some(kept) = public
        .iter()
        .find(|class| class.name == stem)
        .or(public.first())
    else {
        return;
    };
    let needs_new_name = kept.name != stem;
    if draft.repairs == Repairs::All {
        let others = public
            .iter()
            .filter(|class| class.name != kept.name)
            .filter_map(|class| Some((class.public.clone()?, String::new())));
        draft.edit(
            index,
            &code,
            others.collect(),
            "dropped `public` from all classes but one, as Java demands of a file",
        );
    }
    if needs_new_name {
        let mut path = format!("{}{}.java", draft.files[index].folder(), kept.name);
        if draft.free_path(&path) != path {
            path = format!("renamed-{index}/{}.java", kept.name);
        }
        draft.rename(index, &path, "the name of its public class");
    }
}

/// How unlikely a class is to be the one meant; the earlier fields weigh more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_unstated: bool,
    has_odd_main: bool,
    is_not_main: bool,
    is_hidden: bool,
    is_unlike_file: bool,
    is_not_solution: bool,
}

const LAST: Rank = Rank {
    is_unstated: true,
    has_odd_main: true,
    is_not_main: true,
    is_hidden: true,
    is_unlike_file: true,
    is_not_solution: true,
};

pub(super) fn choose_class(draft: &mut Draft) {
    let mut candidates = Vec::new();
    for index in draft.of(if draft.driven {
        Origin::Package
    } else {
        Origin::Program
    }) {
        let (code, file) = (draft.code(index), &draft.files[index]);
        let outline = Outline::of(&code);
        // A method outside any class makes a class of its file, from Java 21 on.
        if code.mask.is_empty() && !file.bytes.is_empty()
            || code
                .calls_of("main")
                .any(|call| code.parent(call.span.start).is_none())
        {
            candidates.push((LAST, index, file.stem().to_owned()));
        }
        for (class, is_static, call) in outline.defining(&code, "main") {
            let takes_arguments = code.mask[call.span].contains("String");
            let full = outline
                .package
                .iter()
                .map(|(package, _)| package.as_str())
                .chain([class.binary_name.as_str()])
                .collect::<Vec<_>>()
                .join(".");
            let is_stated = draft.stated_entry.is_some_and(|entry| {
                [&full, &class.name, &file.path]
                    .iter()
                    .any(|name| *name == entry)
            });
            let is_plain = full == "Main" || full == file.stem();
            if is_stated || is_plain || draft.driven || draft.repairs != Repairs::None {
                let rank = Rank {
                    is_unstated: !is_stated,
                    has_odd_main: !(is_static && takes_arguments),
                    is_not_main: class.name != "Main",
                    is_hidden: class.public.is_none() || !class.is_top,
                    is_unlike_file: class.name != file.stem(),
                    is_not_solution: class.name != "Solution",
                };
                candidates.push((rank, index, full));
            }
        }
    }
    let several = candidates.len() > 1;
    let Some((rank, index, class)) = candidates.into_iter().min_by_key(|(rank, ..)| *rank) else {
        let place = if draft.repairs == Repairs::None {
            "in class Main or the class named as its file, outside any package"
        } else {
            "in one of its classes"
        };
        draft.obstacle = Some(format!(
            "The program has no entry point. It needs `public static void main(String[] args)` {place}."
        ));
        return;
    };
    draft.main = draft.files[index].path.clone();
    if rank.is_unstated
        && !draft.driven
        && class != "Main"
        && (several || class != draft.files[index].stem())
    {
        draft.note(
            index,
            &format!("started at class {class}, which has its `main`"),
        );
    }
    draft.class = class;
}
