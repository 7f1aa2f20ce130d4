//! Writes the keys of `salto.yaml` that the exported copies of a problem need.

use salto_model::Suite;

use crate::yaml::scalar;

/// The `key: value` lines for those settings of `suite` that no ICPC package can state.
pub(crate) fn lines_beyond_icpc(suite: &Suite) -> Vec<String> {
    let limits = &suite.limits;
    let factors = limits.time_factors.iter();
    let factors =
        Vec::from_iter(factors.map(|(code, factor)| format!("{}: {factor}", scalar(code, false))));
    let lines = [
        (!factors.is_empty()).then(|| format!("time_factors: {{{}}}", factors.join(", "))),
        limits
            .stack
            .map(|stack| format!("stack_limit: {}", stack.as_mib())),
        limits
            .recursion
            .map(|depth| format!("recursion_limit: {depth}")),
        suite.raw.then(|| "raw: true".into()),
        (suite.encoding.as_ref()).map(|name| format!("encoding: {name}")),
    ];
    lines.into_iter().flatten().collect()
}
