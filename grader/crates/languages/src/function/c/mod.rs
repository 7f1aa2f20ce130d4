//! Adapters for C and C++. Each is included at the end of the source that defines its function, so
//! that it sees `static` functions and the submission's own types.

mod definition;
mod slots;

use std::collections::BTreeSet;

use salto_model::{Signature, Type};
pub(super) use slots::{Slot, slots};

use self::definition::{Definition, Parameter};
use super::{Adapter, driver_source, files_to_search, label, spellings, starter};
use crate::file::File;
use crate::working_copy::WorkingCopy;
use crate::{Syntax, path};

/// The ways to call `function`, the likeliest first.
pub(super) fn adapters(copy: &WorkingCopy, number: usize, function: &Signature) -> Vec<Adapter> {
    let is_cpp = copy.language.syntax == Syntax::Cpp;
    let mut adapters = Vec::new();
    for name in spellings(function) {
        for file in files_to_search(copy) {
            let code = copy.code(file);
            let mut definitions: Vec<Definition> = code
                .definitions(&name)
                .into_iter()
                .filter_map(|(name, node)| Definition::of(name, node, is_cpp))
                .collect();
            // Of two overloads that can both take an integer, the one for integers is meant.
            definitions.sort_by_key(|definition| {
                definition
                    .parameters
                    .iter()
                    .any(|parameter| parameter.base.contains("double"))
            });
            for mut definition in definitions {
                if definition.is_template {
                    instantiate(&mut definition, function);
                }
                let members = copy
                    .all_code()
                    .into_iter()
                    .find_map(|index| definition::members(&copy.code(index), &definition.result));
                for callee in &definition.callees {
                    let writer = Writer {
                        number,
                        is_cpp,
                        parameters: &definition.parameters,
                        ..Writer::default()
                    };
                    let Some((mut types, code)) =
                        writer.write(function, callee, members.as_deref())
                    else {
                        continue;
                    };
                    if let Some(namespace) = definition.namespace.strip_suffix("::") {
                        types.insert_str(0, &format!("using namespace {namespace};\n"));
                    }
                    adapters.push(Adapter { file, types, code });
                }
            }
        }
    }
    adapters
}

/// Gives a template the starter file's types.
fn instantiate(definition: &mut Definition, function: &Signature) {
    if definition
        .parameters
        .iter()
        .any(|parameter| parameter.pointers > 0)
    {
        let slots = function
            .parameters
            .iter()
            .flat_map(|parameter| slots(&parameter.ty));
        let of_slot = |slot: Slot| Parameter {
            base: starter::cpp_type(&slot.scalar.unwrap_or(Type::Int)),
            pointers: slot.depth,
            is_primitive: true,
            ..Parameter::default()
        };
        definition.parameters = slots.map(of_slot).collect();
    } else {
        definition.parameters = function
            .parameters
            .iter()
            .map(|parameter| Parameter {
                base: starter::cpp_type(&parameter.ty),
                ..Parameter::default()
            })
            .collect();
    }
}

/// Writes one adapter, using up the definition's parameters from the left.
#[derive(Default)]
struct Writer<'a> {
    number: usize,
    is_cpp: bool,
    parameters: &'a [Parameter],
    types: String,
    variables: String,
    arguments: Vec<String>,
}

impl Writer<'_> {
    /// The adapter's type names and its code. `None` if the parameters are too few or too many.
    /// `members` are those of the result, if it is a structure.
    fn write(
        mut self,
        function: &Signature,
        callee: &str,
        members: Option<&[String]>,
    ) -> Option<(String, String)> {
        let reading: String = function
            .parameters
            .iter()
            .map(|parameter| self.read_argument(&parameter.ty))
            .collect::<Option<_>>()?;
        let outputs = self
            .parameters
            .iter()
            .take_while(|parameter| !parameter.has_default)
            .count();
        let mut places = (0..outputs)
            .map(|_| self.take_output())
            .collect::<Option<Vec<_>>>()?;
        let call = format!("{callee}({})", self.arguments.join(", "));
        let keep_result = format!("__typeof__({call}) salto_result = {call};\n");
        let ending = match (
            &function.returns,
            function.returns.as_ref().map_or(0, |ty| slots(ty).len()),
        ) {
            (None, _) if outputs == 0 => format!("{call};\nsalto_write_word(\"None\");\n"),
            (Some(ty), count) if outputs == count => {
                format!("{call};\n{}", slots::write(ty, &places))
            }
            (Some(ty), count) if outputs + 1 == count => {
                places.insert(0, "salto_result".into());
                keep_result + &slots::write(ty, &places)
            }
            (Some(ty), count) if outputs == 0 => {
                match members.filter(|members| members.len() == count) {
                    Some(members) => {
                        keep_result
                            + &slots::write(
                                ty,
                                &members
                                    .iter()
                                    .map(|member| format!("salto_result.{member}"))
                                    .collect::<Vec<_>>(),
                            )
                    }
                    None if self.is_cpp => format!("salto::{}::write({call});\n", slots::shape(ty)),
                    None => return None,
                }
            }
            _ => return None,
        };
        Some((
            self.types,
            format!(
                "void salto_call_{}(void) {{\n{}{reading}{{\n{ending}}}\n}}\n",
                self.number, self.variables
            ),
        ))
    }

    /// Uses up the next parameter. Declares a variable of the type `base` with `pointers`, passes it
    /// as `pass` says, and returns its name.
    fn take(&mut self, base: &str, pointers: usize, pass: impl Fn(&str, &str) -> String) -> String {
        let position = self.arguments.len();
        let (type_name, variable) = (
            format!("salto_type_{}_{position}", self.number),
            format!("salto_argument_{position}"),
        );
        self.types += &format!("typedef {base} {}{type_name};\n", "*".repeat(pointers));
        self.variables += &format!("static {type_name} {variable};\n");
        self.arguments.push(pass(&type_name, &variable));
        self.parameters = &self.parameters[1..];
        variable
    }

    fn take_input(&mut self) -> Option<String> {
        let parameter = self.parameters.first()?;
        let is_cpp = self.is_cpp;
        Some(self.take(
            &parameter.base,
            parameter.pointers,
            |type_name, variable| match parameter.reference {
                "&&" => format!("static_cast<{type_name} &&>({variable})"),
                // `char **` does not turn into `const char **` by itself.
                _ if parameter.pointers > 1 && !is_cpp => format!("(void *){variable}"),
                _ if parameter.pointers > 1 => format!("salto::AnyConst<{type_name}>({variable})"),
                _ => variable.to_owned(),
            },
        ))
    }

    /// Takes a parameter through which the function gives back a part of its result.
    fn take_output(&mut self) -> Option<String> {
        let parameter = self.parameters.first()?;
        Some(match parameter.reference {
            "" => self.take(
                &parameter.base,
                parameter.pointers.checked_sub(1)?,
                |_, variable| format!("&{variable}"),
            ),
            _ => self.take(&parameter.base, parameter.pointers, |_, variable| {
                variable.to_owned()
            }),
        })
    }

    fn read_argument(&mut self, ty: &Type) -> Option<String> {
        let first = self.parameters.first()?;
        if self.is_cpp && first.pointers == 0 && !first.is_primitive {
            return Some(format!(
                "salto::{}::read({});\n",
                slots::shape(ty),
                self.take_input()?
            ));
        }
        let mut slots: Vec<(usize, Slot)> = slots(ty).into_iter().enumerate().collect();
        // As in `int length, int values[]`.
        if slots[0].1.depth > 0 && first.pointers == 0 && first.is_primitive {
            slots.sort_by_key(|(_, slot)| slot.scalar.is_some());
        }
        let mut places = vec![String::new(); slots.len()];
        for (position, slot) in slots {
            // As in `int **grid, int rows, int columns`.
            let is_width =
                slot.scalar.is_none() && slot.depth == 1 && self.parameters.first()?.pointers == 0;
            places[position] = if is_width {
                self.take("int", 1, |_, lengths| format!("{lengths}[0]"))
            } else {
                self.take_input()?
            };
        }
        Some(slots::read(ty, &places))
    }
}

/// The compiled source in which the code of the file `index` ends up. One is made for a header that
/// no source includes.
fn translation_unit(copy: &mut WorkingCopy, index: usize) -> usize {
    let compiled = copy.compiled();
    let file = &copy.files[index];
    let includes_it = |other: &usize| {
        copy.code(*other)
            .imported_paths()
            .iter()
            .any(|included| path::name(included) == file.name())
    };
    if let Some(&unit) = compiled
        .iter()
        .find(|&&other| other == index)
        .or_else(|| compiled.iter().find(|other| includes_it(other)))
    {
        return unit;
    }
    copy.files.push(driver_source(
        &format!(".salto/unit_{index}.c"),
        format!("#include \"../{}\"\n", file.path),
    ));
    copy.files.len() - 1
}

/// Adds the adapters to their sources, and the driver as a source of its own that runs before `main`.
pub(super) fn attach(
    copy: &mut WorkingCopy,
    functions: &[Signature],
    adapters: &[(usize, &Adapter)],
) {
    let mut macros = BTreeSet::new();
    for code in copy.all_code().into_iter().map(|index| copy.code(index)) {
        let definitions = code
            .nodes()
            .filter(|node| node.is(&["preproc_def", "preproc_function_def"]));
        macros.extend(
            definitions.filter_map(|node| Some(format!("#undef {}\n", node.field("name")?.text()))),
        );
    }
    let undefine: String = macros.into_iter().collect();
    let units: Vec<usize> = adapters
        .iter()
        .map(|(_, adapter)| translation_unit(copy, adapter.file))
        .collect();
    for &unit in BTreeSet::from_iter(&units) {
        let own = || {
            adapters
                .iter()
                .zip(&units)
                .filter(|(_, own)| **own == unit)
                .map(|(adapter, _)| adapter)
        };
        let labelled = |part: fn(&Adapter) -> &str| {
            own()
                .map(|(number, adapter)| {
                    format!("#line 1 \"{}h\"\n{}", label(*number), part(adapter))
                })
                .collect::<String>()
        };
        let (types, code) = (
            labelled(|adapter| &adapter.types),
            labelled(|adapter| &adapter.code),
        );
        let path = format!(".salto/adapters_{unit}.h");
        copy.files.push(File::generated(
            &path,
            format!("#pragma GCC system_header\n{types}{undefine}#include \"adapter.h\"\n{code}"),
        ));
        let source = &mut copy.files[unit];
        let include = format!(
            "\n\n#include \"{}{path}\"\n",
            "../".repeat(source.path.matches('/').count())
        );
        source.set_bytes([source.bytes(), include.as_bytes()].concat());
    }
    let declarations: String = adapters
        .iter()
        .map(|(number, _)| format!("void salto_call_{number}(void);\n"))
        .collect();
    let case = |(number, _): &(usize, &Adapter)| {
        format!(
            "if (!strcmp(name, \"{}\")) return salto_call_{number}(), 1;\n",
            functions[*number].name
        )
    };
    let dispatch = format!(
        "{declarations}static int salto_dispatch(const char *name) {{\n{}return 0;\n}}\n",
        adapters.iter().map(case).collect::<String>()
    );
    copy.files.extend([
        File::generated(".salto/adapter.h", include_str!("../drivers/adapter.h")),
        File::generated(
            ".salto/driver.h",
            include_str!("../drivers/driver.h").to_owned() + &dispatch,
        ),
        driver_source(".salto/driver.c", "#include \"driver.h\"\n"),
    ]);
    copy.flags.push("-Wl,--wrap=main".into());
    if copy.language.syntax == Syntax::C {
        copy.flags
            .extend(["-Dabort=salto_abort", "-D__assert_fail=salto_assert_fail"].map(String::from));
    }
}
