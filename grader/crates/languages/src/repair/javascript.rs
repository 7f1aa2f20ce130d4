//! JavaScript: CommonJS or ES modules, and local files.

use salto_model::FileChange;

use super::local_files::{self, FileApi, Opening, Stream};
use crate::file::{File, Origin};
use crate::refusal::Refusal;
use crate::syntax::{Call, Code, Edit, Node};
use crate::working_copy::{Repairs, WorkingCopy};

const API: FileApi = FileApi {
    openings: |code| {
        let names = [
            "readFile",
            "readFileSync",
            "createReadStream",
            "writeFile",
            "writeFileSync",
            "appendFile",
            "appendFileSync",
            "createWriteStream",
        ];
        code.calls(&names).iter().filter_map(opening).collect()
    },
    reads_stdin: |code| {
        code.has_word(&["stdin"])
            || code
                .calls(&["read", "readSync", "readFile", "readFileSync"])
                .iter()
                .any(|call| call.has_first_argument("0"))
    },
    writes_stdout: |code| {
        code.has_word(&["stdout"])
            || ["console.log", "console.info"]
                .iter()
                .any(|name| !code.members(name).is_empty())
            || code
                .calls(&["write", "writeSync", "writeFile", "writeFileSync"])
                .iter()
                .any(|call| call.has_first_argument("1"))
    },
};

pub(super) fn arrange(copy: &mut WorkingCopy) -> Result<(), Refusal> {
    local_files::redirect(copy, &API);
    if copy.has_driver {
        copy.files
            .retain(|file| file.origin != Origin::Program || file.path != "package.json");
        prepare_for_driver(copy);
    }
    copy.choose_main()?;
    // Node decides by the nearest package.json, and must not go looking for one outside the build.
    if copy.files.iter().all(|file| file.path != "package.json") {
        let main = copy.files.iter().position(|file| file.path == copy.main);
        let kind = if main.is_some_and(|index| is_module(&copy.code(index))) {
            "module"
        } else {
            "commonjs"
        };
        copy.files.push(File::generated(
            "package.json",
            format!("{{\"type\": \"{kind}\"}}\n"),
        ));
    }
    Ok(())
}

pub(crate) fn is_module(code: &Code) -> bool {
    let is_function =
        |node: Node| node.kind().contains("function") || node.kind() == "method_definition";
    code.words(&["import", "export", "await"])
        .into_iter()
        .any(|keyword| match keyword.kind() {
            "await" => !keyword.ancestors().any(is_function),
            _ => keyword.parent().is_some_and(|parent| {
                parent.is(&["import_statement", "export_statement", "meta_property"])
            }),
        })
}

/// A driver gets what it can load: a module under a module's name, and a script's functions as exports.
fn prepare_for_driver(copy: &mut WorkingCopy) {
    let required: Vec<String> = copy
        .included()
        .into_iter()
        .flat_map(|index| copy.code(index).imported_paths())
        .collect();
    for index in copy.own() {
        let (code, file) = (copy.code(index), &copy.files[index]);
        let is_required = required.contains(&file.path);
        if is_module(&code) && !is_required && file.extension() == "js" && copy.own().len() == 1 {
            copy.files[index].path =
                copy.free_path(&format!("{}{}.mjs", file.folder(), file.stem()));
        } else if is_required
            && copy.repairs == Repairs::All
            && !is_module(&code)
            && !code.has_word(&["exports"])
        {
            copy.edit(
                index,
                vec![export_functions(&code, file.stem())],
                FileChange::ExportedFunctions,
            );
        }
    }
}

/// Exports every top-level function by its name. One that is named as the file is also the module itself.
fn export_functions(code: &Code, module: &str) -> Edit {
    let declarations = code
        .top_level()
        .filter(|node| node.kind().ends_with("declaration"));
    let declarators = declarations.flat_map(|node| {
        node.children()
            .filter(|child| child.kind() == "variable_declarator")
            .chain([node])
    });
    let names: Vec<_> = declarators
        .filter_map(|node| node.field("name"))
        .filter(|name| name.is_word())
        .map(Node::text)
        .collect();
    let whole = names
        .iter()
        .filter(|name| *name == module)
        .map(|name| format!("module.exports = {name};\n"));
    let each = names
        .iter()
        .map(|name| format!("if (typeof {name} === 'function') module.exports.{name} = {name};\n"));
    code.appended(format!("\n;{}", whole.chain(each).collect::<String>()))
}

fn opening<'a>(call: &Call<'a>) -> Option<Opening<'a>> {
    let (name, path) = (
        call.name.text().to_ascii_lowercase(),
        *call.arguments.first()?,
    );
    let (stream, instead) = match name {
        _ if name.contains("read") => (Stream::Input, "'/dev/stdin'"),
        _ if name.ends_with("sync") => (Stream::Output, "1"),
        _ => (Stream::Output, "'/dev/stdout'"),
    };
    Some(Opening {
        stream,
        path,
        replaces_stream: false,
        edit: path.replaced_by(instead),
    })
}
