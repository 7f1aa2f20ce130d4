//! Connects a driver to a function that is there, but not quite as declared: it takes a reference,
//! is `static`, or is a member of a class.

use crate::Syntax;
use crate::code::{Call, Code};
use crate::draft::Draft;
use crate::file::Origin;

/// A function that a driver declares and the linker did not find.
struct Prototype {
    name: String,
    result: String,
    parameters: Vec<String>,
}

fn missing(draft: &Draft, log: &str) -> Option<Prototype> {
    let mut names = pattern!(r"undefined (?:reference to|symbol:) [`']?(\w+)").captures_iter(log);
    names.find_map(|parts| {
        draft.of(Origin::Package).into_iter().find_map(|index| {
            let code = draft.code(index);
            let call = code.calls_of(&parts[1]).find(|call| {
                code.parent(call.span.start).is_none() && code.after(call.span.end).starts_with(';')
            })?;
            let result = code
                .before(call.span.start)
                .rsplit([';', '}', '\n'])
                .next()?
                .trim()
                .trim_start_matches("extern ")
                .to_owned();
            Some(Prototype {
                name: parts[1].to_owned(),
                result,
                parameters: parameters(&code, &call),
            })
        })
    })
}

/// Commas between angle brackets separate no parameters.
fn parameters(code: &Code, call: &Call) -> Vec<String> {
    let mut parameters: Vec<String> = Vec::new();
    for piece in call
        .arguments
        .iter()
        .map(|range| &code.mask[range.clone()])
        .filter(|piece| *piece != "void")
    {
        match parameters
            .last_mut()
            .filter(|last| last.matches('<').count() > last.matches('>').count())
        {
            Some(last) => *last += &format!(", {piece}"),
            None => parameters.push(piece.to_owned()),
        }
    }
    parameters
}

pub(in crate::dialect) fn missing_signature(draft: &Draft, log: &str) -> Option<String> {
    missing(draft, log).map(
        |Prototype {
             name,
             result,
             parameters,
         }| format!("{result} {name}({})", parameters.join(", ")),
    )
}

pub(super) fn adapt(draft: &mut Draft, log: &str) -> bool {
    let Some(Prototype {
        name,
        result,
        parameters,
    }) = missing(draft, log).filter(|_| draft.language.syntax == Syntax::Cpp)
    else {
        return false;
    };
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for (number, parameter) in parameters.iter().enumerate() {
        let named = pattern!(r"^(.*[ \t\n&*>])(\w+)\s*((?:\[\w*\])*)$").captures(parameter);
        let named = named.filter(|parts| {
            !["int", "long", "char", "short", "double"].contains(&&parts[2])
                && parts[1].trim() != "const"
        });
        let (kind, bounds) = named
            .as_ref()
            .map_or((parameter.as_str(), ""), |parts| (&parts[1], &parts[3]));
        declared.push(format!("{kind} salto_{number}{bounds}"));
        passed.push(format!("salto_{number}"));
    }
    let own_name = format!("{name}_of_submission");
    draft.edit_all(&format!("called its `{name}` through a function with the signature that the driver declares"), |code| {
        let Some(definition) = code.calls_of(&name).find(|call| code.body(call).is_some()).filter(|_| !code.has_word(&own_name)) else {
            return Vec::new();
        };
        let before = code.before(definition.span.start);
        let owner = match code.parent(definition.span.start) {
            Some(open) => pattern!(r"(class|struct|namespace)\s+(\w+)[^;{}]*$").captures(code.before(open)).map(|parts| (parts[2].to_owned(), &parts[1] == "namespace")),
            None => pattern!(r"(\w+)::$").captures(before).map(|parts| (parts[1].to_owned(), false)),
        };
        let through = match owner {
            Some((space, true)) => format!("{space}::"),
            Some((class, false)) => format!("(new {class}())->"),
            None => String::new(),
        };
        let (declared, passed, end) = (declared.join(", "), passed.join(", "), code.mask.len());
        let forwarder = format!("\nusing namespace std;\n{result} {name}({declared}) {{ return {through}{own_name}({passed}); }}\n");
        code.words(&name).map(|word| (word, own_name.clone())).chain([(end..end, forwarder)]).collect()
    })
}
