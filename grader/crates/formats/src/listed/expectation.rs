//! What a listed case expects of one output.

use salto_model::{Comparison, Matcher, Pattern, Tokens};

use super::{comparison, files, keys};
use crate::error::Result;
use crate::package::Package;
use crate::patterns;
use crate::yaml::{Node, Value, scalars};

/// `inherited` is the comparison that the case states.
pub(super) fn read(
    package: &Package,
    node: &Node,
    inherited: Option<&Comparison>,
) -> Result<Matcher> {
    let rules = Rules {
        package,
        comparison: inherited.cloned(),
        ignore_case: false,
    };
    rules.matcher(node)
}

/// How to compare, as stated so far. It holds for all that is nested within.
struct Rules<'a> {
    package: &'a Package<'a>,
    comparison: Option<Comparison>,
    ignore_case: bool,
}

impl Rules<'_> {
    fn matcher(&self, node: &Node) -> Result<Matcher> {
        let all = match node.value() {
            Value::Scalar { text, .. } => return Ok(self.equals(text.as_str().into())),
            Value::Map(_) => self.all_in(node)?,
            Value::List(items) if items.iter().all(Node::is_map) => items
                .iter()
                .map(|item| self.matcher(item))
                .collect::<Result<_>>()?,
            Value::List(_) => {
                return Err(node.error(
                    "expected text, found a list; put the text in quotes, or list alternatives \
                     under `any_of`",
                ));
            }
            Value::Null => return Err(node.expected("text, or a form such as {contains: …}")),
        };
        match <[Matcher; 1]>::try_from(all) {
            Ok([only]) => Ok(only),
            Err(all) if all.is_empty() => Err(node.error(
                "this checks nothing; give `text`, `file`, `contains`, `not_contains`, \
                 `regex`, `numbers` or `any_of`",
            )),
            Err(all) => Ok(Matcher::AllOf(all)),
        }
    }

    fn all_in(&self, map: &Node) -> Result<Vec<Matcher>> {
        map.refuse_unknown_keys(&keys::names(keys::EXPECTATION))?;
        let rules = Self {
            package: self.package,
            comparison: comparison(map)?.or(self.comparison.clone()),
            ignore_case: map.flag_of("ignore_case")?.unwrap_or(self.ignore_case),
        };
        let is_equality = map.get("text").or(map.get("file")).is_some();
        if is_equality && rules.ignore_case && rules.comparison == Some(Comparison::Exact) {
            return Err(map.error("`ignore_case` cannot go with `compare: exact`"));
        }
        let mut all = Vec::new();
        for (key, value) in map.entries()? {
            if value.is_null() {
                return Err(value.error(format!("`{key}` has no value")));
            }
            match key.as_str() {
                "text" => all.push(rules.equals(value.text()?.into())),
                "file" => all.push(rules.equals(files::problem_file(self.package, value)?)),
                "contains" => all.extend(
                    rules
                        .patterns(value, patterns::text)?
                        .map(Matcher::Contains),
                ),
                "not_contains" => all.extend(
                    rules
                        .patterns(value, patterns::text)?
                        .map(Matcher::NotContains),
                ),
                "regex" => all.extend(
                    rules
                        .patterns(value, patterns::in_any_line)?
                        .map(Matcher::Contains),
                ),
                "numbers" => all.push(rules.numbers(value)?),
                "any_of" if value.is_list() && !value.items().is_empty() => {
                    let alternatives = value.items().iter().map(|item| rules.matcher(item));
                    all.push(Matcher::AnyOf(alternatives.collect::<Result<_>>()?));
                }
                "any_of" => return Err(value.expected("a list of at least one alternative")),
                _ => {}
            }
        }
        Ok(all)
    }

    fn equals(&self, content: salto_model::Content) -> Matcher {
        // In a picture or a sound, a byte that looks like white space is data.
        let for_bytes = || salto_files::is_binary(&content).then_some(Comparison::Exact);
        let mut comparison = self.comparison.clone().or_else(for_bytes);
        if self.ignore_case {
            let stated = self.package.settings.compare.as_ref();
            let of_problem = || stated?.value.items().join(" ").parse().ok();
            let base = comparison
                .or_else(of_problem)
                .filter(|base| *base != Comparison::Exact);
            let mut base = base.unwrap_or(Comparison::Tokens(Tokens::default()));
            if let Comparison::Tokens(rules)
            | Comparison::Lines(rules)
            | Comparison::AnyOrder(rules)
            | Comparison::Prompts(rules) = &mut base
            {
                rules.ignore_case = true;
            }
            comparison = Some(base);
        }
        Matcher::Equals {
            content,
            comparison,
        }
    }

    fn patterns(
        &self,
        node: &Node,
        make: fn(&str, bool) -> Result<Pattern, patterns::BadPattern>,
    ) -> Result<impl Iterator<Item = Pattern>> {
        let pattern = |item: &Node| match item.text()? {
            "" => Err(item.error("every output contains the empty text")),
            text => make(text, self.ignore_case).map_err(|cause| item.error(cause)),
        };
        let patterns: Vec<_> = node.items().iter().map(pattern).collect::<Result<_>>()?;
        Ok(patterns.into_iter())
    }

    fn numbers(&self, node: &Node) -> Result<Matcher> {
        let numbers = node.words()?;
        for number in &numbers {
            scalars::number(number).map_err(|cause| node.error(scalars::refusal(number, cause)))?;
        }
        Ok(Matcher::Numbers {
            numbers,
            tolerance: self
                .comparison
                .as_ref()
                .and_then(|own| own.rules().tolerance),
        })
    }
}
