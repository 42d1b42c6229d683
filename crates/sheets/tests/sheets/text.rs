//! Decoding files, and reading single cells.

use minmaxer_sheets::Content::{self, Doubtful, Empty, Real, Text, Truth, Whole};
use minmaxer_sheets::{decode, read_cell};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn hint(content: Content) -> String {
    match content {
        Doubtful { hint, .. } => hint,
        other => panic!("{other:?} is not in doubt"),
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let saved = "Épée;3 €\r\nb\rc\n";
    let marked = format!("\u{feff}{saved}");
    let files = [
        saved.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        utf16(saved, u16::to_le_bytes),
        utf16(saved, u16::to_be_bytes),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        b"\xC9p\xE9e;3 \x80\r\nb\rc\n".to_vec(),
    ];
    for bytes in files {
        assert_eq!(decode(&bytes).as_deref(), Ok("Épée;3 €\nb\nc\n"), "{bytes:?}");
    }
    assert_eq!(decode(&utf16("имя,цена\nмеч,3\n", u16::to_le_bytes)).as_deref(), Ok("имя,цена\nмеч,3\n"));
    assert_eq!(decode(b"").as_deref(), Ok(""));
}

#[test]
fn older_encodings_are_told_apart() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
    let files = [
        (WINDOWS_1251, "имя;цена\nДлинный меч;3\nЩит;4\n"),
        (WINDOWS_1250, "nazwa;koszt\nDługi łuk;3\nŻelazna włócznia;4\n"),
        (WINDOWS_1253, "όνομα;τιμή\nΜακρύ σπαθί;3\nΑσπίδα;4\n"),
        (SHIFT_JIS, "名前,コスト\nはがねの剣,3\n皮の盾,4\n"),
        (GBK, "名称,价格\n长剑,3\n木头盾牌,4\n"),
        (WINDOWS_1252, "name,cost\nSword,£5\n"),
        (WINDOWS_1252, "name,cost\nNiño,5\n"),
        (WINDOWS_1252, "name;cost\nGroßschwert;5 €\nRüstung;1\u{a0}200 €\n"),
        (WINDOWS_1252, "name,cost\nFlèche,5\nPoção,3\n"),
        (WINDOWS_1252, "name,cost\nSmørbrød,5\n"),
    ];
    for (encoding, text) in files {
        assert_eq!(decode(&encoding.encode(text).0).as_deref(), Ok(text));
    }
}

#[test]
fn what_is_not_text_is_refused() {
    let refusal = |bytes: &[u8]| decode(bytes).unwrap_err();
    assert!(refusal(b"PK\x03\x04\x14\0").contains("workbook"));
    assert!(refusal(b"name,cost\nab\0,3\n").contains("binary"));
    assert!(refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").contains("binary"));
    assert!(refusal(b"\xFF\xFE\0\0a\0\0\0").contains("UTF-32"));
    assert!(refusal(b"\xFF\xFEa\0b").contains("damaged"));
}

#[test]
fn cells_of_a_model() {
    let cases = [
        (" 12\u{a0}", Whole(12)),
        ("+1_000", Whole(1000)),
        ("\u{2212}7", Whole(-7)),
        ("-9223372036854775808", Whole(i64::MIN)),
        ("3.0", Real(3.0)),
        ("1.234", Real(1.234)),
        (".5", Real(0.5)),
        ("1e6", Real(1e6)),
        ("2.5E-03", Real(0.0025)),
        ("-2.5%", Real(-0.025)),
        ("1.1 %", Real(0.011)),
        ("100%", Real(1.0)),
        ("YES", Truth(true)),
        ("False", Truth(false)),
        ("  ", Empty),
    ];
    for (text, content) in cases {
        assert_eq!(read_cell(text), content, "{text}");
    }
    for text in ["inf", "NaN", "-", "%", "e5", "1e", "2d6", "1-2", "--1", "1.2.3", "_1", "1 2", "#1", "#FF0000", "5%%"]
    {
        assert_eq!(read_cell(text), Text, "{text}");
    }
}

#[test]
fn doubtful_cells_of_a_model_come_with_a_fix() {
    assert_eq!(hint(read_cell("1,000")), "write `1_000` or `1.000`");
    assert_eq!(hint(read_cell("2,5")), "write `2.5`");
    assert_eq!(hint(read_cell("1,000,000")), "write `1_000_000`");
    assert_eq!(hint(read_cell("1.234,5")), "write `1_234.5`");
    for text in ["9223372036854775808", "1e999", "1e-999", "1e99999999999999999999", "#DIV/0!", "#N/A", "Err:502"] {
        assert!(matches!(read_cell(text), Doubtful { .. }), "{text}");
    }
}
