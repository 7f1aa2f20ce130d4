//! Specs whose inputs are calls of a problem's functions.
//!
//! The signatures give a layout, in which each argument has some lines. The rest of the crate works
//! on that layout, and a call is translated as it is read or written. With several functions, each
//! one's lines are repeated once or not at all.

mod infer;
mod shape;

use salto_model::{Call, Signature, Type};

use self::shape::{Names, Part, Shape, repeated};
use crate::Spec;
use crate::error::{self, Cause, Fault, Source, SpecError, Violation};
use crate::model::Model;

#[derive(Clone, Debug)]
pub(crate) struct Calls {
    signatures: Vec<Signature>,
    functions: Vec<Function>,
    /// With several functions, the same layout once for each, allowing calls of it alone.
    one_each: Vec<Spec>,
}

#[derive(Clone, Debug)]
struct Function {
    /// The value that is 1 where this function is called. `None` if it is the only one.
    selector: Option<String>,
    parameters: Vec<Shape>,
    names: Names,
}

impl Spec {
    /// The spec whose inputs are calls of `functions`. The `constraints` are about their parameters.
    pub(crate) fn of_calls(
        functions: &[Signature],
        constraints: &[&str],
    ) -> Result<Self, SpecError> {
        let calls = Calls::new(functions, &|_, path| {
            constraints.iter().any(|text| declares_grid(text, path))
        });
        let texts = constraints
            .iter()
            .map(|text| calls.translate(text))
            .collect();
        Self::from_translated(calls, texts)
    }

    /// The same, where each function has `constraints` of its own.
    fn with_constraints(
        functions: &[Signature],
        constraints: &[String],
    ) -> Result<Self, SpecError> {
        let calls = Calls::new(functions, &|index, path| {
            declares_grid(&constraints[index], path)
        });
        let texts: Vec<String> = calls
            .functions
            .iter()
            .zip(constraints)
            .map(|(function, text)| function.translate(text))
            .collect();
        Self::from_translated(calls, vec![texts.join("\n") + "\n"])
    }

    fn from_translated(calls: Calls, mut texts: Vec<String>) -> Result<Self, SpecError> {
        let implied = calls.implied(texts.first().map_or("", String::as_str));
        match texts.first_mut() {
            Some(first) => *first += &implied,
            None => texts.push(implied),
        }
        let parse = |extra: &str| {
            let texts: Vec<&str> = texts.iter().map(String::as_str).chain([extra]).collect();
            Self::parse(&calls.layout(), &texts)
        };
        let spec = parse("").map_err(|mut error| {
            error.at.text = calls.reword(&error.at.text);
            error
        })?;
        let selectors = calls
            .functions
            .iter()
            .filter_map(|function| function.selector.as_ref());
        let one_each = selectors
            .filter_map(|selector| parse(&format!("{selector} == 1")).ok())
            .collect();
        Ok(Self {
            calls: Some(Calls { one_each, ..calls }),
            ..spec
        })
    }
}

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// `text` with the longest of `pairs` that starts at each name replaced. Quoted text stays as it is.
fn replace<'a>(text: &str, pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_whole = |from: &str| {
            rest.strip_prefix(from).is_some_and(|after| {
                !(from.ends_with(is_name_part) && after.starts_with(is_name_part))
            })
        };
        let found = pairs
            .clone()
            .filter(|(from, _)| is_whole(from))
            .min_by_key(|(from, _)| usize::MAX - from.len());
        let length = match (found, first) {
            (Some((from, _)), _) => from.len(),
            (None, '"' | '\'') => quoted_length(rest),
            (None, _) => rest
                .find(|letter| !is_name_part(letter))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        result += found.map_or(&rest[..length], |(_, to)| to);
        rest = &rest[length..];
    }
    result
}

/// The length of the quoted text at the start of `text`, with its quotes.
fn quoted_length(text: &str) -> usize {
    let (mut letters, mut is_escaped) = (text.char_indices(), false);
    let quote = letters.next().map(|(_, quote)| quote);
    let end = letters.find(|&(_, letter)| {
        !std::mem::replace(&mut is_escaped, false)
            && (Some(letter) == quote || {
                is_escaped = letter == '\\';
                false
            })
    });
    end.map_or(text.len(), |(at, _)| at + 1)
}

/// The constraints on one line, without its comment.
fn statements(line: &str) -> Vec<&str> {
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(letter) = line[at..].chars().next().filter(|&letter| letter != '#') {
        if letter == ';' {
            found.push(&line[start..at]);
            start = at + 1;
        }
        at += if "\"'".contains(letter) {
            quoted_length(&line[at..])
        } else {
            letter.len_utf8()
        };
    }
    found.push(&line[start..at]);
    found
}

fn mentions(text: &str, name: &str) -> bool {
    replace(text, [(name, "")].into_iter()).len() < text.len()
}

fn declares_grid(constraints: &str, path: &str) -> bool {
    constraints.contains(&format!("len({path}[0])"))
}

impl Function {
    /// `text` in the layout's names.
    fn translate(&self, text: &str) -> String {
        replace(text, self.names.iter().map(|(from, to)| (&**from, &**to)))
    }
}

impl Calls {
    /// `is_grid` gets the index of a function and the path of a list.
    fn new(signatures: &[Signature], is_grid: &dyn Fn(usize, &str) -> bool) -> Self {
        let function = |(index, signature): (usize, &Signature)| {
            let is_alone = signatures.len() == 1 && !signature.parameters.is_empty();
            let mut names = Names::new();
            let parameters = signature.parameters.iter().map(|parameter| {
                let name = if is_alone {
                    parameter.name.clone()
                } else {
                    format!("{}_{}", signature.name, parameter.name)
                };
                let part = Part {
                    bare: parameter.name.clone(),
                    path: parameter.name.clone(),
                    name,
                    depth: 0,
                };
                Shape::new(
                    &parameter.ty,
                    part,
                    &|path| is_grid(index, path),
                    &mut names,
                )
            });
            Function {
                selector: (!is_alone).then(|| format!("calls_{}", signature.name)),
                parameters: parameters.collect(),
                names,
            }
        };
        Self {
            signatures: signatures.to_vec(),
            one_each: Vec::new(),
            functions: signatures.iter().enumerate().map(function).collect(),
        }
    }

    fn layout(&self) -> String {
        let lines = |function: &Function| {
            let own: Vec<String> = function.parameters.iter().flat_map(Shape::layout).collect();
            match &function.selector {
                Some(selector) if !own.is_empty() => repeated(selector, own),
                _ => own,
            }
        };
        let selectors = self
            .functions
            .iter()
            .filter_map(|function| function.selector.clone());
        selectors
            .chain(self.functions.iter().flat_map(lines))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// `constraints` in the layout's names, line for line. Each holds for every function that has all the parameters it names.
    fn translate(&self, constraints: &str) -> String {
        let translate = |statement: &str| {
            let all = self
                .signatures
                .iter()
                .flat_map(|signature| &signature.parameters);
            let named: Vec<&str> = all
                .map(|parameter| parameter.name.as_str())
                .filter(|name| mentions(statement, name))
                .collect();
            let has_all = |signature: &Signature| {
                !named.is_empty()
                    && named
                        .iter()
                        .all(|name| signature.parameters.iter().any(|own| own.name == *name))
            };
            let functions = self
                .signatures
                .iter()
                .zip(&self.functions)
                .filter(|(signature, _)| has_all(signature));
            let mut versions: Vec<String> = functions
                .map(|(_, function)| function.translate(statement))
                .collect();
            if versions.is_empty() {
                versions.push(statement.to_owned());
            }
            versions.join(";")
        };
        constraints
            .lines()
            .map(|line| {
                statements(line)
                    .into_iter()
                    .map(translate)
                    .collect::<Vec<_>>()
                    .join(";")
                    + "\n"
            })
            .collect()
    }

    /// The constraints that follow from the types, and the defaults for what `stated` leaves open.
    fn implied(&self, stated: &str) -> String {
        let shapes = || {
            self.functions
                .iter()
                .flat_map(|function| &function.parameters)
        };
        let mut lines: Vec<String> = shapes().flat_map(Shape::implied).collect();
        for (name, ty) in shapes().flat_map(Shape::scalars) {
            let is_stated = |word| {
                stated
                    .lines()
                    .flat_map(statements)
                    .any(|statement| mentions(statement, name) && mentions(statement, word))
            };
            match ty {
                Type::Str if !is_stated("in") => lines.push(format!("{name} in \" -~\"")),
                Type::Float if !is_stated("decimals") => {
                    lines.push(format!("decimals({name}) <= 6"))
                }
                _ => {}
            }
        }
        let selectors: Vec<&str> = self
            .functions
            .iter()
            .filter_map(|function| function.selector.as_deref())
            .collect();
        if !selectors.is_empty() {
            lines.push(format!(
                "0 <= {} <= 1; {} == 1",
                selectors.join(", "),
                selectors.join(" + ")
            ));
        }
        lines.join("\n")
    }

    /// `text`, with the layout's names as a teacher writes them.
    fn reword(&self, text: &str) -> String {
        replace(
            text,
            self.functions
                .iter()
                .flat_map(|function| &function.names)
                .map(|(from, to)| (&**to, &**from)),
        )
    }

    /// A value of the layout is declared by no line that the teacher wrote.
    pub fn unbounded(&self, name: &str, side: &'static str) -> SpecError {
        let name = self.reword(name);
        let source = Source {
            part: error::Part::Constraints(0),
            line: 1,
            text: name.clone(),
        };
        Cause::Unbounded { name, side }.at(&source)
    }

    /// The spec to generate from, so that every function gets its share of the calls.
    pub fn spec_of_one(&self, seed: u64) -> Option<&Spec> {
        self.one_each
            .get(seed.checked_rem(self.one_each.len() as u64)? as usize)
    }

    pub fn reword_violation(&self, Violation { fault, .. }: Violation) -> Violation {
        let fault = match fault {
            Fault::Layout { expected, found } => Fault::Layout {
                expected: self.reword(&expected),
                found,
            },
            Fault::Constraint { facts, constraint } => Fault::Constraint {
                facts: self.reword(&facts),
                constraint: self.reword(&constraint),
            },
        };
        Violation { line: 1, fault }
    }

    /// The lines of the layout that stand for `call`.
    pub fn to_lines(&self, call: &[u8], model: &Model) -> Result<Vec<u8>, Violation> {
        let call =
            Call::parse(&String::from_utf8_lossy(call), &self.signatures).map_err(|error| {
                Violation {
                    line: 1,
                    fault: Fault::Layout {
                        expected: "a call".into(),
                        found: format!("a mistake: {error}"),
                    },
                }
            })?;
        let (mut selectors, mut text) = (String::new(), String::new());
        for (signature, function) in self.signatures.iter().zip(&self.functions) {
            let is_called = signature.name == call.signature.name;
            selectors.extend(
                function
                    .selector
                    .as_ref()
                    .map(|_| if is_called { "1\n" } else { "0\n" }),
            );
            for (shape, value) in function
                .parameters
                .iter()
                .zip(&call.arguments)
                .filter(|_| is_called)
            {
                shape.write(value, model, &mut text);
            }
        }
        Ok((selectors + &text).into_bytes())
    }

    /// The call that the layout's `text` stands for. Nothing if its counts disagree with its lists.
    pub fn to_call(&self, text: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(text);
        let mut lines = text.split('\n');
        let called: Vec<usize> = (0..self.functions.len())
            .filter(|&index| self.functions[index].selector.is_none() || lines.next() == Some("1"))
            .collect();
        let call = called.first().and_then(|&index| {
            let arguments = self.functions[index]
                .parameters
                .iter()
                .map(|shape| shape.read(&mut lines))
                .collect::<Option<_>>()?;
            Some(format!(
                "{}\n",
                Call {
                    signature: &self.signatures[index],
                    arguments
                }
            ))
        });
        call.unwrap_or_default().into_bytes()
    }
}
