//! Reading CSV files as people and spreadsheets save them.

use minmaxer_diagnostics::FileId;
use minmaxer_sheets::Content::{self, Doubtful, Real, Whole};
use minmaxer_sheets::{Grid, decode, read_csv};
use proptest::prelude::*;

fn grid(text: &str) -> Grid {
    read_csv(FileId(0), text).unwrap_or_else(|mistake| panic!("{text:?}: {mistake:?}")).grid
}

/// The cells' texts, as `a|b / c|d`.
fn shape(text: &str) -> String {
    let row = |row: Vec<minmaxer_sheets::Cell>| row.into_iter().map(|cell| cell.text).collect::<Vec<_>>().join("|");
    grid(text).into_iter().map(row).collect::<Vec<_>>().join(" / ")
}

fn last_column(text: &str) -> Vec<Content> {
    grid(text).into_iter().skip(1).map(|mut row| row.pop().unwrap().content).collect()
}

/// The message, and the text from its place on.
fn mistake(text: &str) -> (String, &str) {
    let mistake = read_csv(FileId(0), text).unwrap_err();
    (mistake.message, &text[mistake.span.unwrap().start as usize..])
}

#[test]
fn one_table_saved_in_many_ways() {
    let files = [
        "name,count,cost\nÉpée,3,2.5\nShield,1200,4\n",
        "Name;Count;Cost\r\nÉpée;3;2,5\r\nShield;1.200;4",
        "name\tcount\tcost\nÉpée\t3\t2.5\nShield\t1,200\t4\n",
        "name | count | cost\nÉpée | 3 | 2.5\nShield | 1'200 | 4\n",
        "sep=;\nname;count;cost\nÉpée;3;2,5\nShield;1\u{202f}200;4\n",
        "\u{feff}My cards v3,,,\n,,,\n NAME , Count ,Cost,\nÉpée, 3\u{a0},2.5,\n,,,\nShield,\"1,200\",4,\n,,,\n",
        "\"name\", \"count\", \"cost\"\n\"Épée\", \"3\", \"2,5\" \n\"Shield\", \"1.200\", \"4\"\n",
        "# Saved: May 1, 2024\n# By: me\nname,count,cost\nÉpée,3,2.5\n\nShield,1200,4\n",
        "```csv\nname,count,cost\nÉpée,3,2.5\nShield,1200,4\n```\n",
        "Cards, third draft\n\n;name;;count;cost\n;Épée;;3;2,5\n;Shield;;1200;4\n",
    ];
    for text in files {
        let grid = grid(text);
        let numbers: Vec<_> = grid[1..].iter().flat_map(|row| &row[1..]).map(|cell| cell.content.clone()).collect();
        assert_eq!(numbers, [Whole(3), Real(2.5), Whole(1200), Whole(4)], "{text:?}");
        assert_eq!((grid[0][0].text.to_lowercase().as_str(), grid[1][0].text.as_str()), ("name", "Épée"));
    }
}

#[test]
fn separators_inside_cells_do_not_mislead() {
    assert_eq!(
        shape("name,tags,cost\na,x;y\nb,x;z\nc,y;z\nd,x;w"),
        "name|tags|cost / a|x;y| / b|x;z| / c|y;z| / d|x;w|"
    );
    assert_eq!(shape("name;cost, gold\na;2,5\nb;3,5"), "name|cost, gold / a|2,5 / b|3,5");
    assert_eq!(shape("name\na;b\nc"), "name / a;b / c");
    let long = format!("Cards, v3\nname;cost;weight\n{}", "a;2,5;3\n".repeat(9000));
    assert_eq!(last_column(&long), vec![Whole(3); 9000]);
}

#[test]
fn a_header_is_not_taken_for_a_title() {
    assert_eq!(shape(",color\na,red\nb,blue"), "|color / a|red / b|blue");
    assert_eq!(shape("name,\na,too good\nb,\nc,"), "name| / a|too good / b| / c|");
    assert_eq!(shape("# of cards,cost\n3,4"), "# of cards|cost / 3|4");
    assert_eq!(shape("Damage\n\nlevel,1,2\na,5,6"), "level|1|2 / a|5|6");
    assert_eq!(shape("name,cost,notes"), "name|cost|notes");
}

#[test]
fn quotes() {
    assert_eq!(shape("a,b\n\"x, \"\"y\"\"\nz\",6\" nail"), "a|b / x, \"y\"\nz|6\" nail");
    assert_eq!(shape("a,b\n\"Big\" Sword,\"\""), "a|b / \"Big\" Sword|");
    assert_eq!(mistake("a,b\n1,\"x\n2,y\n"), ("this quote is never closed".into(), "\"x\n2,y\n"));
    assert_eq!(mistake("a,b\n1,\"x\n2,\"y\"\n").1, "\"x\n2,\"y\"\n");
}

#[test]
fn rows_that_would_be_misread_are_mistakes() {
    assert_eq!(mistake("name,cost\na,2,5\n"), ("this row has more cells than the header".into(), "5\n"));
    assert_eq!(mistake("name,cost,\na,2,5,\n").1, "5,\n");
    assert_eq!(mistake("rate\n2,5\n3,5\n").1, "5\n3,5\n");
    assert_eq!(mistake("name\nSword, big\nShield\n").1, "big\nShield\n");
    assert_eq!(mistake("name,cost,notes\na,3,fine\nb,1,200,\n").1, "200,\n");
    assert_eq!(mistake("name,cost\na,2\nb,3\nTotal,5\n").1, "Total,5\n");
    assert_eq!(mistake("name,cost\nTotal,5\na,2\nb,3\n").1, "Total,5\na,2\nb,3\n");
    assert_eq!(mistake("name,cost\na,2\nb,3\nSubtotal,5\nc,1\n").1, "Subtotal,5\nc,1\n");
    assert_eq!(mistake("name,cost\na,2\nb,3\nc,5\nAverage,3.333\n").1, "Average,3.333\n");
    assert_eq!(last_column("name,cost\nAverage,2\nWeak,1\nStrong,3\n"), [Whole(2), Whole(1), Whole(3)]);
    assert_eq!(last_column("name,cost\na,2\nb,3,\nTotal,9\n"), [Whole(2), Whole(3), Whole(9)]);
    assert_eq!(mistake(",,\n \n").0, "this file has no table in it");
    let vast = format!("{}\n{}", "a,".repeat(3000), "b\n".repeat(3000));
    assert_eq!(mistake(&vast).0, "this table has more than 2,000,000 cells");
}

#[test]
fn other_cells_settle_what_a_mark_means() {
    assert_eq!(last_column("a,b\nx,\"1,200\"\ny,1.234"), [Whole(1200), Real(1.234)]);
    assert_eq!(last_column("a;b\n0,5;1.234\n1;1,234"), [Whole(1234), Real(1.234)]);
    assert_eq!(last_column("a;b\n0.125;1.234\n1;1,234"), [Real(1.234), Whole(1234)]);
    assert_eq!(last_column("a;b\nx;1.234.567\ny;1,234\nz;2,5 %"), [Whole(1_234_567), Real(1.234), Real(0.025)]);
    assert_eq!(last_column("a,b\nx,\"12,34,567.5\""), [Real(1_234_567.5)]);
    assert_eq!(last_column("notes,b\n\"1,2\",\"1,200\"\ngood,3"), [Whole(1200), Whole(3)]);
}

#[test]
fn what_stays_ambiguous_is_doubtful() {
    let why =
        "the point in `1.234` could group thousands or start decimals, and no other number in the file shows which";
    let hint = "write `1234` for thousands, or `1.2340` for decimals";
    assert_eq!(last_column("a;b\nx;1.234"), [Doubtful { why: why.into(), hint: hint.into() }]);
    for text in ["a;b\nx;1,234", "a\tb\nx\t1,234%", "a,b,c\n2.5,\"2,5\",1.234", "a;b\nx;2.5\ny;1,20", "a,b\nx,#REF!"] {
        assert!(matches!(last_column(text).last(), Some(Doubtful { .. })), "{text}");
    }
}

#[test]
fn money_is_a_number() {
    assert_eq!(
        last_column("a,b\nx,$1200\ny,\"$1,200\"\nz,-$2.50\nw,($3)\nv,$ -"),
        [Whole(1200), Whole(1200), Real(-2.5), Whole(-3), Whole(0)]
    );
    assert_eq!(last_column("a;b\nx;1.200 €\ny;3\u{a0}€"), [Whole(1200), Whole(3)]);
    assert_eq!(last_column("a,b\nx,1.200 €"), [Whole(1200)]);
    assert_eq!(last_column("a,b\nx,１２．５"), [Real(12.5)]);
    assert!(matches!(last_column("a,b\nx,$5\ny,£5")[..], [Whole(5), Doubtful { .. }]));
    assert_eq!(last_column("a,b\nx,$\ny,5k\nz,krill"), [Content::Text, Content::Text, Content::Text]);
}

#[test]
fn what_surrounds_a_table_is_left_out_or_pointed_out() {
    assert_eq!(shape("Card,Price,,\nname,wood,gold,vp\na,1,2,3"), "name|wood|gold|vp / a|1|2|3");
    assert_eq!(shape(",level,hp,\n,1,5,\ntodo,2,7,\n,3,9,\n,,,too easy"), "level|hp| / 1|5| / 2|7| / 3|9|");
    let warnings = read_csv(FileId(0), "name,cost\na,1\nb,2\n\nask Sam\n").unwrap().warnings;
    assert_eq!(warnings[0].message, "`ask Sam` stands apart, but counts as a row of the table");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_true_places(text in "(sep=.\n)?[a1é,,;\t|\"\"\n\n\r .#%\u{a0}\u{feff}-]{0,40}") {
        match read_csv(FileId(0), &text) {
            Ok(minmaxer_sheets::Table { grid, .. }) => for row in &grid {
                prop_assert_eq!(row.len(), grid[0].len());
                for cell in row {
                    let written = &text[cell.span.range()];
                    prop_assert!(written == cell.text || written.replace("\"\"", "\"") == cell.text);
                }
            },
            Err(mistake) => prop_assert!(text.get(mistake.span.unwrap().range()).is_some()),
        }
    }

    #[test]
    fn written_tables_come_back(
        rows in prop::collection::vec(("[a-cé][a-c,;|\"\n ]{0,6}[a-c\"]", any::<i64>()), 1..6),
        separator in prop::sample::select(&b",;\t|"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["name", "cost"]).unwrap();
        for (name, cost) in &rows {
            writer.write_record([name, &cost.to_string()]).unwrap();
        }
        let grid = grid(&decode(&writer.into_inner().unwrap()).unwrap());
        let read: Vec<_> = grid[1..].iter().map(|row| (row[0].text.clone(), row[1].content.clone())).collect();
        prop_assert_eq!(read, rows.into_iter().map(|(name, cost)| (name, Whole(cost))).collect::<Vec<_>>());
    }

    #[test]
    fn any_bytes_give_clean_text_or_a_refusal(bytes in prop::collection::vec(any::<u8>(), 0..24)) {
        prop_assert!(!decode(&bytes).unwrap_or_default().contains(['\r', '\0']));
    }
}

#[test]
fn quotes_inside_text_are_no_separators_even_where_an_apostrophe_is() {
    let grid = read_csv(FileId(0), "sep='\nname'cost\n\"Big\" Sword'3\n").unwrap().grid;
    assert_eq!(grid[1].iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>(), ["\"Big\" Sword", "3"]);
}
