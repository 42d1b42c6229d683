//! The taxes and the colony as Paul Tozour lays such models out: a row for each turn, given numbers in blue, decisions
//! in yellow, calculations in gray and the objective in orange.

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};

type Made<T> = Result<T, XlsxError>;
/// A file's name and its bytes.
type File = (&'static str, Vec<u8>);

pub fn all() -> Result<[File; 2], Box<dyn std::error::Error>> {
    let finished = |bytes: Vec<u8>| super::recalculated(&bytes);
    Ok([("taxes.xlsx", finished(taxes()?)?), ("colony.xlsx", finished(colony()?)?)])
}

fn taxes() -> Made<Vec<u8>> {
    let mut sheet = Worksheet::new();
    put(
        &mut sheet,
        (1, 'A'),
        &Format::new().set_bold(),
        &["A growing city sets its tax level every turn. Unhappy citizens pay nothing."],
    )?;
    for (row, label, value) in [(3, "Millions at first", "1.5"), (4, "Growth", "0.08"), (5, "Most citizens", "12")] {
        put(&mut sheet, (row, 'A'), &Format::new(), &[label])?;
        put(&mut sheet, (row, 'B'), &given(), &[value])?;
    }
    put(&mut sheet, (6, 'A'), &Format::new(), &["Revenue"])?;
    put(&mut sheet, (6, 'B'), &objective(), &["=SUM(G9:G37)"])?;
    put(&mut sheet, (8, 'A'), &heading(), &["Turn", "Tax level", "Millions", "Citizens", "Rate", "Unhappy", "Income"])?;
    for (turn, row) in (1..=29).zip(9..) {
        put(&mut sheet, (row, 'A'), &Format::new(), &[&turn.to_string()])?;
        put(&mut sheet, (row, 'B'), &decision(), &["3"])?;
        let millions = if turn == 1 { "=B3" } else { "=C^*(1+growth)" };
        put(&mut sheet, (row, 'C'), &calculated().set_num_format("0.00"), &[millions])?;
        let others = ["=MIN(INT(C#),largest)", "=B#*10%", "=MAX(INT(D#/2)-1,0)+INT(D#*E#^2*3.5)", "=MAX(D#-F#,0)*B#"];
        put(&mut sheet, (row, 'D'), &calculated(), &others)?;
    }
    let names = [("growth", "$B$4"), ("largest", "$B$5"), ("revenue", "$B$6")];
    let constraints = [("$B$9:$B$37", 4, "\"integer\""), ("$B$9:$B$37", 3, "0"), ("$B$9:$B$37", 1, "5")];
    saved(sheet, "Taxes", &names, ("$B$6", "$B$9:$B$37"), &constraints)
}

fn colony() -> Made<Vec<u8>> {
    let mut sheet = Worksheet::new();
    put(
        &mut sheet,
        (1, 'A'),
        &Format::new().set_bold(),
        &["What should a new colony build, turn by turn? Population is in thousands."],
    )?;
    for (row, label, value) in [(3, "First population", "1000"), (4, "First room", "10000"), (5, "May switch", "0")] {
        put(&mut sheet, (row, 'A'), &Format::new(), &[label])?;
        put(&mut sheet, (row, 'B'), &given(), &[value])?;
    }
    put(&mut sheet, (6, 'A'), &Format::new(), &["Worth"])?;
    put(&mut sheet, (6, 'B'), &objective(), &["=SUM(R15:R78)-SUM(F79:J79)"])?;

    let projects = ["Housing", "Hydroponic Farm", "Biospheres", "Cloning Center", "Factory", "Robotic Factory"];
    put(&mut sheet, (3, 'E'), &heading(), &projects)?;
    let columns = [
        ("Number", ["1", "2", "3", "4", "5", "6"]),
        ("Cost", ["0", "32", "56", "36", "44", "56"]),
        ("Food", ["0", "2", "0", "0", "0", "0"]),
        ("Room", ["0", "0", "3000", "0", "0", "0"]),
        ("Births", ["0", "0", "0", "100", "0", "0"]),
        ("Output", ["0", "0", "0", "0", "0", "5"]),
        ("Per worker", ["0", "0", "0", "0", "1", "1"]),
    ];
    for (row, (label, values)) in (4..).zip(columns) {
        put(&mut sheet, (row, 'D'), &Format::new(), &[label])?;
        put(&mut sheet, (row, 'E'), &given(), &values)?;
    }
    put(&mut sheet, (3, 'L'), &heading(), &["Filled", "Growth rate"])?;
    let filled = ["0", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7", "0.8", "0.9"];
    let rates = ["0.025", "0.03", "0.035", "0.04", "0.045", "0.04", "0.035", "0.03", "0.025"];
    for (row, (filled, rate)) in (4..).zip(filled.into_iter().zip(rates)) {
        put(&mut sheet, (row, 'L'), &given().set_num_format("0.0%"), &[filled, rate])?;
    }

    put(&mut sheet, (13, 'E'), &Format::new().set_bold(), &["Work left at the start of the turn"])?;
    put(&mut sheet, (14, 'A'), &heading(), &["Turn", "Build", "Project", "Population"])?;
    put(&mut sheet, (14, 'E'), &heading(), &projects)?;
    let others = ["Under way", "Citizens", "Room", "Farmers", "Food", "Output", "Growth", "Harvest", "Not allowed"];
    put(&mut sheet, (14, 'K'), &heading(), &others)?;
    (1..=65).try_for_each(|turn| colony_turn(&mut sheet, turn))?;

    let names = [("may_switch", "$B$5"), ("worth", "$B$6"), ("growth_rates", "$L$4:$M$12")];
    let builds = "$B$15:$B$78";
    let constraints = [(builds, 4, "\"integer\""), (builds, 3, "1"), (builds, 1, "6"), ("$S$15:$S$78", 2, "0")];
    saved(sheet, "Colony", &names, ("$B$6", builds), &constraints)
}

/// The row after the last turn holds only what that turn leaves.
fn colony_turn(sheet: &mut Worksheet, turn: u32) -> Made<()> {
    let row = 14 + turn;
    let bonus = |line: u32| format!("SUMIF($F#:$J#,0,$F${line}:$J${line})");
    let population = format!("=MIN(D^+Q^+IF(B^=1,10*P^,0)+{},M^)", bonus(8));
    put(sheet, (row, 'D'), &calculated(), &[if turn == 1 { "=B3" } else { &population }, "0"])?;
    for column in 'F'..='J' {
        let left = if turn == 1 { "=@5" } else { "=IF($B^=@$4,MAX(@^-$P^,0),@^)" };
        put(sheet, (row, column), &calculated(), &[&left.replace('@', &column.to_string())])?;
    }
    if turn == 65 {
        return put(sheet, (row, 'A'), &Format::new(), &["End"]);
    }
    put(sheet, (row, 'A'), &Format::new(), &[&turn.to_string()])?;
    put(sheet, (row, 'B'), &decision(), &["1"])?;
    put(sheet, (row, 'C'), &calculated(), &["=INDEX($E$3:$J$3,B#)"])?;
    let formulas = [
        if turn == 1 { "0" } else { "=IF(AND(may_switch=0,INDEX(E#:J#,B^)>0),B^,0)" },
        "=INT(D#/1000)",
        &format!("=$B$4+{}", bonus(7)),
        &format!("=ROUNDUP(MAX(L#-{},0)/3,0)", bonus(6)),
        &format!("=3*N#+{}", bonus(6)),
        &format!("=1+{}+(L#-N#)*(2+{})", bonus(9), bonus(10)),
        "=INT(D#*VLOOKUP(D#/M#,growth_rates,2))",
        "=O#+P#",
        "=IF(IF(K#>0,B#<>K#,AND(B#>1,INDEX(E#:J#,B#)=0)),1,0)",
    ];
    put(sheet, (row, 'K'), &calculated(), &formulas)
}

/// Fills cells to the right. In a formula, `#` is the row's own number, and `^` after a letter is the one above.
fn put(sheet: &mut Worksheet, (row, first): (u32, char), format: &Format, contents: &[&str]) -> Made<()> {
    for (column, content) in (first as u16 - 'A' as u16..).zip(contents) {
        let above = |text: String, letter: char| text.replace(&format!("{letter}^"), &format!("{letter}{}", row - 1));
        match content.parse::<f64>() {
            Ok(number) => sheet.write_number_with_format(row - 1, column, number, format)?,
            _ if content.starts_with('=') => {
                let formula = ('A'..='Z').fold(content.replace('#', &row.to_string()), above);
                sheet.write_formula_with_format(row - 1, column, formula.as_str(), format)?
            }
            _ => sheet.write_string_with_format(row - 1, column, *content, format)?,
        };
    }
    Ok(())
}

/// With Solver set to maximize. A constraint is its cells, Solver's number for its relation, and its right side.
fn saved(
    mut sheet: Worksheet,
    title: &str,
    names: &[(&str, &str)],
    (objective, decisions): (&str, &str),
    constraints: &[(&str, u32, &str)],
) -> Made<Vec<u8>> {
    let mut book = Workbook::new();
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2026, 1, 1)?));
    sheet.set_name(title)?.set_column_range_width(0, 18, 15)?;
    book.push_worksheet(sheet);
    let here = |cells: &str| format!("{title}!{cells}");
    for (name, cells) in names {
        book.define_name(*name, &format!("={}", here(cells)))?;
    }
    let mut set =
        |name: &str, value: &str| book.define_name(here(&format!("solver_{name}")), &format!("={value}")).map(drop);
    set("opt", &here(objective))?;
    set("adj", &here(decisions))?;
    set("num", &constraints.len().to_string())?;
    [("typ", "1"), ("val", "0"), ("neg", "1"), ("eng", "3"), ("ver", "3")]
        .into_iter()
        .try_for_each(|(name, value)| set(name, value))?;
    for (number, (cells, relation, limit)) in (1..).zip(constraints) {
        set(&format!("lhs{number}"), &here(cells))?;
        set(&format!("rel{number}"), &relation.to_string())?;
        set(&format!("rhs{number}"), limit)?;
    }
    book.save_to_buffer()
}

fn heading() -> Format {
    Format::new().set_bold().set_align(FormatAlign::Right)
}

fn given() -> Format {
    Format::new().set_background_color(0xBDD7EE)
}

fn decision() -> Format {
    Format::new().set_background_color(0xFFFF99).set_border(FormatBorder::Thin)
}

fn calculated() -> Format {
    Format::new().set_background_color(0xE7E6E6)
}

fn objective() -> Format {
    Format::new().set_background_color(0xFFC000).set_border(FormatBorder::Thin)
}
