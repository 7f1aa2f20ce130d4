//! Parses `input`: the lines of a file, and the values on them.

use super::lower::Lowering;
use super::syntax::{Parser, Term};
use super::tokens::{Token, literal};
use super::{Declarations, first_line};
use crate::error::{Cause, Part, Source, SpecError};
use crate::expr::{Expr, Op};
use crate::model::{
    Branch, Constraint, FILE, Item, Kind, Model, Node, Origin, Scope, ScopeId, Until, Var, VarId,
};

const MOST_VALUES: usize = 200;
const MOST_SCOPES: usize = 100;
const MOST_NESTING: usize = 8;
const MOST_BRANCHES: usize = 64;
const RESERVED: [&str; 7] = ["answer", "and", "or", "in", "repeat", "until", "either"];

pub(super) fn parse(text: &str, declared: &Declarations) -> Result<Model, SpecError> {
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let source = Source {
            part: Part::Input,
            line: index + 1,
            text: line.trim().to_owned(),
        };
        let parser = Parser::new(line).map_err(|cause| cause.at(&source))?;
        if parser.peek().is_some() {
            let indent = line.len() - line.trim_start().len();
            lines.push(Line {
                indent,
                text: line,
                source,
            });
        }
    }
    let mut layout = Layout {
        model: Model::default(),
        declared,
        source: first_line(text, Part::Input),
        branch: None,
    };
    layout.model.scopes.push(Scope {
        parent: FILE,
        count: Expr::Const(1),
        vars: Vec::new(),
        children: Vec::new(),
        branch: None,
    });
    match layout.block(&lines, FILE) {
        Ok(nodes) if nodes.is_empty() => Err(Cause::Misuse("it has no lines").at(&layout.source)),
        Ok(nodes) => Ok(Model {
            layout: nodes,
            ..layout.model
        }),
        Err(cause) => Err(cause.at(&layout.source)),
    }
}

struct Line<'a> {
    indent: usize,
    text: &'a str,
    source: Source,
}

struct Layout<'a> {
    model: Model,
    declared: &'a Declarations,
    /// The line being parsed.
    source: Source,
    /// The line of an `either` being parsed.
    branch: Option<Branch>,
}

impl Layout<'_> {
    fn block(&mut self, mut lines: &[Line], scope: ScopeId) -> Result<Vec<Node>, Cause> {
        let (mut nodes, indent) = (Vec::new(), lines.first().map(|line| line.indent));
        while let [line, rest @ ..] = lines {
            self.source = line.source.clone();
            if Some(line.indent) != indent {
                return Err(Cause::Misuse("its indentation matches no line above it"));
            }
            if let Some(Node::Repeat {
                until: Some(Until::End),
                ..
            }) = nodes.last()
            {
                return Err(Cause::Misuse("nothing can follow `repeat until end`"));
            }
            let indented = rest.iter().take_while(|next| next.indent > line.indent);
            let (body, after) = rest.split_at(indented.count());
            let mut parser = Parser::new(line.text)?;
            let is_header =
                parser.ends_with_colon() || parser.sees("repeat") || parser.sees("either");
            nodes.push(match (is_header, body) {
                (true, []) => return Err(Cause::Misuse("indented lines must follow it")),
                (true, _) if parser.eat("either") => self.either(parser, body, scope)?,
                (true, _) => self.repeat(parser, body, scope)?,
                (false, []) => self.line(parser, scope)?,
                (false, [next, ..]) => {
                    self.source = next.source.clone();
                    return Err(Cause::Misuse(
                        "only `repeat …:` and `either:` have indented lines",
                    ));
                }
            });
            lines = after;
        }
        Ok(nodes)
    }

    fn repeat(
        &mut self,
        mut parser: Parser,
        body: &[Line],
        parent: ScopeId,
    ) -> Result<Node, Cause> {
        parser.expect("repeat", "`repeat` or `either`")?;
        let count = (!parser.sees("until")).then(|| parser.term()).transpose()?;
        let until = if !parser.eat("until") {
            None
        } else if parser.eat("end") {
            Some(Until::End)
        } else if let Some(Token::Quoted(text)) = parser.peek().cloned() {
            parser.next();
            Some(Until::Line(literal(&text)))
        } else {
            return Err(parser.unexpected("`end`, or a line in quotes"));
        };
        end_of_header(parser)?;
        if until == Some(Until::End) && parent != FILE {
            return Err(Cause::Misuse(
                "`repeat until end` cannot be inside another `repeat`",
            ));
        }
        let count = match (count, &until) {
            (Some(count), None) => self.size(&count, parent)?,
            (Some(Term::Name(name)), _) => {
                Expr::Var(self.var(&name, Kind::Length, parent, None)?)
            }
            (None, _) => Expr::Var(self.var("", Kind::Length, parent, None)?),
            _ => return Err(Cause::Usage("repeat k until \"0 0\":")),
        };
        let scope = self.scope(parent, count)?;
        let body = self.block(body, scope)?;
        if let (Some(Until::Line(last)), Some(Node::Line(items))) = (&until, body.first()) {
            self.differs_from_terminator(items, last, scope);
        }
        Ok(Node::Repeat { scope, until, body })
    }

    /// Records that the first line of a repetition is not the terminator, if both are integers.
    fn differs_from_terminator(&mut self, items: &[Item], last: &[u8], scope: ScopeId) {
        let last = String::from_utf8_lossy(last);
        let differs = |(item, word): (&Item, &str)| match *item {
            Item::Number(var) if self.model.vars[var].kind == Kind::Integer => {
                Some(Op::Ne.of(Expr::Var(var), i128::from(word.parse::<i64>().ok()?)))
            }
            _ => None,
        };
        let ways: Option<Vec<_>> = items.iter().zip(last.split(' ')).map(differs).collect();
        if let Some(ways) = ways.filter(|_| items.len() == last.split(' ').count()) {
            self.derive(super::lower::any(ways), scope);
        }
    }

    fn either(&mut self, parser: Parser, body: &[Line], scope: ScopeId) -> Result<Node, Cause> {
        end_of_header(parser)?;
        if body.len() > MOST_BRANCHES {
            let (what, most) = ("lines in an `either`", MOST_BRANCHES);
            return Err(Cause::TooLarge { what, most });
        }
        let choice = self.var("", Kind::Choice { lines: body.len() }, scope, None)?;
        let mut lines: Vec<Vec<Item>> = Vec::new();
        for (index, line) in body.iter().enumerate() {
            self.source = line.source.clone();
            self.branch = Some(Branch {
                choice,
                lines: 1 << index,
            });
            let parser = Parser::new(line.text)?;
            let (false, Node::Line(items)) = (parser.ends_with_colon(), self.line(parser, scope)?)
            else {
                return Err(Cause::Misuse("each alternative of an `either` is one line"));
            };
            let own = Item::prefix(&items);
            if own.is_empty() {
                return Err(Cause::Misuse(
                    "each line of an `either` starts with a number, or a word in quotes",
                ));
            }
            let starts = |a: &[u8], b: &[u8]| {
                a.strip_prefix(b)
                    .is_some_and(|r| matches!(r, [] | [b' ', ..]))
            };
            let mut others = lines.iter().map(|other| Item::prefix(other));
            if others.any(|other| starts(&own, &other) || starts(&other, &own)) {
                return Err(Cause::Misuse(
                    "an earlier line of this `either` starts the same way",
                ));
            }
            lines.push(items);
        }
        self.branch = None;
        Ok(Node::Either { choice, lines })
    }

    fn line(&mut self, mut parser: Parser, scope: ScopeId) -> Result<Node, Cause> {
        let mut items = Vec::new();
        while parser.peek().is_some() {
            let (start, unexpected) = (
                parser.at,
                parser.unexpected("a name, a number or quoted text"),
            );
            parser.eat("-");
            items.push(match parser.next() {
                Some(Token::Number(_)) => Item::Literal(parser.text_since(start).into()),
                _ if parser.at != start + 1 => return Err(unexpected),
                Some(Token::Quoted(text)) => Item::Literal(literal(&text)),
                Some(Token::Name(name)) if parser.eat_all(&["[", "]"]) => match parser.peek() {
                    Some(_) => {
                        return Err(Cause::Misuse("a list without a size must end its line"));
                    }
                    None => self.open_list(&name, scope)?,
                },
                Some(Token::Name(name)) => {
                    let sizes = parser.subscripts()?;
                    let alone = items.is_empty() && parser.peek().is_none();
                    match &sizes[..] {
                        [] => self.value(&name, scope, None, alone)?,
                        [size] => self.list(&name, size, scope, None, alone)?,
                        [rows, columns] if alone => return self.grid(&name, rows, columns, scope),
                        [_, _] => return Err(Cause::Misuse("a grid has its lines to itself")),
                        _ => {
                            return Err(Cause::Misuse(
                                "for a third size, put the grid in a `repeat`",
                            ));
                        }
                    }
                }
                _ => return Err(unexpected),
            });
        }
        Ok(Node::Line(items))
    }

    fn grid(
        &mut self,
        name: &str,
        rows: &Term,
        columns: &Term,
        parent: ScopeId,
    ) -> Result<Node, Cause> {
        let count = self.size(rows, parent)?;
        self.at_least(0, &self.size(columns, parent)?, parent);
        let scope = self.scope(parent, count)?;
        let row = self.list(name, columns, scope, Some(scope), true)?;
        Ok(Node::Repeat {
            scope,
            until: None,
            body: vec![Node::Line(vec![row])],
        })
    }

    /// A list of characters is one word, unless its elements have a length of their own.
    fn list(
        &mut self,
        name: &str,
        size: &Term,
        parent: ScopeId,
        collection: Option<ScopeId>,
        alone: bool,
    ) -> Result<Item, Cause> {
        let count = self.size(size, parent)?;
        let scope = self.scope(parent, count)?;
        let collection = collection.or(Some(scope));
        match self.declared.kinds.get(name) {
            Some(kind @ Kind::Character { .. }) if !self.declared.measured.contains(name) => {
                self.text(name, kind, scope, collection, None, alone)
            }
            _ => Ok(Item::List {
                scope,
                item: Box::new(self.value(name, scope, collection, false)?),
                length: None,
            }),
        }
    }

    fn open_list(&mut self, name: &str, parent: ScopeId) -> Result<Item, Cause> {
        let is_words = matches!(self.declared.kinds.get(name), Some(Kind::Character { .. }));
        let length_name = if is_words {
            String::new()
        } else {
            format!("len({name})")
        };
        let length = self.var(&length_name, Kind::Length, parent, None)?;
        let scope = self.scope(parent, Expr::Var(length))?;
        let item = Box::new(self.value(name, scope, Some(scope), false)?);
        Ok(Item::List {
            scope,
            item,
            length: Some(length),
        })
    }

    fn value(
        &mut self,
        name: &str,
        scope: ScopeId,
        collection: Option<ScopeId>,
        alone: bool,
    ) -> Result<Item, Cause> {
        match self.declared.kinds.get(name).unwrap_or(&Kind::Integer) {
            kind @ Kind::Character { .. } => {
                let length = self.var(&format!("len({name})"), Kind::Length, scope, collection)?;
                if !alone {
                    self.at_least(1, &Expr::Var(length), scope);
                }
                let letters = self.scope(scope, Expr::Var(length))?;
                self.text(
                    name,
                    kind,
                    letters,
                    collection.or(Some(letters)),
                    Some(length),
                    alone,
                )
            }
            kind => Ok(Item::Number(self.var(
                name,
                kind.clone(),
                scope,
                collection,
            )?)),
        }
    }

    fn text(
        &mut self,
        name: &str,
        kind: &Kind,
        scope: ScopeId,
        collection: Option<ScopeId>,
        length: Option<VarId>,
        whole_line: bool,
    ) -> Result<Item, Cause> {
        if !whole_line && matches!(kind, Kind::Character { alphabet } if alphabet.contains(&b' ')) {
            return Err(Cause::Misuse(
                "a string that may hold spaces must be alone on its line",
            ));
        }
        let var = self.var(name, kind.clone(), scope, collection)?;
        Ok(Item::Text {
            var,
            length,
            whole_line,
        })
    }

    fn size(&self, term: &Term, scope: ScopeId) -> Result<Expr, Cause> {
        let size = Lowering::size(&self.model, self.declared, term)?;
        for var in size.vars().into_iter().map(|var| &self.model.vars[var]) {
            let in_line = |own: Branch| {
                self.branch
                    .is_some_and(|b| b.choice == own.choice && b.lines & own.lines != 0)
            };
            if !self.model.is_within(scope, var.scope) || !var.branch.is_none_or(in_line) {
                return Err(Cause::Misuse(
                    "a size must be a single value, read on this line or outside this repetition",
                ));
            }
        }
        Ok(size)
    }

    /// The scope with this parent and count, made if there is none.
    fn scope(&mut self, parent: ScopeId, count: Expr) -> Result<ScopeId, Cause> {
        let scopes = &mut self.model.scopes;
        let choice = |branch: Option<Branch>| branch.map(|branch| branch.choice);
        // Lines of an `either` share a scope only if they share the value that counts it.
        let is_own = |var: &VarId| {
            self.model.vars[*var].kind == Kind::Length && self.model.vars[*var].branch.is_some()
        };
        let may_share = self.branch.is_none() || count.vars().iter().any(is_own);
        let same = scopes[parent].children.iter().copied().find(|&child| {
            let same_lines = may_share && choice(scopes[child].branch) == choice(self.branch);
            scopes[child].count == count && (same_lines || scopes[child].branch == self.branch)
        });
        if let Some(same) = same {
            scopes[same].branch = joined(scopes[same].branch, self.branch);
            return Ok(same);
        }
        let id = scopes.len();
        scopes[parent].children.push(id);
        scopes.push(Scope {
            parent,
            count: count.clone(),
            vars: Vec::new(),
            children: Vec::new(),
            branch: self.branch,
        });
        self.at_least(0, &count, parent);
        if id > MOST_SCOPES {
            return Err(Cause::TooLarge {
                what: "lists and repetitions",
                most: MOST_SCOPES,
            });
        }
        if self.model.upwards(id).count() > MOST_NESTING {
            return Err(Cause::TooLarge {
                what: "levels of repetition",
                most: MOST_NESTING,
            });
        }
        Ok(id)
    }

    fn at_least(&mut self, least: i128, size: &Expr, scope: ScopeId) {
        self.derive(Op::Le.of(least, size), scope);
    }

    /// Records what the layout demands. Reading checks it, so it only guides generation.
    fn derive(&mut self, expr: Expr, scope: ScopeId) {
        self.model.constraints.push(Constraint {
            expr,
            scope,
            branch: self
                .branch
                .filter(|branch| self.model.vars[branch.choice].scope == scope),
            origin: Origin::Derived,
            text: String::new(),
        });
    }

    /// A new variable, or the one of this name in an earlier line of the same `either`.
    fn var(
        &mut self,
        name: &str,
        kind: Kind,
        scope: ScopeId,
        collection: Option<ScopeId>,
    ) -> Result<VarId, Cause> {
        if RESERVED.contains(&name) {
            return Err(Cause::Misuse(
                "`answer`, `and`, `or`, `in`, `repeat`, `until` and `either` cannot name a value",
            ));
        }
        let vars = &mut self.model.vars;
        if let Some(known) = vars
            .iter()
            .position(|var| !name.is_empty() && var.name == name)
        {
            let var = &mut vars[known];
            let is_shared = var
                .branch
                .zip(self.branch)
                .is_some_and(|(a, b)| a.choice == b.choice && a.lines & b.lines == 0);
            if !is_shared || var.scope != scope {
                return Err(Cause::NameTaken {
                    name: name.to_owned(),
                    line: var.source.line,
                });
            }
            var.branch = joined(var.branch, self.branch);
            return Ok(known);
        }
        if vars.len() >= MOST_VALUES {
            return Err(Cause::TooLarge {
                what: "values",
                most: MOST_VALUES,
            });
        }
        self.model.scopes[scope].vars.push(vars.len());
        vars.push(Var {
            name: name.to_owned(),
            kind,
            scope,
            collection,
            branch: self.branch,
            source: self.source.clone(),
        });
        Ok(vars.len() - 1)
    }
}

fn joined(a: Option<Branch>, b: Option<Branch>) -> Option<Branch> {
    a.zip(b).map(|(a, b)| Branch {
        lines: a.lines | b.lines,
        ..a
    })
}

fn end_of_header(mut parser: Parser) -> Result<(), Cause> {
    parser.expect(":", "`:`")?;
    match parser.peek() {
        Some(_) => Err(parser.unexpected("a new line after `:`")),
        None => Ok(()),
    }
}
