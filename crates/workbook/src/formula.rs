//! A formula as a tree, with its sheets and tables looked up.

use formualizer_parse::parser::{ExternalRefKind, ReferenceType, SpecialItem, TableRowSpecifier, TableSpecifier};
use formualizer_parse::{ASTNode, ASTNodeType, BinaryOperator, LiteralValue, Parser, ParserLimits, UnaryOperator};

use crate::address::{Area, COLUMNS, Cell, ROWS};
use crate::book::{Book, Table};
use crate::value::{Error, Plain};

/// Excel's formulas have at most 8,192 characters, so they are no deeper than this.
const DEEPEST: usize = 4_200;
/// Excel nests 64 functions, and each may stand within a few operators.
const MOST_NESTED: usize = 400;

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Constant(Plain),
    Omitted,
    Array(Vec<Vec<Expression>>),
    Reference(Reference),
    /// The same cells of several sheets.
    Stack(Vec<Reference>),
    /// In lower case, with the sheet that was written before it.
    Name(Option<u32>, String),
    Negated(Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    /// In upper case, and without the prefix that newer functions have in a file.
    Call(String, Vec<Expression>),
    /// A link to another workbook whose values were not saved.
    Outside,
    /// It may read any cell. Says what it is, to follow "uses".
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    /// `None` for the sheet of the formula.
    sheet: Option<u32>,
    /// The top, left, bottom and right, each with whether it has a `$`.
    edges: [(u32, bool); 4],
}

impl Reference {
    /// For a formula that was written for `origin` and stands in `cell`.
    pub fn area(self, origin: Cell, cell: Cell) -> Area {
        let moved = |(edge, is_fixed): (u32, bool), from: u32, to: u32, limit: u32| {
            if is_fixed { edge } else { (edge + limit + to - from) % limit }
        };
        let corner = |row, column| Cell {
            sheet: self.sheet.unwrap_or(cell.sheet),
            row: moved(row, origin.row, cell.row, ROWS),
            column: moved(column, origin.column, cell.column, COLUMNS),
        };
        let [top, left, bottom, right] = self.edges;
        Area::between(corner(top, left), corner(bottom, right))
    }
}

impl Expression {
    /// `text` has no `=`, and was written for the cell `origin`.
    pub fn parse(text: &str, book: &Book, origin: Cell) -> Expression {
        let limits = ParserLimits::default().with_ast_height(DEEPEST).with_pratt_frames(MOST_NESTED);
        match Parser::builder().limits(limits).parse(format!("={text}")) {
            Ok(tree) => Converter { book, origin }.expression(&tree),
            Err(_) => Expression::Unsupported("a formula that cannot be read"),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expression> {
        match self {
            Expression::Negated(inner) => std::slice::from_ref(&**inner).iter(),
            Expression::Binary(_, both) => both.iter(),
            Expression::Call(_, arguments) => arguments.iter(),
            _ => [].iter(),
        }
    }

    /// The cells that it plainly stands for, directly or by a name, in a formula for `origin` that stands in `cell`.
    pub fn area(&self, book: &Book, origin: Cell, cell: Cell) -> Option<Area> {
        match self {
            Expression::Reference(reference) => Some(reference.area(origin, cell)),
            Expression::Name(sheet, name) => match book.name(sheet.unwrap_or(cell.sheet), name)?.expression {
                Expression::Reference(reference) => Some(reference.area(Cell::default(), cell)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it may stand for cells that it does not mention.
    pub fn is_roving(&self) -> bool {
        match self {
            Expression::Call(name, _) => matches!(name.as_str(), "OFFSET" | "INDIRECT" | "ANCHORARRAY"),
            other => matches!(other, Expression::Binary(BinaryOperator::Range, _)),
        }
    }
}

/// Whether the function stretches its last range to the size of its first.
pub(crate) fn stretches(function: &str) -> bool {
    matches!(function, "SUMIF" | "AVERAGEIF")
}

struct Converter<'b> {
    book: &'b Book,
    origin: Cell,
}

const LOST: Expression = Expression::Constant(Plain::Error(Error::Reference));

impl Converter<'_> {
    fn expression(&self, node: &ASTNode) -> Expression {
        let all = |nodes: &[ASTNode]| nodes.iter().map(|node| self.expression(node)).collect();
        match &node.node_type {
            ASTNodeType::Literal(literal) => Expression::Constant(match literal {
                LiteralValue::Number(number) if number.is_finite() => Plain::Number((*number).into()),
                LiteralValue::Text(text) => Plain::Text(text.as_str().into()),
                LiteralValue::Boolean(truth) => Plain::Truth((*truth).into()),
                LiteralValue::Error(error) => Plain::Error(Error::parse(&error.kind.to_string())),
                _ => Plain::Error(Error::Value),
            }),
            ASTNodeType::Omitted => Expression::Omitted,
            ASTNodeType::Array(rows) => Expression::Array(rows.iter().map(|row| all(row)).collect()),
            ASTNodeType::Reference { reference, .. } => self.reference(reference).unwrap_or(LOST),
            ASTNodeType::UnaryOp { op, expr } => match (*op, self.expression(expr)) {
                (UnaryOperator::Plus, inner) => inner,
                (UnaryOperator::Minus, inner) => Expression::Negated(Box::new(inner)),
                (UnaryOperator::Percent, inner) => {
                    let hundred = Expression::Constant(Plain::Number(100.0.into()));
                    Expression::Binary(BinaryOperator::Divide, Box::new([inner, hundred]))
                }
                (UnaryOperator::Spill, inner) => Expression::Call("ANCHORARRAY".into(), vec![inner]),
                (UnaryOperator::ImplicitIntersection, inner) => Expression::Call("SINGLE".into(), vec![inner]),
                _ => Expression::Unsupported("an operator that Minmaxer does not have"),
            },
            ASTNodeType::BinaryOp { op, left, right } => {
                Expression::Binary(*op, Box::new([self.expression(left), self.expression(right)]))
            }
            ASTNodeType::Function { name, args } => {
                Expression::Call(name.to_uppercase().replace("_XLFN.", "").replace("_XLWS.", ""), all(args))
            }
            ASTNodeType::Call { .. } => Expression::Unsupported("the function `LAMBDA`"),
        }
    }

    /// `None` for what the workbook does not have.
    fn reference(&self, reference: &ReferenceType) -> Option<Expression> {
        macro_rules! edges {
            ($kind:ident, $from:expr, $cell:ident, $range:ident) => {
                match *$from {
                    $kind::$cell { row, col, row_abs, col_abs, .. } => {
                        edges([Some(row), Some(col), Some(row), Some(col)], [row_abs, col_abs, row_abs, col_abs])
                    }
                    $kind::$range {
                        start_row,
                        start_col,
                        end_row,
                        end_col,
                        start_row_abs: top,
                        start_col_abs: left,
                        end_row_abs: bottom,
                        end_col_abs: right,
                        ..
                    } => edges([start_row, start_col, end_row, end_col], [top, left, bottom, right]),
                    #[allow(unreachable_patterns)]
                    _ => None,
                }
            };
        }
        Some(match reference {
            ReferenceType::Cell { sheet, .. } | ReferenceType::Range { sheet, .. } => {
                let sheet = match sheet {
                    Some(name) if name.starts_with('[') && self.book.sheet_named(name).is_none() => {
                        return Some(Expression::Outside);
                    }
                    Some(name) => Some(self.book.sheet_named(name)?),
                    None => None,
                };
                Expression::Reference(Reference { sheet, edges: edges!(ReferenceType, reference, Cell, Range)? })
            }
            ReferenceType::Cell3D { sheet_first, sheet_last, .. }
            | ReferenceType::Range3D { sheet_first, sheet_last, .. } => {
                let edges = edges!(ReferenceType, reference, Cell3D, Range3D)?;
                let sheets = self.book.sheet_named(sheet_first)?..=self.book.sheet_named(sheet_last)?;
                Expression::Stack(sheets.map(|sheet| Reference { sheet: Some(sheet), edges }).collect())
            }
            ReferenceType::External(link) => {
                let name = format!("[{}]{}", link.book.token().trim_matches(['[', ']']), link.sheet);
                let Some(sheet) = self.book.sheet_named(&name) else { return Some(Expression::Outside) };
                let edges = edges!(ExternalRefKind, &link.kind, Cell, Range)?;
                Expression::Reference(Reference { sheet: Some(sheet), edges })
            }
            ReferenceType::Table(part) => self.table(self.book.table_named(&part.name)?, part.specifier.as_ref())?,
            ReferenceType::NamedRange(name) => match (name.rsplit_once('!'), self.book.table_named(name)) {
                (Some(("[0]", name)), _) => Expression::Name(None, name.to_lowercase()),
                (Some((sheet, _)), _) if sheet.contains('[') => Expression::Outside,
                (Some((sheet, name)), _) => {
                    let sheet = self.book.sheet_named(&sheet.trim_matches('\'').replace("''", "'"))?;
                    Expression::Name(Some(sheet), name.to_lowercase())
                }
                (None, Some(table)) => self.table(table, None)?,
                (None, None) => Expression::Name(None, name.to_lowercase()),
            },
        })
    }

    fn table(&self, table: &Table, specifier: Option<&TableSpecifier>) -> Option<Expression> {
        let (first, last) = (table.area.first, table.area.last());
        let data = (first.row + table.headers, last.row.checked_sub(table.totals)?);
        let column = |name: &str| {
            let index = table.columns.iter().position(|own| own.to_lowercase() == name.to_lowercase())?;
            Some(first.column + index as u32)
        };
        let (mut rows, mut columns, mut is_fixed) = (None::<(u32, u32)>, (first.column, last.column), true);
        let mut parts = Vec::from_iter(specifier);
        while let Some(part) = parts.pop() {
            use {SpecialItem as Item, TableRowSpecifier as Row, TableSpecifier as Part};
            let more = match part {
                Part::Combination(inner) => {
                    parts.extend(inner.iter().map(|part| &**part));
                    continue;
                }
                Part::Column(from @ to) | Part::ColumnRange(from, to) => {
                    columns = (column(from)?, column(to)?);
                    continue;
                }
                Part::All | Part::SpecialItem(Item::All) | Part::Row(Row::All) => (first.row, last.row),
                Part::Data | Part::SpecialItem(Item::Data) | Part::Row(Row::Data) => data,
                Part::Headers | Part::SpecialItem(Item::Headers) | Part::Row(Row::Headers) => (first.row, first.row),
                Part::Totals | Part::SpecialItem(Item::Totals) | Part::Row(Row::Totals) => (last.row, last.row),
                Part::SpecialItem(Item::ThisRow) | Part::Row(Row::Current) => {
                    is_fixed = false;
                    (self.origin.row, self.origin.row)
                }
                Part::Row(Row::Index(_)) => return None,
            };
            rows = Some(rows.map_or(more, |rows| (rows.0.min(more.0), rows.1.max(more.1))));
        }
        let rows = rows.unwrap_or(data);
        let edges = [(rows.0, is_fixed), (columns.0, true), (rows.1, is_fixed), (columns.1, true)];
        Some(Expression::Reference(Reference { sheet: Some(first.sheet), edges }))
    }
}

/// From edges that count from 1, and are missing for whole rows or columns.
fn edges(written: [Option<u32>; 4], are_fixed: [bool; 4]) -> Option<[(u32, bool); 4]> {
    let mut edges = [(0, true), (0, true), (ROWS - 1, true), (COLUMNS - 1, true)];
    for (index, edge) in written.into_iter().enumerate() {
        if let Some(edge) = edge {
            edges[index] = (edge.checked_sub(1).filter(|&edge| edge < [ROWS, COLUMNS][index % 2])?, are_fixed[index]);
        }
    }
    Some(edges)
}
