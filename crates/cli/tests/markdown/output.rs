//! A command's output as a page shows it, with some stretches left out.

const SKIP: &str = "...";

/// What was printed, cut to the shape of what is `shown`. The two are equal exactly if the page is right.
pub fn as_shown(printed: &str, shown: &[String]) -> Vec<String> {
    // A page may set its commands apart with empty lines.
    let (shown, gap) = shown.split_at(shown.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    let printed: Vec<String> = printed.trim_end().lines().map(|line| line.trim_end().into()).collect();
    let is_skip = |line: &String| line.trim() == SKIP;
    let stretches: Vec<&[String]> = shown.split(is_skip).collect();
    let mut skips = shown.iter().filter(|line| is_skip(line));
    if stretches.len() == 1 {
        return [&printed, gap].concat();
    }
    let (mut rest, mut text) = (&printed[..], Vec::new());
    for (number, stretch) in stretches.iter().enumerate() {
        let length = stretch.len().min(rest.len());
        let differences =
            |start: &usize| stretch.iter().zip(&rest[*start..]).filter(|(one, other)| one != other).count();
        let start = match number {
            0 => 0,
            last if last + 1 == stretches.len() => rest.len() - length,
            _ => (0..=rest.len() - length).min_by_key(differences).unwrap_or(0),
        };
        text.extend_from_slice(&rest[start..start + length]);
        text.extend(skips.next().cloned());
        rest = &rest[start + length..];
    }
    [&text, gap].concat()
}

#[test]
fn output_keeps_the_shape_in_which_it_is_shown() {
    let cut =
        |shown: &str| as_shown("a\nb\nc\nd\ne\n", &shown.split(' ').map(String::from).collect::<Vec<_>>()).join(" ");
    assert_eq!(["a ... c ... e", "... d ...", "a b"].map(cut), ["a ... c ... e", "... d ...", "a b c d e"]);
    assert_eq!(["b ... d", "... c x ...", "... d ... b ..."].map(cut), ["a ... e", "... c d ...", "... d ... e ..."]);
}
