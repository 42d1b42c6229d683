//! The values of options, as people type them. Each error follows "invalid value 'x' for '--option': ".

use std::time::Duration;

const MOST_THREADS: u64 = 256;
const LEAST_MEMORY: f64 = 1e6;
/// About thirty years, which any clock can count.
const LONGEST_SECONDS: f64 = 1e9;

pub fn setting(text: &str) -> Result<(String, String), String> {
    // The name of a row may hold `=`, and a value hardly ever does.
    match text.rsplit_once('=').map(|(path, value)| (path.trim(), value.trim())) {
        Some((path, value)) if !path.is_empty() && !value.is_empty() => Ok((path.into(), value.into())),
        _ => Err("write a path, `=` and a value, with no spaces, as in `--set turns=30`".into()),
    }
}

pub fn bot(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("a name is missing; write `random` or a strategy, with no spaces after commas".into()),
        name => Ok(name.into()),
    }
}

pub fn seed(text: &str) -> Result<u64, String> {
    count(text).ok_or(format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub fn work(text: &str) -> Result<u64, String> {
    count(text).filter(|&steps| steps > 0).ok_or("write a whole number of steps above 0, as in 5000000 or 5e6".into())
}

pub fn games(text: &str) -> Result<u64, String> {
    count(text).filter(|&games| games > 0).ok_or("write a whole number of games above 0, as in 50000 or 1e6".into())
}

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = count(text).filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.map(|threads| threads as usize).ok_or(format!("write a whole number from 1 to {MOST_THREADS}"))
}

pub fn time(text: &str) -> Result<Duration, String> {
    let seconds = with_unit(text).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" | "sec" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        _ => None,
    });
    let seconds = seconds.filter(|&seconds| seconds > 0.0).ok_or("write a time above 0, as in 30, 0.5, 10m or 2h")?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST_SECONDS)))
}

/// A bare number is refused, since it could mean bytes, megabytes or gigabytes.
pub fn memory(text: &str) -> Result<u64, String> {
    let bytes = with_unit(text).and_then(|(number, unit)| {
        let power = ["k", "m", "g", "t"].iter().position(|letter| unit.starts_with(letter))? as i32 + 1;
        match &unit[1..] {
            "" | "b" => Some(number * 1000_f64.powi(power)),
            "i" | "ib" => Some(number * 1024_f64.powi(power)),
            _ => None,
        }
    });
    match bytes {
        Some(bytes) if bytes >= LEAST_MEMORY => Ok(bytes as u64),
        Some(_) => Err("a search needs at least 1MB".into()),
        None => Err("write a size with its unit, as in 200MB, 1.5GB or 512MiB".into()),
    }
}

/// `1000000`, `1_000_000`, `1,000,000` or `1e6`.
fn count(text: &str) -> Option<u64> {
    let mut groups = text.trim().split(',');
    let digits = groups.clone().collect::<String>().replace('_', "");
    if groups.next()?.is_empty() || groups.any(|group| group.len() != 3) {
        return None;
    }
    let is_exact = |real: &f64| real.fract() == 0.0 && (0.0..=9e15).contains(real);
    digits.parse().ok().or_else(|| digits.parse().ok().filter(is_exact).map(|real| real as u64))
}

/// A number, and the letters after it in lower case.
fn with_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let value = number.trim().replace('_', "").parse().ok().filter(|value: &f64| value.is_finite())?;
    Some((value, text[number.len()..].to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_decimal_and_binary_units() {
        let sizes = ["200MB", "1.5gb", "512MiB", "2 G", "1000k"].map(|text| memory(text).unwrap());
        assert_eq!(sizes, [200_000_000, 1_500_000_000, 512 << 20, 2_000_000_000, 1_000_000]);
        for text in ["200", "", "MB", "-1GB", "1KB", "1,5GB", "2 gigs", "nanGB", "2é"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_seconds_unless_they_say_otherwise() {
        assert_eq!(
            ["0.5", "10m", "250ms", "1e2"].map(|text| time(text).unwrap().as_secs_f64()),
            [0.5, 600.0, 0.25, 100.0]
        );
        assert!(time("1e300").is_ok());
        for text in ["0", "-1", "inf", "nan", "1,5", "5 days"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_may_be_grouped_but_never_rounded() {
        assert_eq!(["1e6", "1_000_000", "1,000,000"].map(count), [Some(1_000_000); 3]);
        assert_eq!(count("18446744073709551615"), Some(u64::MAX));
        assert_eq!(["1.5", "1,5", "-1", "18446744073709551616", ""].map(count), [None; 5]);
    }
}
