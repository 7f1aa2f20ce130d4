//! A signature as each language declares it, and a file for a student to start from.

use heck::{ToLowerCamelCase, ToSnakeCase};
use salto_model::{Signature, Type};

use super::c::{Slot, slots};
use crate::{Language, Syntax};

/// Words that some language does not allow as a parameter's name.
const KEYWORDS: &str = "\
    and as async auto await bool boolean box break byte case catch char class const continue \
    crate def default del delete do double else enum except export extends extern false final \
    float fn for from function global if impl import in int interface is lambda let long loop \
    match mod move mut namespace native new not null operator or package pass private pub public \
    raise ref register return self short signed static struct super switch template this throw \
    trait true try type typeof union unsigned use using var void where while with yield";

/// A file that declares a problem's functions, and builds as it is.
#[derive(Clone, Debug)]
pub struct Starter {
    /// A name for the file.
    pub file_name: String,
    /// Its text.
    pub text: String,
}

/// The starter file for `functions`, if salto has a driver for `language`.
pub fn starter(language: &Language, functions: &[Signature]) -> Option<Starter> {
    let syntax = language.syntax;
    let definitions: Vec<String> = functions
        .iter()
        .map(|function| definition(syntax, function))
        .collect();
    let body = definitions.join(if syntax == Syntax::Python {
        "\n\n"
    } else {
        "\n"
    });
    let imports: &[(&str, &str)] = match syntax {
        Syntax::C => &[
            ("bool", "#include <stdbool.h>"),
            ("NULL", "#include <stdlib.h>"),
        ],
        Syntax::Cpp => &[
            ("std::map", "#include <map>"),
            ("std::string", "#include <string>"),
            ("std::tuple", "#include <tuple>"),
            ("std::vector", "#include <vector>"),
        ],
        Syntax::Java => &[
            ("List<", "import java.util.List;"),
            ("Map<", "import java.util.Map;"),
        ],
        Syntax::Rust => &[("HashMap", "use std::collections::HashMap;")],
        Syntax::Python | Syntax::Javascript if language.id != "python2" => &[],
        _ => return None,
    };
    let mut text: String = imports
        .iter()
        .filter(|(used, _)| body.contains(used))
        .map(|(_, import)| format!("{import}\n"))
        .collect();
    if !text.is_empty() {
        text.push('\n');
    }
    let mut stem = "solution";
    if syntax == Syntax::Java {
        let indented: String = body
            .lines()
            .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
            .collect();
        text += &format!("public class Solution {{\n{indented}}}\n");
        stem = "Solution";
    } else {
        text += &body;
    }
    Some(Starter {
        file_name: format!("{stem}.{}", language.extensions.first()?),
        text,
    })
}

fn definition(syntax: Syntax, function: &Signature) -> String {
    let head = declaration(syntax, function);
    let result = function.returns.as_ref();
    let placeholder = match syntax {
        Syntax::Python => return format!("{head}:\n    raise NotImplementedError\n"),
        Syntax::Rust => return format!("{head} {{\n    todo!()\n}}\n"),
        Syntax::Javascript => return format!("/** {function} */\n{head} {{\n    // TODO\n}}\n"),
        Syntax::Cpp => result.map(|_| "{}"),
        Syntax::Java => result.map(|ty| match ty {
            Type::Int | Type::Long | Type::Float => "0",
            Type::Bool => "false",
            _ => "null",
        }),
        _ => result.map(|ty| {
            if c_variable(&slots(ty)[0], 0, "").contains('*') {
                "NULL"
            } else {
                "0"
            }
        }),
    };
    format!(
        "{head} {{\n    // TODO\n{}}}\n",
        placeholder
            .map(|value| format!("    return {value};\n"))
            .unwrap_or_default()
    )
}

/// The first line of a definition of `function`.
pub(super) fn declaration(syntax: Syntax, function: &Signature) -> String {
    let spelled = |name: &str| match syntax {
        Syntax::Java | Syntax::Javascript => name.to_lower_camel_case(),
        Syntax::Rust => name.to_snake_case(),
        _ => name.to_owned(),
    };
    let parameters = |declare: &dyn Fn(&str, &Type) -> String| {
        let declared = function.parameters.iter().map(|parameter| {
            let name = spelled(&parameter.name);
            let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
            declare(&(name + if is_keyword { "_" } else { "" }), &parameter.ty)
        });
        declared.collect::<Vec<_>>().join(", ")
    };
    let (name, result) = (spelled(&function.name), function.returns.as_ref());
    match syntax {
        Syntax::C => {
            let inputs = parameters(&|name, ty| {
                list(&slots(ty), |slot| {
                    c_variable(slot, 0, &format!("{name}{}", slot.suffix))
                })
            });
            c_declaration(&name, inputs, result)
        }
        Syntax::Cpp => {
            let declare = |name: &str, ty: &Type| match ty {
                Type::Int | Type::Long | Type::Float | Type::Bool => {
                    format!("{} {name}", cpp_type(ty))
                }
                _ => format!("const {}& {name}", cpp_type(ty)),
            };
            format!(
                "{} {name}({})",
                result.map_or("void".into(), cpp_type),
                parameters(&declare)
            )
        }
        Syntax::Java => {
            let result = result.map_or("void".into(), |ty| java_type(ty, false));
            format!(
                "public static {result} {name}({})",
                parameters(&|name, ty| format!("{} {name}", java_type(ty, false)))
            )
        }
        Syntax::Rust => {
            let declare = |name: &str, ty: &Type| match ty {
                Type::Str => format!("{name}: &str"),
                Type::List(item) => format!("{name}: &[{}]", rust_type(item)),
                Type::Map(..) => format!("{name}: &{}", rust_type(ty)),
                _ => format!("{name}: {}", rust_type(ty)),
            };
            format!(
                "fn {name}({}){}",
                parameters(&declare),
                result
                    .map(|ty| format!(" -> {}", rust_type(ty)))
                    .unwrap_or_default()
            )
        }
        Syntax::Javascript => format!(
            "function {name}({})",
            parameters(&|name, _| name.to_owned())
        ),
        _ => {
            let python_type =
                |ty: &Type| ty.to_string().replace("long", "int").replace("map", "dict");
            format!(
                "def {name}({}) -> {}",
                parameters(&|name, ty| format!("{name}: {}", python_type(ty))),
                result.map_or("None".into(), python_type)
            )
        }
    }
}

/// The result's first slot is returned, and the others become pointers after the `inputs`.
fn c_declaration(name: &str, inputs: String, result: Option<&Type>) -> String {
    let results = result.map(slots).unwrap_or_default();
    let head = results
        .first()
        .map_or(format!("void {name}"), |slot| c_variable(slot, 0, name));
    let output = |slot: &Slot| c_variable(slot, 1, &format!("result{}", slot.suffix));
    let mut parameters = Vec::from_iter((!inputs.is_empty()).then_some(inputs));
    parameters.extend(results.iter().skip(1).map(output));
    if parameters.is_empty() {
        parameters.push("void".into());
    }
    format!("{head}({})", parameters.join(", "))
}

fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(", ")
}

fn c_variable(slot: &Slot, more_pointers: usize, name: &str) -> String {
    let (base, own_pointers) = match &slot.scalar {
        Some(Type::Str) => ("char".into(), 1),
        scalar => (cpp_type(scalar.as_ref().unwrap_or(&Type::Int)), 0),
    };
    format!(
        "{base} {}{name}",
        "*".repeat(own_pointers + slot.depth + more_pointers)
    )
}

pub(super) fn cpp_type(ty: &Type) -> String {
    match ty {
        Type::Int => "int".into(),
        Type::Long => "long long".into(),
        Type::Float => "double".into(),
        Type::Bool => "bool".into(),
        Type::Str => "std::string".into(),
        Type::List(item) => format!("std::vector<{}>", cpp_type(item)),
        Type::Map(key, item) => format!("std::map<{}, {}>", cpp_type(key), cpp_type(item)),
        Type::Tuple(items) => format!("std::tuple<{}>", list(items, cpp_type)),
    }
}

fn java_type(ty: &Type, is_boxed: bool) -> String {
    let either = |primitive: &str, boxed: &str| if is_boxed { boxed } else { primitive }.to_owned();
    match ty {
        Type::Int => either("int", "Integer"),
        Type::Long => either("long", "Long"),
        Type::Float => either("double", "Double"),
        Type::Bool => either("boolean", "Boolean"),
        Type::Str => "String".into(),
        Type::List(item) => match java_type(item, false) {
            plain if !is_boxed && !plain.contains('<') => plain + "[]",
            _ => format!("List<{}>", java_type(item, true)),
        },
        Type::Map(key, item) => format!("Map<{}, {}>", java_type(key, true), java_type(item, true)),
        Type::Tuple(items) if items.iter().all(|item| *item == items[0]) => {
            java_type(&Type::List(items[0].clone().into()), is_boxed)
        }
        Type::Tuple(_) => "List<Object>".into(),
    }
}

pub(super) fn rust_type(ty: &Type) -> String {
    match ty {
        Type::Int => "i32".into(),
        Type::Long => "i64".into(),
        Type::Float => "f64".into(),
        Type::Bool => "bool".into(),
        Type::Str => "String".into(),
        Type::List(item) => format!("Vec<{}>", rust_type(item)),
        Type::Map(key, item) => format!("HashMap<{}, {}>", rust_type(key), rust_type(item)),
        Type::Tuple(items) => format!(
            "({}{})",
            list(items, rust_type),
            if items.len() == 1 { "," } else { "" }
        ),
    }
}
