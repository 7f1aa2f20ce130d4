//! The files that a source includes or imports.

use super::{Code, Node, Syntax};

/// The modules that programs and drivers commonly import, and those that these import in turn.
const PYTHON_LIBRARY: &str = "__future__ _thread abc argparse array ast asyncio atexit base64 bisect \
    builtins bz2 calendar cmath codecs collections contextlib copy copyreg csv ctypes dataclasses \
    datetime decimal difflib dis doctest enum errno faulthandler fileinput fnmatch fractions \
    functools gc getopt glob graphlib gzip hashlib heapq importlib inspect io itertools json keyword \
    linecache locale logging math mmap multiprocessing numbers numpy operator os pathlib pickle \
    platform pprint queue random re reprlib resource runpy select shlex shutil signal sitecustomize \
    socket stat statistics string struct subprocess sys tempfile textwrap threading time timeit token \
    tokenize traceback types typing unicodedata unittest uuid warnings weakref zlib";

pub(crate) fn is_python_library(module: &str) -> bool {
    PYTHON_LIBRARY.split(' ').any(|name| name == module)
}

impl Code {
    /// The node that names each imported file, and the file's path as written. System headers and
    /// Node's packages are left out.
    pub fn imports(&self) -> Vec<(Node<'_>, String)> {
        match self.syntax {
            Syntax::C | Syntax::Cpp => self
                .includes()
                .filter_map(|path| Some((path, path.string()?)))
                .collect(),
            Syntax::Python => self.nodes().flat_map(python_modules).collect(),
            Syntax::Javascript => self.nodes().filter_map(javascript_module).collect(),
            Syntax::Rust => self.nodes().filter_map(rust_module).collect(),
            Syntax::Java | Syntax::Shell | Syntax::Plain => Vec::new(),
        }
    }

    /// The paths of [`Self::imports`], without a leading `./`.
    pub fn imported_paths(&self) -> Vec<String> {
        let imports = self.imports().into_iter();
        imports
            .map(|(_, path)| path.trim_start_matches("./").to_owned())
            .collect()
    }

    /// The `"file"` or `<file>` of each `#include`.
    pub fn includes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes()
            .filter(|node| node.kind() == "preproc_include")
            .filter_map(|node| node.field("path"))
    }
}

fn python_modules(statement: Node<'_>) -> Vec<(Node<'_>, String)> {
    if !statement.is(&["import_statement", "import_from_statement"]) {
        return Vec::new();
    }
    // In `from . import a`, the names are the modules.
    let modules = match statement.field("module_name") {
        Some(module) if !module.text().ends_with('.') => vec![module],
        _ => statement
            .fields("name")
            .map(|name| name.field("name").unwrap_or(name))
            .collect(),
    };
    let path = |module: Node| {
        module
            .compact_text()
            .trim_start_matches('.')
            .replace('.', "/")
            + ".py"
    };
    modules
        .into_iter()
        .map(|module| (module, path(module)))
        .collect()
}

fn javascript_module(node: Node<'_>) -> Option<(Node<'_>, String)> {
    let literal = match node.kind() {
        "import_statement" | "export_statement" => node.field("source")?,
        "call_expression" => {
            node.field("function")
                .filter(|name| name.is_text("require") || name.is_text("import"))?;
            node.field("arguments")?.children().next()?
        }
        _ => return None,
    };
    let path = literal.string().filter(|path| path.starts_with('.'))?;
    let has_extension = path.rsplit('/').next()?.contains('.');
    Some((literal, if has_extension { path } else { path + ".js" }))
}

fn rust_module(node: Node<'_>) -> Option<(Node<'_>, String)> {
    match node.kind() {
        "mod_item" if node.field("body").is_none() => node
            .field("name")
            .map(|name| (name, format!("{}.rs", name.text()))),
        "macro_invocation" if node.field("macro")?.is_text("include") => node
            .descendants()
            .find_map(|literal| Some((literal, literal.string()?))),
        _ => None,
    }
}
