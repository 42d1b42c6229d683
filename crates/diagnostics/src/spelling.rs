//! Wording that many messages share: the nearest spelling, and lists of names.

/// No slip of the finger makes a name this long, and comparing costs the square of the length.
const LONGEST_COMPARED: usize = 80;
const MOST_LISTED: usize = 12;

/// The known name that `written` is most likely a slip for. The earliest wins a tie.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = written.to_lowercase();
    let length = folded.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let allowed = if length < 3 { 0 } else { (length / 3).clamp(1, 3) };
    known
        .into_iter()
        .filter(|name| *name != written && name.len() <= 4 * LONGEST_COMPARED)
        .filter_map(|name| {
            let other = name.to_lowercase();
            let distance = strsim::osa_distance(&folded, &other);
            let shortened = length >= 4 && other.starts_with(&folded);
            (distance <= allowed || shortened).then_some((distance, name))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// Names in backticks as a phrase, such as "`a`, `b` and `c`". A long list is cut.
pub fn listing(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut words: Vec<String> = names.by_ref().take(MOST_LISTED).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.count() {
        0 => {}
        more => words.push(format!("{more} more")),
    }
    match words.split_last() {
        None => "none".to_string(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_find_their_name_and_strangers_find_none() {
        let known = ["gold", "turns", "cloning_center", "x"];
        assert_eq!(closest("glod", known), Some("gold"));
        assert_eq!(closest("Turns", known), Some("turns"));
        assert_eq!(closest("cloning", known), Some("cloning_center"));
        assert_eq!(closest("y", known), None);
        assert_eq!(closest("silver", known), None);
    }

    #[test]
    fn lists_read_as_phrases() {
        assert_eq!(listing(["a"]), "`a`");
        assert_eq!(listing(["a", "b", "c"]), "`a`, `b` and `c`");
        assert!(listing((0..20).map(|n| n.to_string())).ends_with("`11` and 8 more"));
    }
}
