//! One map in every form that it can be saved in, and damaged.

use std::io::Write;

use base64::Engine;
use minmaxer_diagnostics::FileId;
use minmaxer_tile_rules::maps::{read_csv, read_png, read_text, read_tmx, write_text};

use super::{CITY, NETWORKS, ROADS, painting, rules};

const CELLS: [u16; 6] = [0, 1, 1, 1, 0, 1];

fn tmx(layer: &str, data: &str) -> String {
    format!(
        r#"<map width="3" height="2"><tileset firstgid="5"/><group><layer name="{layer}">{data}</layer></group></map>"#
    )
}

fn png(colors: [[u8; 3]; 6]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(colors.as_flattened()).unwrap();
    bytes
}

#[test]
fn every_form_gives_the_same_cells() {
    let set = rules(ROADS);
    for text in [".##\n#.#", "// a note\nroad:\n . # #  \n\n#\t.\t#\n", "011\n101"] {
        assert_eq!(painting(&set, text).values, CELLS, "{text}");
    }
    for text in [",1,1\n1,,1\n", "sep=;\nroad:;;\n0;\"#\";1.0\nTRUE; ;#", "\t#\t#\n#\t\t#"] {
        assert_eq!(read_csv(&set, "m", FileId(0), text).unwrap().values, CELLS, "{text}");
    }
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&CELLS.map(|cell| (u32::from(cell) * 5).to_le_bytes()).concat()).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.encode(packer.finish().unwrap());
    for data in [
        r#"<data encoding="csv">0,5,6,5,0,5</data>"#.into(),
        format!(r#"<data encoding="base64" compression="zlib"> {packed} </data>"#),
    ] {
        assert_eq!(read_tmx(&set, "m", &tmx("Road", &data)).unwrap().0.values, CELLS);
    }
    assert_eq!(read_png(&set, "m", &png(CELLS.map(|cell| [255 - 200 * cell as u8; 3]))).unwrap().values, CELLS);
}

#[test]
fn a_spreadsheet_ends_where_its_writing_does() {
    let set = rules("layer road\nlayer rail\ntile x\nrule r:\n @ -> x\n");
    for (saved, clean) in [
        ("#,.,#,,,\n.,#,,,,\n", "#.#\n.#."),
        ("#;;#; ;\"\"\r\n;;;;\r\n;#;;;\r\n;;;;\r\n;;;;\r\n", "#.#\n...\n.#."),
        ("\t\t\t\n\t#\t\t\n\t\t\t\n", "..\n.#"),
        (",,,\nroad:,,,\n#,,,\n,,,\nrail:,,,\n,#,,\n,,,\n", "road:\n#.\nrail:\n.#"),
        ("#,,,,\n,,.,,\n,,,,\n", "#..\n..."),
        ("#,,0\n", "#.."),
    ] {
        assert_eq!(read_csv(&set, "m", FileId(0), saved).unwrap(), painting(&set, clean), "{saved}");
    }
    assert_eq!(read_csv(&set, "m", FileId(0), ",,\n,,\n").unwrap_err().message, "cannot read `m`: it has no cells");
}

#[test]
fn tiled_turns_a_facing_value_with_its_tile() {
    let set = rules("layer lane facing\ntile x\nrule r:\n @ -> x\n");
    let gids =
        [0, 0xA000_0000_u32, 0xC000_0000, 0x6000_0000, 0x8000_0000, 0x4000_0000].map(|flags| (flags | 5).to_string());
    let (read, _) =
        read_tmx(&set, "m", &tmx("lane", &format!(r#"<data encoding="csv">{}</data>"#, gids.join(",")))).unwrap();
    assert_eq!(write_text(&set, &read), "lane:\n^ > v\n< ^ v\n");
}

#[test]
fn a_written_map_reads_back() {
    let set = rules(NETWORKS);
    for city in [painting(&set, CITY), painting(&set, CITY).part(16, 0, 1, 20)] {
        assert_eq!(painting(&set, &write_text(&set, &city)), city);
    }
}

#[test]
fn damage_is_named() {
    let set = rules(ROADS);
    let text = |text: &str| read_text(&set, "m", FileId(0), text).unwrap_err().message;
    assert_eq!(text(".#\n#"), "this row has a length of 1, and the first of 2");
    assert_eq!(text(".x"), "`x` has no meaning in a map");
    assert_eq!(text("rail:\n#"), "the rules have no layer `rail`");
    assert_eq!(text(""), "cannot read `m`: it has no cells");
    let whole = tmx("road", r#"<data encoding="csv">0,5,6,5,0</data>"#);
    assert!(read_tmx(&set, "m", &whole).unwrap_err().message.contains("stops after 5 of its 6 cells"));
    assert!(read_tmx(&set, "m", &whole.replace("\"3\"", "\"2000000000\"")).unwrap_err().message.contains("limits"));
    assert!((0..whole.len()).all(|cut| read_tmx(&set, "m", &whole[..cut]).is_err()));
    let colorful = png([0, 0, 0, 0, 9, 0].map(|red| [red, 0, 0]));
    assert!(read_png(&set, "m", &colorful).unwrap_err().message.contains("#090000, at 1,1"));
    assert!(read_png(&set, "m", &colorful[..50]).unwrap_err().message.contains("damaged"));
}
