//! The package and classes of one Java file.

use std::ops::Range;

use crate::code::Code;

pub(super) struct Outline {
    /// Its name, and the whole statement.
    pub package: Option<(String, Range<usize>)>,
    /// Outer ones before those within them.
    pub classes: Vec<Class>,
}

/// A class, interface, enum or record.
pub(super) struct Class {
    pub name: String,
    /// With the classes around it, as the JVM spells it: `Outer$Inner`.
    pub binary_name: String,
    pub is_top: bool,
    /// Where its `public` stands.
    pub public: Option<Range<usize>>,
    /// Its opening brace.
    pub open: usize,
}

impl Outline {
    pub fn of(code: &Code) -> Self {
        let package = pattern!(r"\A\s*(package\s+([\w$. \t]+);)").captures(&code.mask);
        let package = package.and_then(|parts| {
            Some((
                code.text(parts.get(2)?.range()).replace([' ', '\t'], ""),
                parts.get(1)?.range(),
            ))
        });
        let mut classes: Vec<Class> = Vec::new();
        for parts in pattern!(r"\b(?:class|interface|enum|record)\s+([\w$]+)[^;{}=]*\{")
            .captures_iter(&code.mask)
            .take(2000)
        {
            let (whole, Some(name)) = (parts.get_match(), parts.get(1)) else {
                continue;
            };
            let name = code.text(name.range());
            let outer = code
                .parent(whole.start())
                .map(|open| classes.iter().find(|class| class.open == open));
            let binary_name = match outer {
                None => name.clone(),
                Some(Some(outer)) => format!("{}${name}", outer.binary_name),
                // It is local to a method.
                Some(None) => continue,
            };
            let modifiers = modifiers(code, whole.start());
            let public = pattern!(r"\bpublic\b")
                .find(&code.mask[modifiers.clone()])
                .map(|word| modifiers.start + word.start()..modifiers.start + word.end());
            classes.push(Class {
                name,
                binary_name,
                is_top: outer.is_none(),
                public,
                open: whole.end() - 1,
            });
        }
        Self { package, classes }
    }

    pub fn top(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().filter(|class| class.is_top)
    }

    /// The classes that define the method `name`, each with whether it is static there.
    pub fn defining<'a>(
        &'a self,
        code: &'a Code,
        name: &'a str,
    ) -> impl Iterator<Item = (&'a Class, bool, crate::code::Call)> {
        code.calls_of(name)
            .filter(|call| code.body(call).is_some())
            .filter_map(|call| {
                let class = self
                    .classes
                    .iter()
                    .find(|class| Some(class.open) == code.parent(call.span.start))?;
                Some((
                    class,
                    pattern!(r"\bstatic\b").is_match(&code.mask[modifiers(code, call.span.start)]),
                    call,
                ))
            })
    }
}

/// From the end of the previous declaration to `at`.
fn modifiers(code: &Code, at: usize) -> Range<usize> {
    code.mask[..at]
        .rfind([';', '{', '}'])
        .map_or(0, |end| end + 1)..at
}
