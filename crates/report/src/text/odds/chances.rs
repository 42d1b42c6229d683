//! Chances in a reader's words. None that is above 0 reads as 0%, and none that is below 1 as 100%.

use crate::text::words::{grouped, rounded};

/// Smaller chances are also given as "1 in N".
const SMALL: f64 = 0.05;

/// To six digits.
pub(crate) fn in_full(chance: f64) -> String {
    match rounded(100.0 * chance, if chance < 1e-6 { 3 } else { 6 }).to_string() {
        all if all == "100" && chance < 1.0 => "over 99.9999%".into(),
        percent => format!("{percent}%"),
    }
}

/// For a column, in which the points line up.
pub(crate) fn brief(chance: f64) -> String {
    // A half on paper goes up, whichever way the sums before it were rounded.
    match format!("{:.2}%", 100.0 * chance + 1e-10) {
        none if none == "0.00%" && chance > 0.0 => "<0.01%".into(),
        all if all == "100.00%" && chance < 1.0 => ">99.99%".into(),
        _ if chance >= 1.0 => "100%".into(),
        percent => percent,
    }
}

pub(super) fn one_in(chance: f64) -> Option<String> {
    let count = Some(1.0 / chance).filter(|_| chance > 0.0 && chance < SMALL)?;
    Some(match count {
        ..100.0 => format!("1 in {}", rounded(count, 3)),
        ..1e10 => format!("1 in {}", grouped(count.round() as u64)),
        _ => format!("1 in {}", format!("{count:.2e}").replace(".00e", "e")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_chance_certain_or_impossible() {
        assert_eq!([1e-9, 0.125, 1.0 - 1e-9, 1.0].map(brief), ["<0.01%", "12.50%", ">99.99%", "100%"]);
        assert_eq!([1e-100, 0.125, 1.0 - 1e-9, 1.0].map(in_full), ["1e-98%", "12.5%", "over 99.9999%", "100%"]);
    }

    #[test]
    fn small_chances_are_one_in_so_many() {
        let said = [0.5, 0.03, 1.0 / 7776.0, 1e-100].map(|chance| one_in(chance).unwrap_or_default());
        assert_eq!(said, ["", "1 in 33.3", "1 in 7,776", "1 in 1e100"]);
    }
}
