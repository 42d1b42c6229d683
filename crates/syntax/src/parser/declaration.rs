//! Declarations of data and functions. They stand unindented and hold throughout the file.

use minmaxer_diagnostics::Span;

use super::{Failed, Parsed, Parser, broken};
use crate::token::Kind;
use crate::tree::{Expr, Func, Item, Name, Stmt, StmtKind, TableSource};
use crate::{literal, table};

impl Parser<'_> {
    pub(super) fn declaration(&mut self, keyword: &str) {
        let is_misplaced = self.depth > 0;
        if is_misplaced {
            let hint = "move it out of the block, to the very start of a line";
            self.complain_here(format!("`{keyword}` must be unindented"), hint);
        }
        let start = self.bump();
        let item = match keyword {
            "enum" => self.enumeration(),
            "record" => self.record(),
            "func" => self.function(),
            "strategy" => self.strategy(),
            "check" => self.check(),
            _ => self.one_line_declaration(keyword, start).inspect(|_| self.end_line()),
        };
        match item {
            Ok(item) if is_misplaced => self.items.extend(only_its_name(item)),
            Ok(item) => self.items.push(item),
            Err(Failed) if keyword == "func" => {
                self.skip_to(&[]);
                self.body();
            }
            Err(Failed) => self.abandon_line(),
        }
    }

    fn one_line_declaration(&mut self, keyword: &str, start: Span) -> Parsed<Item> {
        Ok(match keyword {
            "use" => Item::Use { path: self.quoted("the name of a file", "use \"cards.game\"")? },
            "players" => Item::Players { count: self.value(&[]) },
            "param" => {
                let name = self.name("param turns = 10")?;
                Item::Param { value: self.definition(keyword, &name, &[]), name }
            }
            "board" => {
                let name = self.name("board Cell = grid(7, 6)")?;
                Item::Board { shape: self.definition(keyword, &name, &[]), name }
            }
            "table" => Item::Table { name: self.name("table Card:")?, source: self.table_source()? },
            "extend" => Item::Extend { name: self.name("extend Card:")?, source: self.table_source()? },
            _ => self.question(keyword, start)?,
        })
    }

    fn table_source(&mut self) -> Parsed<TableSource> {
        if self.eat_word("from") {
            return self.table_file();
        }
        if self.at(Kind::Text) || self.at(Kind::Assign) {
            self.missing("`from`", "table Card from \"cards.csv\"");
            self.eat(Kind::Assign);
            return self.table_file();
        }
        self.colon();
        let rows = if self.at(Kind::Rows) { table::rows(self.text, self.here()) } else { Vec::new() };
        if rows.is_empty() {
            let hint = "indent a header such as `name | cost` under it, and then a line for each row";
            return Err(self.complain_here("the rows of a table go on the lines under it", hint));
        }
        self.bump();
        Ok(TableSource::Inline(rows))
    }

    fn table_file(&mut self) -> Parsed<TableSource> {
        const EXAMPLE: &str = "table Unit from \"balance.xlsx\" sheet \"Units\" range \"A3:F20\"";
        let (start, is_bare) = (self.here(), self.at(Kind::Name));
        let path = match self.quoted("the name of a file", "table Card from \"cards.csv\"") {
            Err(Failed) if is_bare => {
                self.skip_to(&[Kind::Rows]);
                let span = self.since(start);
                Name { text: literal::unescaped(&self.text[span.range()]), span }
            }
            path => path?,
        };
        let (mut sheet, mut range) = (None, None);
        loop {
            if sheet.is_none() && self.eat_word("sheet") {
                sheet = Some(self.quoted("the name of a sheet", EXAMPLE)?);
            } else if range.is_none() && self.eat_word("range") {
                range = Some(self.quoted("a range of cells", EXAMPLE)?);
            } else {
                break;
            }
        }
        if self.at(Kind::Rows) {
            if !table::rows(self.text, self.here()).is_empty() {
                self.complain_here(
                    "a table from a file cannot have rows under it too",
                    "remove the rows, or the `from`",
                );
            }
            self.bump();
        } else if !self.ends_statement(0) {
            self.unexpected(&format!("write it like `{EXAMPLE}`"));
        }
        Ok(TableSource::File { path, sheet, range })
    }

    fn enumeration(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "enum Size: small, large";
        let name = self.name(EXAMPLE)?;
        let mut members = Vec::new();
        self.entries(EXAMPLE, |parser| {
            let member = parser.name(EXAMPLE)?;
            let failed = if parser.at(Kind::Assign) {
                let hint = "to give each member a number, use a `table` with a column for it";
                Some(parser.complain_here("the members of an `enum` have no values", hint))
            } else if parser.at(Kind::Name) {
                let hint = "put a comma between members; a name of two words needs a `_` between them";
                Some(parser.complain_here("a comma is missing before this", hint))
            } else {
                parser.split_name(&member)
            };
            members.push(member);
            if failed.is_some() && parser.at(Kind::Name) {
                members.push(parser.take_name());
            }
            failed.map_or(Ok(()), Err)
        });
        Ok(Item::Enum { name, members })
    }

    fn record(&mut self) -> Parsed<Item> {
        const EXAMPLE: &str = "record Unit: hp = 10, armed = false";
        let name = self.name(EXAMPLE)?;
        let mut fields: Vec<(Name, Expr)> = Vec::new();
        self.entries(EXAMPLE, |parser| {
            if parser.at(Kind::Var) && parser.kind(1) == Kind::Name {
                parser.complain_here("the fields of a record have no `var`", format!("write it like `{EXAMPLE}`"));
                parser.bump();
            }
            let field = parser.name(EXAMPLE)?;
            let span = field.span;
            let value = parser.equals("", &field).and_then(|()| parser.expression());
            let outcome = value.as_ref().map(|_| ()).map_err(|_| Failed);
            fields.push((field, value.unwrap_or_else(|_| broken(span))));
            outcome
        });
        Ok(Item::Record { name, fields })
    }

    /// The colon and then members or fields, parted by commas or lines, and perhaps wrapped in `( )`.
    fn entries(&mut self, example: &str, mut entry: impl FnMut(&mut Self) -> Parsed<()>) {
        if matches!(self.kind(0), Kind::Assign | Kind::OpenRound | Kind::Name) {
            self.missing("`:`", example);
            self.eat(Kind::Assign);
        } else {
            self.colon();
        }
        if self.at(Kind::Newline) && self.kind(1) != Kind::Indent {
            self.missing("a name", example);
        }
        let mut line = |parser: &mut Self| {
            if matches!(parser.kind(0), Kind::OpenSquare | Kind::OpenBrace) {
                parser.missing("a name", example);
                parser.bump();
            }
            let is_wrapped = parser.eat(Kind::OpenRound);
            if is_wrapped && parser.at(Kind::CloseRound) {
                parser.missing("a name", example);
            }
            while !(parser.at(Kind::Newline) || (is_wrapped && parser.at(Kind::CloseRound))) {
                let is_read = entry(parser).is_ok();
                if is_read && !matches!(parser.kind(0), Kind::Comma | Kind::CloseRound | Kind::Newline) {
                    parser.unexpected("put a comma between one and the next");
                }
                parser.skip_to(if is_wrapped { &[Kind::Comma, Kind::CloseRound] } else { &[Kind::Comma] });
                if !parser.eat(Kind::Comma) {
                    break;
                }
            }
            if (is_wrapped && !parser.eat(Kind::CloseRound)) || !parser.at(Kind::Newline) {
                parser.unexpected(&format!("write it like `{example}`"));
                parser.skip_to(&[]);
            }
            parser.bump();
        };
        line(self);
        self.indented(line);
    }

    fn function(&mut self) -> Parsed<Item> {
        let name = self.name(FUNCTION)?;
        let mut parameters = Vec::new();
        if self.parameters(&mut parameters).is_err() {
            self.skip_to(&[]);
        }
        if self.at(Kind::Minus) && self.kind(1) == Kind::Greater {
            self.annotation("remove the `->` and the type after it");
            self.skip_to(&[Kind::Colon, Kind::OpenBrace]);
        }
        let mut body = self.body();
        if body.is_empty() {
            body.push(Stmt { kind: StmtKind::Return(Some(broken(name.span))), span: name.span });
        }
        Ok(Item::Func(Func { name, parameters, body }))
    }

    fn parameters(&mut self, parameters: &mut Vec<Name>) -> Parsed<()> {
        if !self.eat(Kind::OpenRound) {
            let failed = self.missing("`(`", FUNCTION);
            return if self.at(Kind::Colon) { Ok(()) } else { Err(failed) };
        }
        while !self.eat(Kind::CloseRound) {
            if matches!(self.word(0), "int" | "float" | "bool" | "var") && self.kind(1) == Kind::Name {
                self.annotation("write just the name");
                self.bump();
            }
            parameters.push(self.name(FUNCTION)?);
            match self.kind(0) {
                Kind::Comma | Kind::CloseRound => {}
                Kind::Name => {
                    self.missing("`,`", FUNCTION);
                    continue;
                }
                Kind::Colon => self.annotation("write just the name"),
                Kind::Assign => {
                    self.complain_here("a function's inputs have no default values", "give the value in each call");
                    self.bump();
                    self.expression()?;
                }
                _ => return Err(self.missing("`,` or `)`", FUNCTION)),
            }
            self.skip_to(&[Kind::Comma, Kind::CloseRound]);
            self.eat(Kind::Comma);
        }
        Ok(())
    }
}

const FUNCTION: &str = "func attack(a, b):";

/// What is kept of a declaration found inside a block. Its values may use that block's variables, so they go.
fn only_its_name(item: Item) -> Option<Item> {
    match item {
        Item::Param { name, value } => Some(Item::Param { name, value: broken(value.span) }),
        Item::Measure { name, value } => Some(Item::Measure { name, value: broken(value.span) }),
        Item::Always { .. } | Item::Goal(_) | Item::Check { .. } | Item::Vary { .. } | Item::Target { .. } => None,
        item => Some(item),
    }
}
