//! Geometry against values that were worked out by hand, and colors against the needs of readers.

use crate::*;

fn spots(all: &[(f64, f64)]) -> Vec<Spot> {
    all.iter().map(|&(x, y)| Spot { x, y, ..Spot::default() }).collect()
}

#[track_caller]
fn assert_has(chart: &impl Chart, wanted: &[&str]) {
    let svg = chart.draw(800.0).inline("");
    wanted.iter().for_each(|piece| assert!(svg.contains(piece), "no {piece} in:\n{svg}"));
}

/// The plot runs from 55 to 790 across and from 230 up to 10. With a fiftieth to spare at each end, it spans 0.46 to
/// 2.54, so the bars' middles are at 55 + 735 * 0.54 / 2.08 = 245.8 and at 599.2.
#[test]
fn bars_stand_on_zero() {
    let series =
        vec![Series { shape: Shape::Bars(1.0), spots: spots(&[(1.0, 0.25), (2.0, 0.5)]), ..Series::default() }];
    let (across, up) = (Axis::new("value", Unit::Whole), Axis::new("chance", Unit::Percent).with_zero());
    let bars = [r#"x="205.8" y="120" width="80" height="110""#, r#"x="559.2" y="10" width="80" height="220""#];
    assert_has(&Plot { across, up, series, ..Plot::default() }, &[bars[0], bars[1], ">value<", ">chance<", ">50%<"]);
}

/// With no names and no words, the axis runs from 14 to 784. It spans -2 to 8, so 1 is 77 wide and 0 is at 168.
#[test]
fn a_ranking_has_bars_to_both_sides_and_whiskers() {
    let rank = |value, range| Rank { value, range, ..Rank::default() };
    let rows = vec![rank(7.0, Some((6.0, 8.0))), rank(-2.0, None)];
    let ranking = Ranking { axis: Axis::new("change", Unit::Real).with_zero(), rows, reference: None };
    assert_has(&ranking, &[r#"x="168" y="6.5" width="539""#, r#"x="14" y="31.5" width="154""#, "M630 14.5L784 14.5"]);
}

/// Four turns share 14 to 786, so each is 193 wide.
#[test]
fn a_stretch_covers_its_turns_whole() {
    let lane = |stretches| Lane { stretches, ..Lane::default() };
    let timeline =
        Timeline { axis: Axis::new("turn", Unit::Whole), lanes: vec![lane(vec![(1, 3)]), lane(vec![(4, 4)])] };
    assert_has(&timeline, &[r#"x="14" y="6" width="579""#, r#"x="593" y="30" width="193""#]);
}

/// Cells are 110 by 34, from 30 across and from 72 up. The least is darkest and the most is yellow.
#[test]
fn a_heat_map_starts_at_the_bottom_left() {
    let axis = || Axis { names: vec![String::new(); 2], ..Axis::default() };
    let cells = [0.0, 1.0, 1.0, 2.0].map(|own| HeatCell { fill: Fill::Amount(own), ..HeatCell::default() }).into();
    let heat =
        Heat { across: axis(), up: axis(), cells, borders: vec![(0, 1, false), (1, 3, true)], ..Heat::default() };
    let [least, most] = [
        r##"x="30.5" y="38.5" width="109" height="33" fill="#440154""##,
        r##"x="140.5" y="4.5" width="109" height="33" fill="#fde725""##,
    ];
    assert_has(&heat, &[least, most, "M140 72L140 38", "M140 38L250 38"]);
}

/// Hexagons are 44 apart, and their rows 38.1. The first has its middle at (44, 47.4), and its top 24.2 above that.
#[test]
fn each_row_of_hexagons_lies_half_a_cell_further() {
    let cells = [(0, 0), (1, 0), (0, 1)].map(|(x, y)| BoardCell { x, y, ..BoardCell::default() }).into();
    assert_has(&Board { is_hex: true, cells, ..Board::default() }, &["M44 23.2L", "M88 23.2L", "M66 61.3L"]);
}

#[test]
fn a_dense_curve_is_thinned_but_keeps_its_spike() {
    let all = Vec::from_iter((0..100_000).map(|x| (f64::from(x), if x == 54_321 { 100.0 } else { f64::from(x % 7) })));
    let plot = Plot { series: vec![Series { spots: spots(&all), ..Series::default() }], ..Plot::default() };
    let svg = plot.draw(800.0).inline("");
    let curve = svg.lines().find(|line| line.contains("s-blue")).unwrap();
    assert!(curve.len() < 40_000 && curve.contains(" 10L"), "{}", curve.len());
}

#[test]
fn no_value_makes_an_unsound_drawing() {
    let all = [0.0, -1.0, 1e-320, 1e-300, 1e15, 1e15 + 1.0, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    for (one, other) in all.iter().flat_map(|&one| all.map(|other| (one, other))) {
        for axis in [
            Axis::default(),
            Axis::new("", Unit::Percent).with_zero(),
            Axis { may_be_log: true, ..Axis::new("", Unit::Whole) },
        ] {
            let series = [Shape::Line, Shape::Bars(1.0)].map(|shape| Series {
                shape,
                spots: spots(&[(one, other), (other, one)]),
                ..Series::default()
            });
            let rows = vec![Rank { value: one, range: Some((one, other)), ..Rank::default() }];
            let gauge = Gauge { value: (one, other), zone: Some((other, one)), ..Gauge::default() };
            let charts: [&dyn Chart; 3] = [
                &Plot { across: axis.clone(), up: axis.clone(), series: series.into(), ..Plot::default() },
                &Ranking { axis, rows, reference: Some(other) },
                &Gauges { rows: vec![gauge] },
            ];
            for svg in charts.map(|chart| chart.draw(388.0).inline("")) {
                assert!(svg.len() < 8_000 && !svg.contains("NaN") && !svg.contains("inf"), "{one} {other}: {svg}");
            }
        }
    }
}

#[test]
fn a_png_has_each_shape_where_the_svg_does() {
    let mut canvas = Canvas::new(40.0, 20.0);
    canvas.rectangle((5.0, 5.0), (10.0, 15.0), 0.0, Paint::fill(Ink::Blue));
    canvas.text((38.0, 10.0), "█", Font::LABEL.at(Anchor::End));
    let mut reader = png::Decoder::new(std::io::Cursor::new(canvas.png())).read_info().unwrap();
    let mut bytes = vec![0; 80 * 40 * 4];
    reader.next_frame(&mut bytes).unwrap();
    let row = [9, 10, 19, 20, 68, 78].map(|x| bytes.as_chunks::<4>().0[20 * 80 + x]);
    let (white, blue, text) = ([255; 4], [0x00, 0x72, 0xb2, 255], [0x1b, 0x22, 0x30, 255]);
    assert_eq!(row, [white, blue, blue, white, text, white]);
}

/// WCAG 2 asks a contrast of 4.5 of text.
#[test]
fn text_can_be_read_in_light_and_dark() {
    let dark = |ink: Ink| {
        let rule = DARK_STYLE.split(&format!(".f-{} {{ fill: #", ink.parts().0.unwrap())).nth(1).unwrap();
        [0, 2, 4].map(|at| u8::from_str_radix(&rule[at..at + 2], 16).unwrap())
    };
    let luminance = |color: [u8; 3]| {
        let linear = color.map(|own| libm::pow((f64::from(own) / 255.0 + 0.055) / 1.055, 2.4));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    };
    for color in [(|ink: Ink| ink.parts().1) as fn(Ink) -> [u8; 3], dark] {
        for ink in [Ink::Text, Ink::Muted, Ink::Good, Ink::Bad, Ink::Doubt] {
            let ratio = luminance(color(ink)) / luminance(color(Ink::Paper));
            assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink:?}: {ratio}");
        }
    }
}
