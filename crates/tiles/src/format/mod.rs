//! The exported file: lines of words, which `docs/tiles.md` describes.
//!
//! Its last line holds a hash of all other words. A file that was cut short or damaged would otherwise often still
//! load, and give tiles that nobody proved. Spaces, line ends and comments are not part of the hash.

mod reading;
mod writing;

pub(crate) use reading::read;
pub use writing::export;

const MARK: &str = "minmaxer-tiles";
/// It rises only if an older reader would misread the file.
const VERSION: u32 = 1;

/// The words of a line, which are none for a comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// FNV-1a over each word and a space.
struct Checksum(u64);

impl Checksum {
    fn new() -> Checksum {
        Checksum(0xcbf2_9ce4_8422_2325)
    }

    fn add(&mut self, line: &str) {
        for byte in words(line).flat_map(|word| word.bytes().chain([b' '])) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn written(&self) -> String {
        format!("{:016x}", self.0)
    }
}

/// A name as one word of ASCII, so that no change of encoding can harm it.
fn escaped(name: &str) -> String {
    let letter = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"_.-".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    if name.is_empty() { "%".into() } else { name.bytes().map(letter).collect() }
}

fn unescaped(word: &str) -> Option<String> {
    if word == "%" {
        return Some(String::new());
    }
    let mut parts = word.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(part.get(..2)?, 16).ok()?);
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).ok()
}
