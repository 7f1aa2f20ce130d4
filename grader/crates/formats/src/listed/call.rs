//! The keys of a case that calls a function: `call`, `setup`, `returns` and `raises`.

use salto_model::{Call, Case, Invocation, Signature, Type, Value};

use crate::error::Result;
use crate::yaml::{self, Node};

/// Makes a call of `case`, if `node` has one. Its standard input and expected outputs are set already.
pub(super) fn read(node: &Node, functions: &[Signature], case: &mut Case) -> Result<()> {
    // `returns: null` states a result too.
    let stated = |key: &str| {
        Ok::<_, crate::Error>(
            node.entries()?
                .iter()
                .find(|(name, _)| name == key)
                .map(|(_, value)| value),
        )
    };
    let call = node.get("call");
    let (misplaced, cause) = match call {
        Some(_) => (&["args", "run", "exit"][..], "cannot go with `call`"),
        None => (&["setup", "returns", "raises"][..], "needs `call`"),
    };
    for key in misplaced {
        if let Some(value) = stated(key)? {
            return Err(value.error(format!("`{key}` {cause}")));
        }
    }
    let Some(call) = call else {
        return Ok(());
    };
    let (input, signature) = match (functions, node.get("setup")) {
        ([], setup) => (statements(setup, call)?, None),
        (_, Some(setup)) => {
            return Err(
                setup.error("`setup` cannot go with `function`, whose calls take literals only")
            );
        }
        (_, None) => {
            let parsed = Call::parse(call.text()?, functions).map_err(|cause| call.error(cause))?;
            (format!("{parsed}\n"), Some(parsed.signature))
        }
    };
    let stdin = case.input.read().map_err(|cause| node.error(cause))?;
    case.invocation = Invocation::Call {
        stdin: salto_files::to_text(&stdin),
    };
    case.input = input.as_str().into();
    let answer = match (stated("returns")?, node.get("raises")) {
        (Some(_), Some(raises)) => return Err(raises.error("give `returns` or `raises`, not both")),
        (Some(returns), None) => format!("{}\n", result(returns, signature)?),
        (None, Some(raises)) => format!("raises {}\n", class_name(raises)?),
        (None, None)
            if case.expected.checks_answer
                && signature.is_some_and(|own| own.returns.is_none()) =>
        {
            return Err(call.error(
                "this case checks nothing, since the function returns nothing; state its `stdout`",
            ));
        }
        (None, None) => return Ok(()),
    };
    (case.answer, case.expected.checks_answer) = (answer.as_str().into(), true);
    Ok(())
}

/// The lines of `setup`, and then the call, which a driver expects on the last line.
fn statements(setup: Option<&Node>, call: &Node) -> Result<String> {
    let mut text = String::new();
    for statement in setup.map_or(&[][..], Node::items) {
        text += statement.text()?.trim_end();
        text.push('\n');
    }
    Ok(text + super::one_line(call)? + "\n")
}

fn class_name(node: &Node) -> Result<&str> {
    let name = node.text()?.trim();
    let is_name = !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_.:".contains(c));
    let unqualified = name
        .rsplit(['.', ':'])
        .next()
        .filter(|last| is_name && !last.is_empty());
    unqualified.ok_or_else(|| node.expected("the name of an exception's class, such as ValueError"))
}

fn result(node: &Node, signature: Option<&Signature>) -> Result<Value> {
    let ty = signature.and_then(|signature| signature.returns.as_ref());
    let value = yaml::literal(node, ty)?;
    match (signature, ty) {
        (_, Some(ty)) if !ty.admits(&value) => Err(misfit(node, &value, ty)),
        (Some(signature), None) if value != Value::None => {
            Err(node.error(format!("`{}` returns nothing", signature.name)))
        }
        _ => Ok(value),
    }
}

fn misfit(node: &Node, value: &Value, ty: &Type) -> crate::Error {
    node.error(format!(
        "`{:.60}` does not fit the result's type, `{ty}`",
        value.to_string()
    ))
}
